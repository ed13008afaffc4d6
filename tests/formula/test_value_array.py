import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import symevidence as se

CAUCHY = "cauchy(0, sqrt(2)/2)"
SIZE = 400


@pytest.fixture(scope="module")
def t_test():
    return se.derive("bf10", "t(t, n)", CAUCHY, 0)


def one_by_one(formula, digits, columns):
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [formula.evaluate(digits, **dict(zip(columns, row, strict=True))) for row in rows]


@pytest.mark.parametrize("digits", [3, 15, 19])
@pytest.mark.parametrize(
    ("quantity", "model", "prior", "null", "ranges"),
    [
        ("bf10", "t(t, n)", CAUCHY, 0, {"t": (-6.0, 6.0), "n": (2, 400)}),
        ("bf01", "t(t, n, 30)", "cauchy(0, r)", 0, {"t": (-3.0, 3.0), "n": (2, 10**9), "r": (0.01, 2.0)}),
        ("bf10", "correlation(r, n)", "stretched_beta(1/3)", 0, {"r": (-0.9, 0.9), "n": (3, 200)}),
        ("bf10", "binomial(40, k)", "beta(a, 2)", 0.3, {"k": (0, 41), "a": (0.1, 9.0)}),
        ("bf10", "normal(n, x, 1)", "normal(0, pi)", 0, {"x": (-0.5, 0.5), "n": (1, 9000)}),
        ("bf10", "uniform(5, x)", "pareto(2, 1)", 3, {"x": (0.1, 2.9)}),
    ],
)
def test_arrays_give_the_digits_of_single_values(quantity, model, prior, null, ranges, digits):
    formula, draw = se.derive(quantity, model, prior, null), np.random.default_rng(digits)
    columns = {
        name: draw.integers(lo, hi, SIZE) if type(lo) is int else draw.uniform(lo, hi, SIZE)
        for name, (lo, hi) in ranges.items()
    }
    values, expected = formula.evaluate(digits, **columns), one_by_one(formula, digits, columns)
    assert values.astype(str).tolist() == list(map(str, expected))
    assert np.allclose(values, list(map(float, expected)), 10.0 ** -min(digits, 15), 0)
    assert digits > 15 or len(values._results.singly) < SIZE / 2


def test_shapes(t_test):
    values = t_test.evaluate(t=np.array([[1.5], [2.5]]), n=range(20, 23))
    assert values.shape == np.asarray(values).shape == (2, 3)
    assert str(values[1, 0]) == str(values[1][0]) == str(t_test.evaluate(t=2.5, n=20))
    assert values[:, 1:].shape == (2, 2) and len(values.tolist()) == len(list(values)) == 2
    assert str(t_test.evaluate(t=np.array(2.5), n=np.int64(20))) == str(values[1, 0])
    assert np.asarray(t_test.evaluate(t=[], n=20)).shape == (0,)
    assert repr(se.formula_of("1/x").evaluate(2, x=[4, 3])) == "ValueArray([0.25, 0.33])"


@pytest.mark.parametrize("copies", [1, 200])
def test_elements_are_read_as_single_values_are(copies):
    formula = se.formula_of("x - y")

    def difference(x, y):
        return set(formula.evaluate(3, x=x, y=y).astype(str))

    assert difference(np.full(copies, 0.1), "1/10 - 1e-22") == {"1.00e-22"}
    assert difference(np.full(copies, 0.1, np.float32), "1/10 - 1e-22") == {"1.00e-22"}
    assert difference([2**60 + 1, 0.5] * copies, [2**60, -0.5] * copies) == {"1.00"}
    assert difference(np.full(copies, 2**60 + 3), 2**60) == {"3.00"}
    assert difference(["1/3", Fraction(1, 3), Decimal("0.333"), "sqrt(1/9)"] * copies, 0) == {"0.333"}
    assert difference(np.full(copies, 1.125), 1) == {"0.125"}
    assert set(formula.evaluate(2, x=np.full(copies, 1.125), y=1).astype(str)) == {"0.12"}


def test_an_element_proves_more_digits_and_comparisons():
    x = np.arange(2.0, 302.0)
    values = se.formula_of("sqrt(x)").evaluate(3, x=x)
    x[:] = 0
    for copy in (values, pickle.loads(pickle.dumps(values))):
        assert f"{copy[1]:.40f}" == "1.7320508075688772935274463415058723669428"
        assert (copy > 3).sum() == 292 and (copy >= 3).sum() == 293 and (copy == 3).sum() == 1


def test_pandas_columns_keep_their_labels(t_test):
    table = pd.DataFrame({"t": [2.5, 1.0, -3.0], "n": pd.array([20, 30, 40], "Int64")}, index=["a", "b", "c"])
    table["bf"] = values = t_test.evaluate(t=table.t, n=table.n)
    assert table.bf.dtype == float and table.bf["c"] == float(t_test.evaluate(t=-3, n=40))
    assert values.to_series().equals(table.bf)
    assert values[values > 1].to_series().index.tolist() == ["a", "c"]
    with pytest.raises(se.InputError, match="t and n have different indexes"):
        t_test.evaluate(t=table.t, n=table.n[::-1])
    table.loc["b", "n"] = pd.NA
    with pytest.raises(se.InputError, match=r"element \[1\], labelled b, where t = 1.0, n = "):
        t_test.evaluate(t=table.t, n=table.n)


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("t", np.nan, "t is missing"),
        ("t", np.inf, "finite"),
        ("t", None, "t is missing"),
        ("t", True, "bool"),
        ("t", [1, 2], "expected a number"),
        ("t", "x", "finite number"),
        ("n", 20.5, "whole"),
        ("n", -4, "not -4"),
    ],
)
def test_a_bad_element_is_named(t_test, name, bad, cause):
    columns = {"t": [2.5] * 300, "n": [200] * 300}
    columns[name][217] = bad
    with pytest.raises(se.InputError, match=rf"element \[217\], where t = .*, n = .*: .*{cause}"):
        t_test.evaluate(**columns)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"t": [1, 2], "n": [3, 4, 5]}, r"t has shape \(2,\), n has shape \(3,\)"),
        ({"t": []}, "a number is needed for n"),
        ({"t": [], "n": 5, "m": 1}, "unknown symbol 'm'"),
        ({"t": [], "n": 5, "digits": 0}, "digits must be"),
        ({"t": np.ma.array([1, 2], mask=[0, 1]), "n": 5}, r"element \[1\]"),
        ({"t": np.array([1], "timedelta64[ns]"), "n": 5}, "dates or times"),
        ({"t": np.zeros((10**4, 1)), "n": np.zeros(10**4)}, "limit"),
    ],
)
def test_refusals(t_test, values, message):
    with pytest.raises(se.InputError, match=message):
        t_test.evaluate(**values)


def test_a_sample_is_one_value():
    formula = se.derive("posterior_mean", "y[i] ~ normal(mu, 1)", "mu ~ normal(0, s)")
    assert formula.evaluate(4, y=[1, 2, 3], s=[1, 2, 3]).astype(str).tolist() == ["1.500", "1.846", "1.929"]


def test_regions_and_integrals():
    regions = se.derive("credible_interval", "normal(4, x, 2)", "flat").evaluate(4, x=[0, 1])
    assert list(map(str, regions)) == ["[-1.960, 1.960]", "[-0.9600, 2.960]"]
    with pytest.raises(se.InputError, match="regions"):
        np.asarray(regions)
    values = se.formula_of("integral(exp(-a*x), x, 0, 1)").evaluate(a=[1, 2])
    assert np.allclose(values, [1 - np.exp(-1), (1 - np.exp(-2)) / 2], 1e-14, 0)


def test_the_parts_of_a_table_or_a_list_keep_their_types():
    same, narrow = se.formula_of("x"), np.array([2.1], "f4")
    for given in (pd.DataFrame({"a": [2.1], "b": narrow}), [narrow, narrow], [[2.1], narrow]):
        assert same.evaluate(12, x=given).astype(str).ravel().tolist() == ["2.10000000000"] * 2
    assert same.evaluate(x=pd.DataFrame({"a": [1, 2, 3], "b": [0.5] * 3})).shape == (3, 2)
    with pytest.raises(se.InputError, match=r"element \[0, 1\].*x is missing"):
        same.evaluate(x=[np.ma.array([2.1, 2.1], mask=[0, 1])])


def test_samples_are_not_matched_against_their_labels():
    formula = se.derive("mle", "y[i] ~ normal(b*x[i], 1)", "b ~ flat")
    y, x = pd.Series([1, 2, 4]), pd.Series([1, 1, 3])
    with pytest.raises(se.InputError, match="different indexes"):
        formula.evaluate(y=y, x=x[::-1])
    assert formula.evaluate(y=y, x=x.set_axis([7, 8, 9])).exact == Fraction(15, 11)
