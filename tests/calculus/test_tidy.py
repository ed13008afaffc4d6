import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symevidence.calculus.tidy import tidy

A, B = sympy.symbols("a b", positive=True)
X, Y = sympy.symbols("x y", real=True)
POINTS = [{A: "0.37", B: "2.9", X: x, Y: y} for x, y in (("-1.3", "0.45"), ("0.81", "-2.2"))]


def grown(parts):
    return st.one_of(
        st.builds(lambda p, q: p + q, parts, parts),
        st.builds(lambda p, q: p - q, parts, parts),
        st.builds(lambda p, q: p * q, parts, parts),
        st.builds(lambda p, q, r: p * (q + 1) - r * p, parts, parts, parts),
        st.builds(lambda p, q: p / (A + q**2), parts, parts),
        st.builds(
            lambda p, k: (p**2 / B + A) ** k, parts, st.sampled_from([sympy.S.Half, -sympy.S.Half, Y, -B])
        ),
        st.builds(lambda p, q: (p**2 * B + 2) ** A * q, parts, parts),
        st.builds(lambda p: sympy.exp(p / (1 + p**2)), parts),
        st.builds(sympy.Abs, parts),
    )


leaves = st.sampled_from([A, B, X, Y, sympy.sqrt(A), sympy.S(2), sympy.Rational(-2, 3)])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.recursive(leaves, grown, max_leaves=6))
def test_tidying_keeps_the_value(expr):
    for point in POINTS:
        values = {symbol: sympy.Float(text, 40) for symbol, text in point.items()}
        before, after = (sympy.N(form.xreplace(values), 40) for form in (expr, tidy(expr)))
        assert abs(before - after) <= 1e-25 * (1 + abs(before))


def test_a_sum_that_collapses():
    assert tidy(X * (A + 1) - A * X) == X


def test_a_root_takes_in_its_divisor():
    assert tidy(sympy.sqrt(A**2 + B**2) / A) == sympy.sqrt(1 + B**2 / A**2)
