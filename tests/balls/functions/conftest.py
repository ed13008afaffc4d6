import mpmath
import pytest
from flint import arb, ctx, fmpq

BITS = 100


def to_mpmath(x):
    if isinstance(x, fmpq):
        return mpmath.mpf(int(x.p)) / int(x.q)
    return mpmath.mpf(float(x)) if isinstance(x, arb) else mpmath.mpf(x)


@pytest.fixture(autouse=True)
def precisions():
    with ctx.workprec(BITS), mpmath.workdps(45):
        yield
        assert ctx.prec == BITS


@pytest.fixture
def agrees():
    """Check that a function's ball is tight, and holds what mpmath finds for the same arguments."""

    def check(function, reference, *arguments):
        value = function(*arguments)
        assert value.is_finite()
        assert value.rel_accuracy_bits() >= BITS - 10
        expected = reference(*map(to_mpmath, arguments))
        with ctx.workprec(2 * BITS):
            assert value.overlaps(arb(mpmath.nstr(expected, 45)) * arb(1, 1e-33))

    return check


@pytest.fixture
def is_stable():
    """Check that the balls at two precisions, which often take different routes, are tight and overlap."""

    def check(function, *arguments):
        balls = []
        for bits in (60, 260):
            with ctx.workprec(bits):
                balls.append(function(*arguments))
            assert balls[-1].is_finite(), arguments
            assert balls[-1].rel_accuracy_bits() >= bits - 10, arguments
        assert balls[0].overlaps(balls[1]), arguments

    return check


@pytest.fixture
def spans():
    """Check that a wide ball gives the function's range over it, and at most `slack` times its width."""

    def check(function, lo, hi, slack=1.01):
        ball = function(arb(lo).union(arb(hi)))
        values = [function(lo + (hi - lo) * fmpq(k, 4)) for k in range(5)]
        assert ball.is_finite()
        assert all(ball.overlaps(value) for value in values)
        floats = [float(value) for value in values]
        assert 2 * float(ball.rad()) <= slack * (max(floats) - min(floats))

    return check
