"""Lemma 7: with a point mass on the null, the Bayes factor is the relative belief ratio without it."""

import symevidence as se
from symevidence import theory

problem = {"model": "normal(n, xbar, 1)", "prior": "normal(0, sigma)", "null": 0}

try:
    theory.mixture_bayes_factor(**problem, weight=0)
except se.UndefinedError as refusal:
    print("p = 0:", refusal)

bayes_factor = theory.mixture_bayes_factor(**problem, weight="p")
rb = se.derive("rb", **problem)
print(bayes_factor)
print(rb)
print("proved identical:", theory.identical(bayes_factor, rb))

value = rb.evaluate(digits=6, n=50, xbar="1.96/sqrt(50)", sigma=20)
print(f"Example 3.2.2: {value}, which Jeffreys grades as {theory.jeffreys_grade(value)}")
print("but as the prior widens,", theory.limit_of(se.derive("strength", **problem), "sigma", "inf"))
