"""Fewer cases: one is taken into its neighbour where the neighbour's result serves for both."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import permutations, product

from sympy import Expr, S

from symevidence.balls.compiler import Guard
from symevidence.budget import SECOND, spent
from symevidence.calculus.cases import Leaf, Result
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.proof import is_identity
from symevidence.calculus.relations import RELATIONS, SIGNS
from symevidence.calculus.substitution import with_values
from symevidence.errors import SymevidenceError
from symevidence.special.samples import SampleSum
from symevidence.special.variables import UNDEFINED

MERGING_WORK = SECOND

# serves(result, other, domain): whether `result` is proved to stand for `other` on the domain
Serves = Callable[[Result, Result, Domain], bool]


def merged(leaves: Sequence[Leaf[Result]], domain: Domain, serves: Serves[Result]) -> list[Leaf[Result]]:
    """The leaves of one exploration of the domain, joined from the last fork back while the work lasts."""
    return _merged(leaves, domain, serves, spent() + MERGING_WORK)


def _merged(
    leaves: Sequence[Leaf[Result]], domain: Domain, serves: Serves[Result], stop: float
) -> list[Leaf[Result]]:
    if len(leaves) < 2 or len({leaf.forks[0].expr if leaf.forks else None for leaf in leaves}) > 1:
        return list(leaves)
    if not leaves[0].forks:
        return list(leaves)
    sides = {
        fork: _merged(rest, domain.where(fork), serves, stop) for fork, rest in _by_first_fork(leaves).items()
    }
    if spent() > stop:
        return _joined(sides.items())
    sides = dict(side for fork, rest in sides.items() for side in _refined(fork, rest, domain))
    while pair := _absorbing(sides, domain, serves):
        kept, gone = pair
        signs = SIGNS[kept.relation] | SIGNS[gone.relation]
        if len(signs) == 3:
            return sides[kept]
        both = Guard(kept.expr, RELATIONS[signs])
        sides = {both if fork == kept else fork: rest for fork, rest in sides.items() if fork != gone}
    return _joined(sides.items())


def _by_first_fork(leaves: Iterable[Leaf[Result]]) -> dict[Guard, list[Leaf[Result]]]:
    below: dict[Guard, list[Leaf[Result]]] = {}
    for leaf in leaves:
        below.setdefault(leaf.forks[0], []).append(replace(leaf, forks=leaf.forks[1:]))
    return below


def _refined(
    fork: Guard, rest: list[Leaf[Result]], domain: Domain
) -> Iterable[tuple[Guard, list[Leaf[Result]]]]:
    """x >= 0 as x > 0 and x = 0, if that is all that the next fork asks."""
    if len(SIGNS[fork.relation]) == 1 or len(rest) < 2 or not all(leaf.forks for leaf in rest):
        return [(fork, rest)]
    finer = {}
    for second, below in _by_first_fork(rest).items():
        signs = domain.where(fork, second).signs(fork.expr)
        if len(signs) != 1 or not domain.where(exact := Guard(fork.expr, RELATIONS[signs])).implies(second):
            return [(fork, rest)]
        finer[exact] = below
    return finer.items()


def _cover(leaves: Sequence[Leaf[Result]], domain: Domain) -> bool:
    """Whether the forks leave out no values of the domain. They need not, where they were first taken."""
    if not all(leaf.forks for leaf in leaves) or domain.is_empty:
        return True
    below = _by_first_fork(leaves)
    expr = next(iter(below)).expr
    signs = frozenset().union(*(SIGNS[fork.relation] for fork in below if fork.expr == expr))
    is_complete = len(signs) == 3 or domain.signs(expr) <= signs
    return is_complete and all(_cover(rest, domain.where(fork)) for fork, rest in below.items())


def _joined(sides: Iterable[tuple[Guard, list[Leaf[Result]]]]) -> list[Leaf[Result]]:
    return [replace(leaf, forks=(fork, *leaf.forks)) for fork, rest in sides for leaf in rest]


def _absorbing(
    sides: dict[Guard, list[Leaf[Result]]], domain: Domain, serves: Serves[Result]
) -> tuple[Guard, Guard] | None:
    pairs = sorted(permutations(sides, 2), key=lambda pair: pair[1].relation != "==")
    for kept, gone in pairs:
        if kept.relation != "==" and _stands_in(sides[kept], sides[gone], domain.where(gone), gone, serves):
            return kept, gone
    return None


def _stands_in(
    kept: list[Leaf[Result]], gone: list[Leaf[Result]], domain: Domain, fork: Guard, serves: Serves[Result]
) -> bool:
    """Whether the leaves `kept` cover the domain of the leaves `gone`, and agree with them on it."""
    if fork.relation != "==" and [leaf.forks for leaf in kept] != [leaf.forks for leaf in gone]:
        return False
    for new, old in product(kept, gone):
        tests = (with_values(expr, domain.solutions) for expr, _ in new.facts)
        if any(test.has(*UNDEFINED) for test in tests):
            return False
        both = domain.where(*old.forks, *new.forks)
        with_old, with_new = both.where(*old.needs), both.where(*new.needs)
        if with_old.is_empty and with_new.is_empty:
            continue
        if not (all(map(with_old.implies, new.needs)) and all(map(with_new.implies, old.needs))):
            return False
        if isinstance(new.result, SymevidenceError) or isinstance(old.result, SymevidenceError):
            if type(new.result) is not type(old.result) or str(new.result) != str(old.result):
                return False
        elif not serves(new.result, old.result, with_old):
            return False
    return all(_cover(kept, domain.where(*old.facts)) for old in gone)


def formula_serves(formula: Expr, other: Expr, domain: Domain) -> bool:
    """Formulas that differ are tried only on a boundary: on an open set they are seldom the same."""
    if formula == other:
        return True
    empty = {e: S.Zero for e, relation in domain.facts if relation == "==" and isinstance(e, SampleSum)}
    if not (domain.solutions or empty):
        return False
    there = with_values(formula.xreplace(empty), domain.solutions)
    return (
        domain.gives_a_value(formula)
        and not there.has(*UNDEFINED)
        and is_identity(formula.xreplace(empty), other, domain, MERGING_WORK / 4)
    )
