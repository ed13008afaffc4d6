"""The Diniz example: under a flat prior the e-value is the p-value. Then Eq. (7) for a binomial."""

import symevidence as se
from symevidence import theory

p = se.derive("p_value", model="normal(n, t, sigma)", null="mu")
ev = se.derive("ev", model="normal(n, t, sigma)", prior="flat", null="mu")
print(p)
print(ev)
print("proved identical:", theory.identical(p, ev))
print("in the example:", ev.evaluate(digits=6, n=3, t="3.9", sigma=1, mu=5))

for root in (10, 100, 1000):
    n, k = root**2, root**2 // 2 + root  # two standard errors above 1/2
    error = theory.ev_asymptotic_error(f"binomial({n}, {k})", "beta(1, 1)", null="1/2")
    print(f"n = {n}: Eq. (7) is off by {error.evaluate(digits=3)}")
