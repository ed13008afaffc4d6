"""Theorem 5 and Section 2.5.1: what survives a change from a rate to its odds, and what does not."""

import symevidence as se
from symevidence import theory

problem = {"model": "binomial(n=10, k=7)", "prior": "beta(2, 2)"}

for quantity in ("rb", "strength", "ev"):
    rate = se.evaluate(quantity, **problem, null="1/2", digits=6)
    odds = theory.reparameterised(quantity, **problem, psi="theta/(1 - theta)", null="1/2")
    print(f"{quantity}: {rate} for the rate, {odds.evaluate(digits=6)} for the odds")

for quantity in ("mrbe", "map"):
    rate = se.evaluate(quantity, **problem).exact
    odds = theory.reparameterised(quantity, **problem, psi="theta/(1 - theta)").evaluate().exact
    print(f"{quantity}: {rate} for the rate, whose odds are {rate / (1 - rate)}; {odds} for the odds")
