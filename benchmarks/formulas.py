"""Check the catalogue's derivations in symbols against the numeric route, and as claims.

    python benchmarks/formulas.py --share 1

Each model, prior and quantity is derived with a null and a side drawn from its seed or, if those are refused,
with the plainest. At points of every case, and at points of a coarse grid on which ties are common, the
problem is also solved with numbers. Such a point must be in just one case, whose formula must give the same
digits. Up to three cases are then made claims, which must hold, and must fail once they are mutated.
"""

import argparse
import re
import sys
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random

import sympy

import symevidence as se
from symevidence.balls.compiler import Guard
from symevidence.budget import OutOfWork, deadline
from symevidence.calculus.substitution import held
from symevidence.claims import Claim
from symevidence.claims.formulas import judge
from symevidence.claims.points import Point, lists_in, passes, valid_points
from symevidence.evidence import QUANTITIES
from symevidence.formula.cases import Case
from symevidence.formula.given import GivenFormula, stated
from symevidence.parsing import parse_formula
from symevidence.render import expression_text

DIGITS = 8
FAULTS = ("wrong", "crash", "right formula fails", "mutation holds")

_GRID = [Fraction(x) for x in ("-1", "0", "0", "1/4", "1/2", "1/2", "3/4", "1", "1", "1", "2", "2", "3", "5")]
_WHOLE_GRID = [Fraction(x) for x in (0, 1, 1, 2, 3, 4, 6)]
_GRID_POINTS = 3
_CLAIMS = 3  # cases of one formula

_ON_LINE = ["normal(m, b)", "cauchy(0, b)", "laplace(m, b)", "moment(0, b)", "student_t(a, m, b)", "flat"]
_ON_LINE += ["uniform(m, b)", "truncated(normal(m, b), 0, inf)", "mixture(w, point(m), normal(0, b))"]
_ON_UNIT = ["beta(a, b)", "uniform(m, b)", "jeffreys", "point(m)", "mixture(w, beta(a, b), beta(1, 1))"]
_POSITIVE = ["gamma(a, b)", "inverse_gamma(a, b)", "pareto(a, b)", "uniform(m, b)", "jeffreys"]
_ONE_PARAMETER = ["c", "c", "c", "1/2", "[c, h]"]
CATALOGUE = {  # the priors and the nulls of each model
    "normal(n, x, s)": (_ON_LINE, _ONE_PARAMETER),
    "binomial(n, k)": (_ON_UNIT, _ONE_PARAMETER),
    "negative_binomial(k, n)": (_ON_UNIT[:3], _ONE_PARAMETER),
    "poisson(k, s)": (_POSITIVE, _ONE_PARAMETER),
    "exponential(n, s)": (_POSITIVE, _ONE_PARAMETER),
    "normal_variance(n, s)": (_POSITIVE, _ONE_PARAMETER),
    "uniform(n, x)": (_POSITIVE, _ONE_PARAMETER),
    "t(x, n)": (_ON_LINE[:4], ["0", "0", "c"]),
    "correlation(x, n)": (["stretched_beta(b)", "uniform(m, b)"], ["0", "0", "c"]),
    "regression(x, n, k)": (["hyper_g(a)", "zellner_siow(b)", "point(b)"], ["0"]),
    "custom(u^n*exp(-s*u), u, 0, inf)": (_POSITIVE[:1], _ONE_PARAMETER),
    "normal_unknown_sd(n, x, s)": (["jeffreys", "normal_inverse_gamma(m, w, a, b)"], ["c"]),
    "two_binomials(n, k, j, i)": (["beta(a, b)"], ["equal"]),
    "multinomial([i, j, k])": (["dirichlet([a, a, b])"], ["equal", "hardy_weinberg"]),
    "t(x, n, j)": (["cauchy(0, b)", "normal(m, b)"], ["0"]),
    "kendall(x, n)": (["kendall_beta(b)", "uniform(m, b)"], ["0"]),
    "estimate(x, s)": (_ON_LINE[:3], _ONE_PARAMETER),
    "estimate(x, s, n)": (["normal(m, b)", "uniform(m, b)"], ["0", "c"]),
    "chi_square(x, k)": (["gamma(a, b)", "point(b)"], ["0"]),
    "f(x, k, n)": (["gamma(a, b)", "point(b)"], ["0"]),
    "anova(x, k, n)": (["jzs(b)"], ["0"]),
    "anova(between={A: 2, B: 3}, n=n, f={A: x, B: s, A*B: z})": (["jzs(b)"], ["0", "A*B = 0"]),
    "anova(within={A: 3}, n=n, ss={A: x, subject: s, A*subject: z})": (["jzs(b)"], ["0"]),
    **{
        f"contingency([[i, j], [k, n]], fixed={fixed})": (["dirichlet(a)"], ["independence"])
        for fixed in ("none", "total", "rows", "columns", "both")
    },
    "y[i] ~ poisson(u)": (["u ~ gamma(a, b)", "u ~ jeffreys"], ["u = c", "u < c"]),
    "y[i] ~ exponential(u)": (["u ~ gamma(a, b)"], ["u = c", "u < c"]),
    "y[i] ~ geometric(u)": (["u ~ beta(a, b)"], ["u = c"]),
    "y[i] ~ uniform(0, u)": (["u ~ pareto(a, b)"], ["u = c"]),
    "y[i] ~ normal(u, s)": (["u ~ normal(m, b)", "u ~ flat"], ["u = c", "c < u < h"]),
    "y[i] ~ normal(u, z)": (["u ~ normal(m, b*z); z ~ jeffreys"], ["u = c"]),
    "y[i] ~ normal(u*x[i], s)": (["u ~ normal(0, b)"], ["u = 0"]),
    "k ~ binomial(n, u); i ~ binomial(j, z)": (["u ~ beta(a, b); z ~ beta(a, b)"], ["u = z", "u < z"]),
    "k ~ poisson(s*u); j ~ poisson(z)": (["u ~ gamma(a, b); z ~ gamma(a, b)"], ["u = z"]),
}
_OPTIONS = {"at": ["v"], "over": ["all", "all", "normal", "sellke"]}
_SEARCHES = {"sample_size"}  # seconds for each point, with one case


def problems() -> Iterator[dict[str, str]]:
    names = sorted(QUANTITIES.keys() - _SEARCHES)
    for model, (priors, nulls) in CATALOGUE.items():
        for prior, name in ((prior, name) for prior in priors for name in names):
            random = Random(f"{model} {prior} {name}")
            problem = {"quantity": name, "model": model, "prior": prior, "null": random.choice(nulls)}
            problem["alternative"] = random.choice(["two-sided", "two-sided", "greater", "less"])
            options = (option for option in _OPTIONS if option in QUANTITIES[name].options)
            yield problem | {option: random.choice(_OPTIONS[option]) for option in options}


def bounds(evaluate) -> list[tuple] | None:
    """Those of a value, or of the ends of a region; None if it is refused."""
    with suppress(se.SymevidenceError):
        result = evaluate()
        values = [end for pair in result for end in pair] if isinstance(result, se.Region) else [result]
        return [(value.lower, value.upper) for value in values]
    return None


def by_numbers(problem: dict[str, str], point: Point) -> list[tuple] | None:
    observed = re.findall(r"(\w)(?:\[i\]| ~)", problem["model"])
    data = {symbol.name: value for symbol, value in point.items() if symbol.name in observed}
    numbers = {symbol.name: f"({value})" for symbol, value in point.items() if symbol.name not in data}
    typed = {
        key: re.sub(r"\b[a-z]\b(?![(=])", lambda m: numbers.get(m[0], m[0]), text)
        for key, text in problem.items()
    }
    return bounds(lambda: se.evaluate(**typed, data=data or None, digits=DIGITS))


def by_formula(expr: sympy.Expr, point: Point) -> list[tuple] | None:
    formula = GivenFormula([stated(expr)])
    return bounds(lambda: formula.evaluate(DIGITS, **{x.name: point[x] for x in formula.symbols}))


def disagree(first: list[tuple], second: list[tuple]) -> bool:
    return len(first) != len(second) or any(
        a[1] < b[0] or b[1] < a[0] for a, b in zip(first, second, strict=True)
    )


def samples_of(formula: se.Formula) -> frozenset[sympy.Symbol]:
    parts = (*formula.cases, *formula.left_out)
    return lists_in(formula.piecewise, *(fact.expr for part in parts for fact in part.domain.facts))


def grid_points(formula: se.Formula, random: Random) -> Iterator[Point]:
    """They meet only the simplest requirements, so as not to lean on the prover of signs."""
    requirements = [fact for fact in formula.cases[0].shared if len(fact.expr.free_symbols) <= 2]
    found = 0
    for _ in range(0 if samples_of(formula) else 300):
        point = {
            x: random.choice(_WHOLE_GRID if known.is_integer else _GRID)
            for x, known in formula.assumptions.items()
        }
        if found < _GRID_POINTS and all(passes(fact, point) for fact in requirements):
            found += 1
            yield point


def false_signs(formula: se.Formula, case: Case, point: Point) -> list[Guard]:
    """What the derivation took for granted of a name that it defined, and is false at a point that it is for.

    It is not for a tie that was merged into its case.
    """
    derivation, display = case.leaf.result, formula._display(case.leaf.result)

    def unmet(facts: Iterable[Guard]) -> list[Guard]:
        shown = (fact._replace(expr=display.untidied(fact.expr)) for fact in facts)
        return [f for f in shown if f.expr.free_symbols <= set(formula.symbols) and not passes(f, point)]

    signs = (Guard(x, ">" if x.is_positive else ">=") for x in derivation.definitions if x.is_nonnegative)
    return [] if unmet(derivation.guards) else unmet(signs)


def mutations(expr: sympy.Expr, random: Random) -> Iterator[sympy.Expr]:
    if symbols := sorted(expr.free_symbols - lists_in(expr), key=str):
        symbol = random.choice(symbols)
        yield expr.xreplace({symbol: symbol * sympy.Rational(1001, 1000)})
    yield expr + sympy.Rational(1, 1000)


def as_typed(expr: sympy.Expr, formula: se.Formula) -> sympy.Expr:
    """Read back from its text, unless it holds a list, a set or a supremum."""
    with suppress(se.InputError):
        if not lists_in(expr):
            return parse_formula(expression_text(expr), formula.symbols)
    return expr


def findings(problem: dict[str, str]) -> Iterator[tuple[str, object]]:
    try:
        formula = se.derive(**problem)
    except se.SymevidenceError:
        plainest = problem | {"null": CATALOGUE[problem["model"]][1][0], "alternative": "two-sided"}
        if plainest != problem:
            yield from findings(plainest)
        return
    random, parts = Random(str(problem)), (*formula.cases, *formula.left_out)
    yield "derivations", None
    yield from (("cases", None) for _ in formula.cases)
    yield from (("left out", reason) for reason in {p.reason for p in formula.left_out if p.is_unknown})
    lists = samples_of(formula)
    count = 1 + _GRID_POINTS * bool(lists)
    points = [point for part in parts for point in valid_points(formula.symbols, part.domain, count, lists)]
    checked: dict[Case, tuple[Point, list[tuple]]] = {}
    for point in (*points, *grid_points(formula, random)):
        if (truth := by_numbers(problem, point)) is None:
            continue
        yield "points", None
        homes = [part for part in parts if all(passes(fact, point) for fact in part.domain.facts)]
        if len(homes) != 1 or not (isinstance(homes[0], Case) or homes[0].is_unknown):
            yield "wrong" if homes else "unplaced", f"{point} has a value, and is in {[*map(str, homes)]}"
        elif isinstance(case := homes[0], Case):
            if (value := by_formula(case.expr, point)) is None:
                yield "formula refused", f"{case} at {point}"
            elif unmet := false_signs(formula, case, point):
                yield "wrong", f"{unmet} is taken for granted, and is false at {point}"
            elif disagree(truth, value):
                yield "wrong", f"{case} at {point} gives {value}, not {truth}"
            else:
                checked.setdefault(case, (point, truth))
    if not QUANTITIES[problem["quantity"]].is_region:
        yield from claims(Claim.from_mapping(problem | {"formula": "0"}), formula, checked, random)


def claims(
    claim: Claim, formula: se.Formula, checked: dict[Case, tuple[Point, list[tuple]]], random: Random
) -> Iterator[tuple[str, object]]:
    for case, (point, truth) in random.sample(list(checked.items()), min(len(checked), _CLAIMS)):
        outcome = judge(claim, formula, as_typed(case.expr, formula), case.when)
        kind = {"holds": "claims held", "fails": "right formula fails"}.get(
            outcome.verdict, "claim undecided"
        )
        yield kind, f"{case}: {outcome.diagnosis}"
        for mutated in mutations(held(case.expr), random):
            if (value := by_formula(mutated, point)) is not None and disagree(truth, value):
                outcome = judge(claim, formula, mutated, case.when, diagnose=False)
                kinds = {"holds": "mutation holds", "fails": "mutations failed"}
                yield kinds.get(outcome.verdict, "mutation undecided"), f"{mutated}: {outcome.diagnosis}"
                break


def check(problem: dict[str, str], seconds: float = 60) -> list[tuple[str, object]]:
    found: list[tuple[str, object]] = []
    try:
        with deadline("check it", seconds):
            found.extend(findings(problem))
    except OutOfWork as error:
        found.append(("cut short", error))
    except Exception as error:
        found.append(("crash", f"{error!r} in {traceback.extract_tb(error.__traceback__)[-1]}"))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--share", type=int, default=1, help="check one problem in this many")
    parser.add_argument("--seed", type=int, default=0, help="which of them")
    parser.add_argument("--seconds", type=float, default=15, help="of processor time for each")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    every = list(problems())
    chosen = Random(0).sample(every, len(every))[arguments.seed % arguments.share :: arguments.share]
    tally: Counter[str] = Counter()
    with ProcessPoolExecutor(arguments.workers) as pool:
        for problem, found in zip(
            chosen, pool.map(partial(check, seconds=arguments.seconds), chosen), strict=True
        ):
            for kind, detail in found:
                tally[kind] += 1
                if detail is not None and kind not in ("claims held", "mutations failed"):
                    print(f"{kind}: {problem}: {detail}", flush=True)
    tally.update(dict.fromkeys(FAULTS, 0))
    print(f"{len(chosen)} problems:", ", ".join(f"{kind} {count}" for kind, count in tally.items()))
    return any(tally[kind] for kind in FAULTS)


if __name__ == "__main__":
    sys.exit(main())
