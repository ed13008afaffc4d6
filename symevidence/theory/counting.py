"""Results on finite spaces as formulas, so that claims can state them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import sympy
from sympy import Basic, Expr, Sum, binomial

from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import as_factors
from symevidence.errors import InputError, choice
from symevidence.finite import Space, examples
from symevidence.formula.formula import Formula
from symevidence.parsing import Scalar, to_sympy
from symevidence.special import Label
from symevidence.theory.arguments import read, required
from symevidence.theory.conclusions import conclude

_PRIOR, _POSTERIOR = Label("P(A)", "P(A)"), Label(r"P(A \mid C)", "P(A | C)")
_MEASURES = {
    "rb": (
        Space.rb,
        Label(r"\mathrm{RB}(A \mid C)", "RB(A | C)"),
        "Divide the belief after C by the belief before.",
    ),
    "bayes_factor": (
        Space.bayes_factor,
        Label(r"\mathrm{BF}(A \mid C)", "BF(A | C)"),
        "Divide the odds after C by the odds before.",
    ),
    "carnap": (Space.carnap, Label("D(C, A)", "D(C, A)"), "Take the belief before C from the belief after."),
}
_SUSPECTS = {"local_student": ["local student"], "student": ["local student", "other student"]}


def event_evidence(
    measure: object = "rb", p_a: object = "p_a", p_c: object = "p_c", p_ac: object = "p_ac"
) -> Formula:
    """The evidence that C gives about A, from P(A), P(C) and P(A and C): rb, bayes_factor or carnap."""
    a, c, both = read(p_a=p_a, p_c=p_c, p_ac=p_ac)
    space = Space({"both": both, "A alone": a - both, "C alone": c - both, "neither": 1 - a - c + both})
    return _evidence(choice("measure", measure, _MEASURES), space, ["both", "A alone"], ["both", "C alone"])


def crime_rb(
    suspect: object = "student", m: object = "m", m1: object = "m1", n: object = "n", n1: object = "n1"
) -> Formula:
    """RB that the culprit is a student, or a local_student, given that the culprit is local."""
    event = _SUSPECTS[choice("suspect", suspect, _SUSPECTS)]
    counts = read(m=m, m1=m1, n=n, n1=n1)
    return _evidence("rb", examples.crime(m, m1, n, n1), event, ["local student", "other local"], counts)


def switching_wins(host: object = "knowing", preference: object = Fraction(1, 2)) -> Formula:
    """Monty Hall: the probability that door 2 hides the car, once the host has shown a goat behind door 3."""
    game = examples.monty_hall(str(host), preference)
    seen = game.information(lambda outcome: (outcome[1], outcome[0] == outcome[1]), (3, False))
    shown = Label("P(C)", "P(C)")
    steps = [
        _step(
            "C is every outcome in which the host shows a goat behind door 3.", shown, game.probability(seen)
        ),
        _step("A puts the car behind door 2.", _POSTERIOR, game.probability(lambda o: o[0] == 2, seen)),
    ]
    return conclude(_POSTERIOR, steps, conditions=_possible(game.probabilities.values()))


def broad(m: object = "m", n: object = "n") -> Formula:
    """Broad's rule: the probability that all n things have a property, when all m that were drawn have it."""
    drawn, population = read(m=m, n=n)
    if any(size.is_number and not size.is_Integer for size in (drawn, population)):
        raise InputError(f"m and n must be whole numbers, not {drawn} and {population}")
    conditions = required(
        (drawn >= 0, "m must not be negative"), (drawn <= population, "m must be at most n")
    )
    r, sample, size = sympy.symbols("r m n")
    term = binomial(r, sample) / binomial(size, sample)
    # If term(r + 1)/term(r) is (r + a)/(r + b), the term is the difference of term (r + b - 1)/(a - b + 1).
    above, below = sympy.gammasimp(term.subs(r, r + 1) / term).as_numer_denom()
    running = term * (below - 1) / (above - below + 1)
    whole = sympy.gammasimp(running.subs(r, size + 1) - running.subs(r, sample))
    label, total = Label(r"P(r = n \mid x)", "P(r = n | x)"), Sum(term, (r, sample, size))
    rule = term.subs(r, size) / whole
    steps = [
        _step(
            "If r things have the property, this is the chance that all m drawn do.",
            Label("L(r)", "L(r)"),
            term,
        ),
        _step("Bayes' theorem. The uniform prior on r cancels, and L(n) is 1.", label, 1 / total),
        Step(
            "telescoping",
            "The ratio of one term to the next shows each to be a difference, so the sum telescopes.",
            total,
            whole,
        ),
        _step(
            "Put in the sum, with m and n as given.", label, rule.xreplace({sample: drawn, size: population})
        ),
    ]
    return conclude(label, steps, conditions=conditions, whole=(drawn, population))


def word_likelihood(k: object = "k", delta: object = "delta") -> Formula:
    """The word model: the likelihood of the observed word's stem r(x), relative to the maximum."""
    model = examples.word_neighbourhood(k, delta)
    heights, label = model.likelihood("x"), Label(r"L(r(x))/L(\hat\theta)", "L(r(x))/L(MLE)")
    steps = [
        _step("The true word was seen as it is.", Label("L(x)", "L(x)"), heights["x"]),
        _step("The true word gained its last letter.", Label("L(r(x))", "L(r(x))"), heights["r(x)"]),
        _step("As δ is positive, x is the MLE.", label, model.relative_likelihood("x")["r(x)"]),
    ]
    return conclude(label, steps, conditions=_word_conditions(k, delta))


def word_stem_probability(k: object = "k", delta: object = "delta") -> Formula:
    """The word model: the chance that the true word, if not a longest one, is the stem of the one seen."""
    chance = examples.word_neighbourhood(k, delta).probability(["x", "r(x) and another letter"], "r(x)")
    label = Label(r"P_\theta(\theta = r(x))", "P(theta = r(x))")
    step = _step("Add up the k words that are one letter longer than the true one.", label, chance)
    return conclude(label, [step], conditions=_word_conditions(k, delta))


def _word_conditions(k: object, delta: object) -> list[Basic]:
    letters, excess = read(k=k, delta=delta)
    return [c for c in (letters >= 1, excess > 0, excess <= letters / (letters + 1)) if c.free_symbols]


def _evidence(
    measure: str, space: Space, event: list[str], given: list[str], counts: Sequence[Expr] = ()
) -> Formula:
    function, label, reason = _MEASURES[measure]
    steps = [
        _step("Add up the outcomes in A.", _PRIOR, space.probability(event)),
        _step("Keep the outcomes in C, and rescale them.", _POSTERIOR, space.probability(event, given)),
        _step(reason, label, function(space, event, given)),
    ]
    positive = [count > 0 for count in counts if count.free_symbols]
    return conclude(label, steps, (), [*positive, *_possible(space.probabilities.values())], counts)


def _possible(probabilities: Iterable[Scalar]) -> list[Basic]:
    """Each probability is a count over a positive total, and no count is negative."""
    counts = (to_sympy(probability).as_numer_denom()[0] for probability in probabilities)
    return [count >= 0 for count in counts if count.free_symbols]


def _step(reason: str, label: Label, value: Scalar) -> Step:
    return Step("counting", reason, label, as_factors(to_sympy(value)))
