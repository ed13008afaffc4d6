from math import exp, log10, sqrt

import mpmath
import pytest
from click.testing import CliRunner

from symevidence import figures
from symevidence.cli import main
from symevidence.errors import InputError

LINDLEY = {"model": "normal(n, 2/sqrt(n), 1)", "prior": "normal(0, 1)", "null": 0}


def bf01(n):
    return sqrt(1 + n) * exp(-2 * n / (1 + n))


def test_the_lindley_curve_has_whole_n_and_log_axes():
    ax = figures.plot_curve("bf01", lo=1, hi=1e6, **LINDLEY)
    xs, ys = ax.lines[0].get_data()
    assert all(x.is_integer() for x in map(float, xs)) and (xs[0], xs[-1]) == (1, 1e6)
    assert ys == pytest.approx([bf01(n) for n in xs])
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_xlabel()) == ("log", "log", "$n$")


def test_a_table_has_short_inputs_and_proved_values():
    table = figures.tabulate(
        "bf01", model="normal(1, 0, 1)", prior="normal(0, tau)", null=0, lo=0, hi=1, points=4
    )
    assert [row["tau"] for row in table.rows()] == ["0", "0.33", "0.67", "1"]
    assert table.columns["bf01"][0] is None and table.errors[0]
    assert table.rows()[-1] == {"tau": "1", "bf01": "1.41421356237310", "error": None}


def test_each_quantity_gets_its_own_options():
    table = figures.tabulate(["bf01", "posterior_null"], values=[3], prior_null="1/3", **LINDLEY)
    assert float(table.columns["posterior_null"][0]) == pytest.approx(bf01(3) / (bf01(3) + 2))


def test_values_past_floats_are_drawn_by_their_exponent():
    ax = figures.plot_curve("bf10", model="normal(3, x, 1)", prior="normal(0, 1)", null=0, values=[0, 100])
    assert ax.lines[0].get_ydata() == pytest.approx([log10(0.5), log10(0.5) + 11250 * log10(exp(1))])


def test_a_short_range_skips_no_whole_number():
    assert figures.tabulate("bf01", lo=0.5, hi=150, **LINDLEY).inputs == tuple(range(1, 151))


def test_any_name_can_label_an_axis(tmp_path):
    ax = figures.plot_curve(
        "bias_against", model="normal(n_of_my_study, 0, 1)", prior="normal(0, 1)", null=0, values=[1, 2]
    )
    figures.save_figure(ax, tmp_path / "a.svg")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("n_of_my_study", "Bias against")


def test_a_region_is_a_band():
    ax = figures.plot_curve("hpd_region", model="normal(n, 0, 1)", prior="flat", values=[1, 4])
    assert [*ax.lines[0].get_ydata(), *ax.lines[1].get_ydata()] == pytest.approx(
        [-1.96, -0.98, 1.96, 0.98], 1e-4
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hi": None}, "both ends"),
        ({"vary": "m"}, "unknown symbol"),
        ({"prior": "normal(0, tau)"}, "one symbol can vary"),
        ({"model": "normal(1, 0, 1)"}, "as a symbol"),
        ({"points": 10**9}, "points"),
        ({"lo": 0, "log_x": True}, "above 0"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(InputError, match=message):
        figures.tabulate("bf01", **LINDLEY | {"lo": 1, "hi": 10} | changes)


def test_the_command_writes_the_table(tmp_path):
    flags = [f"--{key}={text}" for key, text in LINDLEY.items()]
    arguments = ["--quantity=bf01", "--from=1", "--to=2", "--digits=3", f"-o{tmp_path / 'a.csv'}"]
    assert CliRunner().invoke(main, ["plot", "curve", *flags, *arguments]).exit_code == 0
    assert (tmp_path / "a.csv").read_text() == f"n,bf01,error\n1,{bf01(1):.3f},\n2,{bf01(2):.3f},\n"


def test_a_power_curve_needs_no_value_for_the_statistic():
    study = {"prior": "normal(0, 1)", "null": 0, "at": 0.5, "values": [30], "digits": 10}
    # BF10 >= 3 where z^2 >= (1 + 1/n) log(9 (1 + n)), and z is normal about sqrt(n)/2.
    cutoff, centre = mpmath.sqrt(31 / 30 * mpmath.log(9 * 31)), mpmath.sqrt(30) / 2
    (power,) = figures.tabulate("power", model="normal(n, xbar, 1)", **study).columns["power"]
    assert float(power) == pytest.approx(mpmath.ncdf(centre - cutoff) + mpmath.ncdf(-centre - cutoff))


def test_the_edge_of_a_plot_is_not_given_as_the_end_of_a_region():
    problem = {"model": "t(t=2.9, n1=50)", "prior": "cauchy(0, r)", "null": 0, "points": 3}
    ax = figures.plot_curve("bf10", mark="bf10 > 3", lo=0.01, hi=1.5, **problem)
    assert "bf10 > 3: 0.0391 to the edge" in [text.get_text() for text in ax.get_legend().get_texts()]
