"""Double integrals as users write them. The values are by hand."""

from math import e

import pytest

import symevidence as se


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("integral(integral(1, y, x, 0), x, 0, 1)", {}, -1 / 2),
        ("integral(integral((1 - x)*y*exp(x), y, 0, 1), x, 1, 0)", {}, 1 - e / 2),
        ("integral(integral(x*y, y, x^2, x), x, 0, 2)", {}, -10 / 3),
        ("integral(integral(exp(-x - y), y, inf, x), x, 0, inf)", {}, -1 / 2),
        ("integral(integral(abs(x)*y, y, 0, 1), x, 0, a)", {"a": -2}, -1),
        ("integral(integral(abs(x)*y, y, 0, 1), x, 0, a)", {"a": 0}, 0),
        ("integral(integral(sqrt(1 - x - y), y, 0, 1 - x), x, 0, 1)", {}, 4 / 15),
    ],
)
def test_limits_may_be_in_either_order(text, values, expected):
    assert float(se.formula_of(text).evaluate(6, **values)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("factor", ["sqrt(0.999 - y)", "log(1.99 - x - y)", "1/gamma(0.999 - x*y)"])
def test_an_integrand_needs_a_value_even_where_it_is_negligible(factor):
    with pytest.raises(se.UndefinedError, match="negative number"):
        se.formula_of(f"integral(integral(exp(-x - 1000*y)*{factor}, y, 0, 1), x, 0, 1)").evaluate()
