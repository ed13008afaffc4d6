"""Classic examples as spaces and models. Their arguments may be symbols unless they count rows."""

from fractions import Fraction
from itertools import product
from math import comb
from string import ascii_lowercase

from symevidence.errors import InputError, LimitError, unknown_name
from symevidence.finite.belief import Belief
from symevidence.finite.birnbaum import InferenceBase
from symevidence.finite.events import Space
from symevidence.finite.exact import ratio
from symevidence.finite.model import Model
from symevidence.finite.tables import check_size, read_number
from symevidence.parsing import Scalar, to_sympy

_HOSTS = ("knowing", "ignorant")


def monty_hall(host: str = "knowing", preference: object = Fraction(1, 2)) -> Space:
    """Outcomes (door with the car, door opened), after the player has picked door 1.

    A knowing host never shows the car, and an ignorant one may. When free to choose, the host opens
    door 3 with probability `preference`.
    """
    if host not in _HOSTS:
        raise unknown_name("host", str(host), _HOSTS)
    third = read_number(preference, "preference")
    if to_sympy(third * (1 - third)).is_negative:
        raise InputError(f"preference must be between 0 and 1, not {third}")
    weights: dict[tuple[int, int], Scalar] = {}
    for car, door in product((1, 2, 3), (2, 3)):
        free = host == "ignorant" or car == 1
        weights[car, door] = (third if door == 3 else 1 - third) if free else int(door != car)
    return Space.from_counts(weights)


def crime(m: object = "m", m1: object = "m1", n: object = "n", n1: object = "n1") -> Space:
    """A culprit among m people: m1 live in one neighbourhood, n are students, and n1 are both."""
    everyone, local, students, both = map(read_number, (m, m1, n, n1), ("m", "m1", "n", "n1"))
    counts = {
        "local student": both,
        "other student": students - both,
        "other local": local - both,
        "anyone else": everyone - local - students + both,
    }
    return Space.from_counts(counts, positive=[size for size in (local, students) if size != 0])


def broad_urn(m: int, n: int) -> Belief:
    """How many of n things have a property, under a uniform prior, from how many of m drawn have it."""
    m, n = _count(m, "m", 0), _count(n, "n", 1)
    if m > n:
        raise InputError(f"the sample, m = {m}, is larger than the population, n = {n}")
    check_size((n + 1) * (m + 1))
    samples = comb(n, m)
    rows = [[Fraction(comb(r, k) * comb(n - r, m - k), samples) for k in range(m + 1)] for r in range(n + 1)]
    return Belief(rows, "uniform")


def word_model(k: int, length: int, delta: object) -> Model:
    """Words of up to `length` from k letters: we see the true word, or that word with one letter more."""
    k, length = _count(k, "k", 1), _count(length, "length", 1)
    if k > len(ascii_lowercase) or length > len(ascii_lowercase):
        raise LimitError("words are listed for k and length up to 26; word_neighbourhood takes any k")
    check_size(sum(k**size for size in range(length + 1)) * 2)
    same, longer, excess = _word_probabilities(k, delta)
    letters = ascii_lowercase[:k]
    words = ["".join(word) for size in range(length + 1) for word in product(letters, repeat=size)]
    rows = {
        word: {word: 1}
        if len(word) == length
        else {word: same} | {word + letter: longer for letter in letters}
        for word in words
    }
    return Model(rows, positive=[excess])


def word_neighbourhood(k: object = "k", delta: object = "delta") -> Model:
    """The two rows of the word model that can give a word "x": its own, and that of its stem "r(x)".

    Outcomes that are alike by symmetry are pooled, so k may be a symbol. The word is not a longest one.
    """
    letters = read_number(k, "k")
    if to_sympy(letters).is_number:
        _count(letters, "k", 1)
    same, longer, excess = _word_probabilities(letters, delta)
    rows = {
        "x": {"x": same, "x and a letter": letters * longer},
        "r(x)": {"r(x)": same, "x": longer, "r(x) and another letter": (letters - 1) * longer},
    }
    return Model(rows, positive=[letters, excess])


def intransitive_conditionality() -> tuple[InferenceBase, InferenceBase, InferenceBase]:
    """A row, its 2 x 2 table and a column. C relates each to the next, but not the row to the column."""
    table = Model(
        {
            theta: {
                (1, 1): p,
                (1, 2): Fraction(1, 2) - p,
                (2, 1): Fraction(1, 3) - p,
                (2, 2): Fraction(1, 6) + p,
            }
            for theta, p in ((1, Fraction(1, 12)), (2, Fraction(1, 4)))
        }
    )
    row, column = table.conditional(lambda x: x[0] == 1), table.conditional(lambda x: x[1] == 1)
    return InferenceBase(row, (1, 1)), InferenceBase(table, (1, 1)), InferenceBase(column, (1, 1))


def _word_probabilities(k: Scalar, delta: object) -> tuple[Scalar, Scalar, Scalar]:
    """Of seeing the true word, and of seeing it with one given letter more; then delta as it was read."""
    excess = read_number(delta, "delta")
    longer = ratio(1, k + 1) - ratio(excess, k)
    if to_sympy(excess).is_nonpositive or to_sympy(longer).is_negative:
        raise InputError(f"delta must be above 0 and at most k/(k + 1), not {excess}")
    return ratio(1, k + 1) + excess, longer, excess


def _count(value: object, name: str, least: int) -> int:
    number = read_number(value, name)
    if not isinstance(number, int) or number < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {number}")
    return number
