"""Eq. (8): how wide an interval null may be for a point to stand in for it, and where the rule is false."""

import symevidence as se
from symevidence import theory

sharp = se.derive("berger_bound", model="normal(n, z*sigma/sqrt(n), sigma)", null=0)
print(sharp)

constant = theory.berger_constant()
print("the constant:", constant.expr, "=", constant.evaluate(digits=6))
print("the rule with 0.024 is false for z below", theory.berger_threshold("0.024").evaluate(digits=6))
print("at n = 50 and z = 1.96, b =", sharp.evaluate(digits=6, n=50, z="1.96", sigma=1))
