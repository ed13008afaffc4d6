"""Ball arithmetic on numpy arrays, for one formula at many values. What it leaves open, Arb settles."""
