"""Random formulas at awkward points, against mpmath run on the same tree with no rewriting."""

import operator
import random
import re
from fractions import Fraction

import mpmath as mp
import pytest

import symevidence as se

POINTS = ["-3", "-2", "-1", "-1/2", "0", "0", "1/3", "1/2", "1", "1", "3/2", "2", "3", "-5/2", "7"]
EXPONENTS = ["2", "3", "-1", "-2", "1/2", "-1/2", "1/3", "2/3", "3/2", "0", "4"]


class NoValue(Exception):
    pass


class Unclear(Exception):
    """The reference cannot say: a value is huge, or there is a pole, which may cancel as in x/x."""


def _power(base, exponent):
    if base < 0 and not mp.isint(exponent):
        raise NoValue
    return base**exponent


def _positive(x):
    if x <= 0:
        raise NoValue
    return x


def _binomial(n, k):
    if mp.isint(n) and n < 0 and not (mp.isint(k) and k >= 0):
        raise Unclear
    return mp.binomial(n, k)


def _beta(a, b):
    return mp.gamma(a) * mp.gamma(b) * mp.rgamma(a + b)


def _tan(x):
    return mp.sin(x) / _snapped(mp.cos(x))


ONE_ARGUMENT = {name: getattr(mp, name) for name in ("sqrt", "exp", "sin", "cos", "asin", "acos", "atan")}
ONE_ARGUMENT |= {
    name: getattr(mp, name) for name in ("sinh", "cosh", "tanh", "asinh", "atanh", "erf", "erfc")
}
ONE_ARGUMENT |= {name: getattr(mp, name) for name in ("gamma", "digamma", "factorial", "floor", "erfinv")}
ONE_ARGUMENT |= {"abs": abs, "ceiling": mp.ceil, "Phi": mp.ncdf, "Logistic": mp.sigmoid, "tan": _tan}
ONE_ARGUMENT |= {"log": lambda x: mp.log(_positive(x)), "loggamma": lambda x: mp.loggamma(_positive(x))}
OPERATIONS = {f"{name}({{}})": function for name, function in ONE_ARGUMENT.items()}
OPERATIONS |= {"max({}, {})": max, "min({}, {})": min, "beta({}, {})": _beta, "binomial({}, {})": _binomial}
OPERATIONS |= {"({} + {})": operator.add, "({} - {})": operator.sub, "(-{})": operator.neg}
OPERATIONS |= {"({}*{})": operator.mul, "({}/{})": operator.truediv, "({}^{})": _power}
USUAL = ["({} + {})", "({} - {})", "({}*{})", "({}*{})", "({}/{})", "({}^{})", "({}^{})", "(-{})"]
USUAL += ["sqrt({})", "log({})", "exp({})", "abs({})"]
SUM = "sum({}, {}, {}, {})"


def grow(draw, depth, names):
    """A leaf is text, and any other node is a template with its operands."""
    if depth == 0 or draw.random() < 0.1:
        return draw.choice([*names, *names, *names, draw.choice(POINTS), draw.choice([*POINTS, "pi"])])
    if draw.random() < 0.04:
        index = draw.choice(["k", "k", *names])
        ends = (draw.choice(["0", "1", "3", "-1", *names]) for _ in range(2))
        return SUM, grow(draw, depth - 1, [index, *names]), index, *ends
    form = draw.choice(USUAL if draw.random() < 0.7 else list(OPERATIONS))
    operands = [grow(draw, depth - 1, names) for _ in range(form.count("{}"))]
    if form == "({}^{})" and draw.random() < 0.6:
        operands[1] = draw.choice(EXPONENTS)
    return form, *operands


def text_of(tree, values):
    if isinstance(tree, str):
        return f"({values.get(tree, tree)})" if tree in values or not tree.isalpha() else tree
    form, *operands = tree
    if form != SUM:
        return form.format(*(text_of(operand, values) for operand in operands))
    term, index, *ends = operands
    inside = {name: value for name, value in values.items() if name != index}
    return form.format(text_of(term, inside), index, *(text_of(end, values) for end in ends))


def _snapped(x):
    """A whole number that rounding has missed."""
    return mp.nint(x) if abs(x - mp.nint(x)) < mp.eps * 1e15 else x


def value_of(tree, values):
    if isinstance(tree, str):
        number = values.get(tree, tree)
        if not isinstance(number, str):
            return number
        return +mp.pi if number == "pi" else mp.fdiv(*Fraction(number).as_integer_ratio())
    form, *operands = tree
    if form == SUM:
        term, index, *ends = operands
        first, last = (value_of(end, values) for end in ends)
        if not (mp.isint(first) and mp.isint(last)):
            raise Unclear
        if last < first:
            try:
                value_of(term, {**values, index: first})
            except NoValue:
                raise Unclear from None
        indices = range(int(first), int(last) + 1)
        return _snapped(mp.fsum(value_of(term, {**values, index: mp.mpf(k)}) for k in indices))
    arguments = [value_of(operand, values) for operand in operands]
    if any(abs(x) > 1000 for x in arguments):
        raise Unclear
    try:
        result = OPERATIONS[form](*arguments)
    except (ValueError, ZeroDivisionError):
        raise (NoValue if form == "erfinv({})" else Unclear) from None
    if not isinstance(result, mp.mpf):
        raise NoValue
    if not mp.isfinite(result):
        raise Unclear
    if 0 < abs(result - mp.nint(result)) < 1e-20 and abs(result - mp.nint(result)) > mp.eps * 1e15:
        raise Unclear
    return _snapped(result)


def disagreement(tree, values, are_typed):
    """How the product's outcome differs from mpmath's, or None."""
    text = text_of(tree, values if are_typed else {})
    with mp.workdps(400):
        try:
            wanted = value_of(tree, values)
        except NoValue:
            wanted = None
        except Unclear:
            return None
    try:
        formula = se.formula_of(text)
        found = formula.evaluate(12, **{x.name: values[x.name] for x in formula.symbols})
    except se.UnprovedError:
        return None
    except se.InputError as error:
        return (
            None if wanted is None or "rename one" in str(error) else f"refused: {text} at {values}: {error}"
        )
    if wanted is None:
        return f"has no value: {text} at {values} gave {found}"
    if abs(mp.mpf(str(found)) - wanted) > abs(wanted) * 1e-10 + 1e-300:
        return f"wrong: {text} at {values} gave {found}, not {mp.nstr(wanted, 12)}"
    return None


def disagreements(seed):
    draw = random.Random(seed)
    tree = grow(draw, draw.randint(2, 3), ["x", "y"])
    points = [{name: draw.choice(POINTS) for name in "xy"} for _ in range(4)]
    found = (disagreement(tree, values, are_typed=not at) for at, values in enumerate(points))
    return list(filter(None, found))


@pytest.mark.parametrize("first", [0, 200])
def test_random_formulas(first):
    assert [text for seed in range(first, first + 200) for text in disagreements(seed)] == []


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("abs(exp(x)*y)", {"x": 0, "y": -3}, 3),
        ("abs((-2)^y)", {"y": 3}, 8),
        ("(x^y)^2", {"x": -4, "y": 1}, 16),
        ("binomial(x, y)", {"x": 3, "y": 5}, 0),
        ("binomial(x, y)", {"x": -3, "y": 3}, -10),
        ("sum(k, k, 1, floor(pi*y))", {"y": 1}, 6),
        ("floor(100*besseli(-1, -2))", {}, -160),
        ("0^(-y)", {"y": -2}, 0),
        ("binomial(3/2, 5/2)", {}, 0),
        ("(-2)^sum(k, k, 1, 2)", {}, -8),
    ],
)
def test_a_real_value_is_not_lost_in_the_complex_plane(text, values, expected):
    assert se.formula_of(text).evaluate(**values) == expected


@pytest.mark.parametrize("text", ["(x^y)^2", "x^y*x^y", "sqrt(x)^(4*y)", "abs((-4)^y)", "(x^pi)^(2/pi)"])
def test_a_power_of_a_negative_number_has_no_value_where_it_cancels(text):
    formula = se.formula_of(text)
    with pytest.raises(se.UndefinedError):
        formula.evaluate(**{x.name: {"x": -4, "y": 0.5}[x.name] for x in formula.symbols})


RANGES = [("0", "1"), ("-1", "1"), ("-2", "-1/2"), ("1/2", "3"), ("-1", "2"), ("-1", "0")]
DENSITIES = [
    lambda tree: tree,
    lambda tree: ("abs({})", tree),
    lambda tree: ("({}^{})", tree, "2"),
    lambda tree: ("exp({})", ("(-{})", tree)),
    lambda tree: ("({}*{})", ("abs({})", tree), ("exp({})", ("({}*{})", "y", "x"))),
]


def _mean_under(tree, y, lo, hi):
    """By a rule on short panels. Unclear if two sizes of panel differ, and NoValue if it is no density."""

    def density(x):
        value = value_of(tree, {"x": x, "y": y})
        if value < -1e-12:
            raise NoValue
        return value

    lo, hi = (value_of(end, {}) for end in (lo, hi))
    rule = mp.calculus.quadrature.GaussLegendre(mp.mp).get_nodes(0, 1, 2, mp.mp.prec)
    means = []
    for panels in (int(6 * (hi - lo)), int(12 * (hi - lo))):
        nodes = [(lo + (hi - lo) * (k + t) / panels, w) for k in range(panels) for t, w in rule]
        masses = [(x, w * density(x)) for x, w in nodes]
        if not (total := mp.fsum(mass for _, mass in masses)):
            raise Unclear  # a factor of zero cancels
        means.append(mp.fsum(x * mass for x, mass in masses) / total)
    return means[1], 30 * abs(means[0] - means[1]) + 1e-7


def disagreement_of_custom(seed):
    """The mean of a random custom likelihood under a flat prior, with y typed in or given to a formula."""
    draw = random.Random(seed)
    tree = draw.choice(DENSITIES)(grow(draw, draw.randint(1, 3), ["x", "x", "y"]))
    y, (lo, hi), is_typed = draw.choice(POINTS), draw.choice(RANGES), draw.random() < 0.5
    text = f"custom({text_of(tree, {'y': y} if is_typed else {})}, parameter=x, lo={lo}, hi={hi})"
    with mp.workdps(60):
        try:
            wanted, error = _mean_under(tree, y, lo, hi)
        except NoValue:
            wanted = None
        except Unclear:
            return None
    try:
        formula = se.derive("posterior_mean", text, "flat")
        found = formula.evaluate(8, **{x.name: y for x in formula.symbols})
    except se.UnprovedError:
        return None
    except se.InputError as refusal:
        is_fair = wanted is None or error > 1e-6 or re.search("inside an integral|not depend", str(refusal))
        return None if is_fair else f"refused: {text} at y = {y}: {refusal}"
    if wanted is None:
        return f"has no value: {text} at y = {y} gave {found}"
    return (
        f"wrong: {text} at y = {y} gave {found}, not {wanted}" if abs(float(found) - wanted) > error else None
    )


def test_random_custom_likelihoods():
    assert list(filter(None, map(disagreement_of_custom, range(100, 120)))) == []


@pytest.mark.parametrize("factor", ["abs(log(-y))", "abs(tan(log(min(-1/2, x))))", "abs(atanh(-9*y))"])
def test_a_factor_of_a_likelihood_needs_a_value_though_it_cancels(factor):
    with pytest.raises(se.InputError, match="a custom expression takes"):
        model = f"custom({factor}*exp(x*y), parameter=x, lo=0, hi=1)"
        se.derive("posterior_mean", model, "flat").evaluate(y=0.3)


def test_zero_is_formatted_with_no_exponent():
    assert format(se.formula_of("0").evaluate(), ".3e") == "0.000e+0"


def test_an_integrand_with_a_kink_at_a_symbol():
    found = se.formula_of("integral(exp(-abs(x - y)), x, 0, 1)").evaluate(y=0.5)
    assert float(found) == pytest.approx(2 - 2 * float(mp.exp(-0.5)))


def test_a_sum_up_to_the_variable_of_an_integral_is_refused():
    with pytest.raises(se.UndefinedError, match="whole numbers"):
        se.formula_of("integral(sum(k, k, 1, x), x, 1, 2)").evaluate()
