"""Limits and expansions of formulas, by asymptotic series."""
