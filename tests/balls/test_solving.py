import pytest
from flint import ctx, fmpq

from symevidence import solve
from symevidence.balls import budget
from symevidence.balls.solving import solutions
from symevidence.errors import UnprovedError


def roots(gap, tests):
    case = (gap, gap, None, None, tests, False, False, (), ())
    with ctx.workprec(40), budget.for_value(5, spare=16):
        return solutions([case], fmpq(1), fmpq(2), frozenset([0]))


def test_a_pole_at_which_the_sign_changes_is_no_root():
    def square(x):
        return x * x - 2

    assert float(roots(square, [])[-1][0]) == pytest.approx(2**0.5)
    with pytest.raises(UnprovedError, match=r"near 1\.41421"):
        roots(lambda x: 1 / square(x), [(square, frozenset([1, -1]), False, None)])


def test_a_small_jump_across_the_bound_is_no_root():
    """The mean jumps from 5 to 6 at a = 3, and p from 6e-7 to 2e-9. It is 1e-6 at a mean of 4.89164."""
    problem = {"model": "normal(1, a + floor(a), 1)", "null": 0, "start": 1, "stop": 9, "digits": 6}
    assert str(solve("p_value = 1e-6", "a", **problem)) == "2.89164"
    with pytest.raises(UnprovedError, match="near 3"):
        solve("p_value = 1e-8", "a", **problem)
