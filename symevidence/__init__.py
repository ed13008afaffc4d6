"""Exact statistical evidence: derived in symbols, evaluated with proved digits."""
