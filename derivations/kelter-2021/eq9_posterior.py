"""Eq. (9): the posterior probability of a point null, and the Jeffreys-Lindley paradox."""

import symevidence as se
from symevidence import theory

posterior = se.derive(
    "posterior_null",
    model="normal(n, xbar, sigma)",
    prior="normal(theta_0, tau)",
    null="theta_0",
    prior_null="pi_0",
)
print(posterior)

for n in (1, 3, 50, 1000):
    value = posterior.evaluate(digits=6, n=n, xbar=f"1.96/sqrt({n})", sigma=1, tau=1, theta_0=0, pi_0="1/2")
    print(f"n = {n}: {value}")

print("a point null:", theory.lindley_limit("posterior_null"))
print("an interval null:", theory.interval_limit("posterior_null"))
