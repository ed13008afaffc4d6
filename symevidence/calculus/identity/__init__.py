"""Proofs that two formulas are equal.

`proof` compares them in the normal form of `exponential_form`. `equivalence` first rewrites their integrals,
sums and special functions, with the other modules here.
"""
