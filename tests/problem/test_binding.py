from fractions import Fraction
from random import Random

import pytest

from symevidence.errors import InputError
from symevidence.problem.binding import Bound, Template, leaves_of
from symevidence.problem.problem import Problem
from symevidence.problem.slots import shape_of
from symevidence.problem.typed import read_typed

PROBLEMS = [
    {"model": "normal(n={}, mean={}, sd={})", "prior": "cauchy({}, sqrt(2)/2)", "null": "[{}, {}]"},
    {
        "model": "t({}, {})",
        "prior": "mixture({}, normal({}, {}), truncated(cauchy(0, 1), {}, inf))",
        "null": "{}",
    },
    {"model": "multinomial([{}, {}, {}])", "prior": "dirichlet([{}, 1, {}])", "null": "equal"},
    {
        "model": "normal(3, {}^2/sqrt(7) - {}, exp({}))",
        "prior": "custom(exp(-{}*theta^2 - theta^4))",
        "at": "{}",
    },
]


def read(texts):
    parts = [texts.get(key) for key in ("model", "prior", "null", "alternative")]
    return Problem.read(*parts, {"at": texts.get("at")})


def test_paths():
    problem = Problem.read("multinomial([3, 4])", "mixture(0.5, beta(1, 2), beta(5, 6))", "equal")
    values = {path: leaf.value for path, leaf in leaves_of(problem).items()}
    assert (values["model.counts[2]"], values["prior.w"], values["prior.second.b"]) == (4, Fraction(1, 2), 6)
    changed = Bound(Template(problem)).changed({"model.counts[1]": 9, "prior.first.a": 7}).problem
    assert changed == Problem.read("multinomial([9, 4])", "mixture(0.5, beta(7, 2), beta(5, 6))", "equal")
    with pytest.raises(InputError, match="unknown path"):
        Template(problem, ["model.counts[3]"])


@pytest.mark.parametrize("pattern", PROBLEMS)
@pytest.mark.parametrize("by_name", [False, True])
def test_binding_gives_the_problem_and_the_shape_that_typing_gives(pattern, by_name):
    random, planned = Random(0), 0
    for _ in range(25):
        numerals, typed, named = {}, {}, {}
        for key, text in pattern.items():
            names = [f"{key}_{at}" for at in range(text.count("{}"))]
            numerals |= {
                name: random.choice(["0", "1", "1.0", "-1", "2", "0.5", "-2.50", "1e3"]) for name in names
            }
            typed[key] = text.format(*(f"({numerals[x]})" if "^" in text else numerals[x] for x in names))
            named[key] = text.format(*names)
        bound = read_typed(tuple((named if by_name else typed).items())).bound(numerals)
        assert bound.problem == read(typed)
        if plan := bound.template.plan_for(bound.values):
            assert (plan.shape, plan.numbers_for(bound.values)) == shape_of(read(typed))
            planned += 1
    assert planned > 15 or "custom" in pattern["prior"]


def test_a_bound_number_is_held_to_the_limits_of_a_typed_one():
    typed = read_typed((("model", "normal(1, gamma(x)/2^x, 1)"),))
    assert "gamma(1e7)/2^1e7" in str(typed.bound({"x": "1e7"}).problem)
    with pytest.raises(InputError, match="division by zero"):
        read_typed((("model", "normal(1, 1/x, 1)"),)).bound({"x": "0"})
