"""Rules that rest on a sign decline where that sign is not proved."""

import pytest
from sympy import Rational, Sum, Symbol, binomial

from symevidence import UndefinedError, evaluate
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.closing import closed


def test_a_square_whose_weight_is_zero_makes_no_normal_kernel():
    def mean(weight):
        model, prior = "y ~ normal(c*mu, sigma); z ~ normal(0, sigma)", "mu ~ flat; sigma ~ gamma(2, 2)"
        return evaluate(
            "posterior_mean", model, prior, data=f"y = 1; z = 2; c = {weight}", of="sigma", digits=5
        )

    # By mpmath, for the kernel exp(-2 sigma - 2/sigma^2).
    assert str(mean(2)) == "1.6224"
    with pytest.raises(UndefinedError, match="improper"):
        mean(0)


def test_terms_that_cancel_inside_a_square_are_seen_to_vanish():
    model, prior = "y ~ normal(b*(c*s - s + d - 1), 1); z ~ poisson(s)", "b ~ flat; s ~ gamma(2, 2)"
    with pytest.raises(UndefinedError, match="improper"):
        evaluate("posterior_mean", model, prior, data="y = 1; z = 2; c = 1; d = 1", of="s", digits=5)


@pytest.mark.parametrize(("odds", "is_closed"), [(Rational(1, 2), True), (Rational(-1, 2), False)])
def test_only_positive_terms_make_a_binomial_tail(odds, is_closed):
    j, n = Symbol("j"), Symbol("n", integer=True, positive=True)
    total = Sum(binomial(n, j) * odds**j, (j, 1, n))
    assert (closed(total, Domain()) != total) is is_closed
