"""Proved probabilities of events in several parameters, or in several counts."""
