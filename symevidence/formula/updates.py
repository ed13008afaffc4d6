"""Names for long sums in which the data update an argument of the prior, as kappa_n is kappa_0 + n."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set

from sympy import Add, Basic, Dummy, Expr, Mul, S, Symbol, default_sort_key

from symevidence.calculus.signs import variables_in
from symevidence.calculus.textbook import Abbreviation
from symevidence.calculus.tidy import as_factors, size

_LONG_SUM, _LONG_RESULT = 24, 150  # by `size`


def updates_in(
    results: Sequence[Basic],
    arguments: Set[Symbol],
    null: Set[Symbol],
    name: Callable[[Symbol, Expr], Symbol],
) -> list[Abbreviation]:
    """Each sum is called after its term in the prior's `arguments`, with the updated ones in their place.

    So kappa_0 mu_0 + n ybar is kappa_n mu_n. `name` gives the update of an argument its symbol, from its
    meaning. `null` holds the symbols of the null, which are not data. If the sums are all short and the last
    result is too, there are none.
    """
    sums = _sums_in(results)
    # A null adds its squared distance from the posterior mean to a sum of squares, which shows that mean.
    gains = [
        as_factors(total / scale - first).xreplace(dict.fromkeys(null, S.Zero))
        for term, (first, *_) in _by_prior_term(sums, arguments).items()
        for total in sums
        if (scale := total.as_coefficients_dict().get(term)) and first.free_symbols <= total.free_symbols
    ]
    rivals = _by_prior_term([*sums, *_sums_in(gains)], arguments)
    # The first is the alternative's. If a later one holds a second sample, neither is the update.
    found = [
        (first, term)
        for term, (first, *later) in rivals.items()
        if all(other.free_symbols - null <= first.free_symbols for other in later)
    ]
    if size(results[-1]) < _LONG_RESULT and all(size(total) < _LONG_SUM for total, _ in found):
        return []
    updated: dict[Symbol, Symbol] = {}
    named: list[Abbreviation] = []
    for total, term in sorted(found, key=lambda pair: size(pair[0])):
        new = term.free_symbols - updated.keys()
        if len(new) != 1 or not (len(term.free_symbols) > 1 or _is_gain(total - term, term, arguments)):
            continue
        (old,) = new
        weight, power = term.as_independent(old, as_Add=False)
        meaning = total.xreplace({known.meaning: known.form for known in named}) / weight.xreplace(updated)
        updated[old] = name(old, meaning ** (1 / power.as_base_exp()[1]))
        named.append(Abbreviation(term.xreplace(updated), total, old))
    return named[::-1]


def _sums_in(formulas: Sequence[Basic]) -> list[Expr]:
    """Those that are free of the parameters, without their numbers."""
    sums = (x.as_coeff_Add()[1] for one in formulas for x in sorted(one.atoms(Add), key=default_sort_key))
    return [total for total in dict.fromkeys(sums) if total.is_Add and not variables_in(total)]


def _by_prior_term(sums: Sequence[Expr], arguments: Set[Symbol]) -> dict[Expr, list[Expr]]:
    found: dict[Expr, list[Expr]] = defaultdict(list)
    for total in sums:
        for scale, term in _prior_term(total, arguments):
            found[term].append(total / scale)
    return found


def _prior_term(total: Add, arguments: Set[Symbol]) -> Iterator[tuple[Expr, Expr]]:
    """The only term that is free of the data, as its coefficient and a product of arguments."""
    own = [term for term in total.args if term.free_symbols <= arguments]
    if len(own) == 1:
        scale, term = own[0].as_coeff_Mul()
        powers = (part.as_base_exp() for part in Mul.make_args(term))
        if all(base.is_Symbol and power in (1, 2) for base, power in powers):
            yield scale, term


def _is_gain(gain: Expr, term: Expr, arguments: Set[Symbol]) -> bool:
    """The data add to a shape, a rate or a weight. A location is not updated so."""
    positive = {x: Dummy(positive=True) for x in arguments}
    return bool(term.is_Symbol and gain.xreplace(positive).is_nonnegative)
