"""Tables of probabilities, events and statistics, read as a user gives them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias, TypeVar

import sympy

from symevidence.errors import InputError, LimitError
from symevidence.finite.exact import normal_form, total
from symevidence.limits import MAX_SYMBOLIC_ENTRIES, MAX_TABLE_ENTRIES
from symevidence.parsing import Scalar, parse_scalar, to_sympy
from symevidence.parsing.arithmetic import is_infinite, is_rational

Key = TypeVar("Key", bound=Hashable)
# The name of an outcome, or of a value of the parameter. Its type is the user's own, so it is not checked.
Label: TypeAlias = Any
Table = dict[Label, Scalar]
Entries = Mapping[Label, object] | Iterable[object]
Event = Callable[[Label], object] | Iterable[Label] | Hashable  # a test, some labels, or one
Statistic = Callable[[Label], Hashable] | Mapping[Label, Hashable]

_LABELS_SHOWN = 8


def read_number(value: object, place: str) -> Scalar:
    try:
        number = parse_scalar(value)
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error
    if is_infinite(number):
        raise InputError(f"{place} is infinite")
    return normal_form(number)


def labelled(entries: Entries, place: str) -> dict[Label, Label]:
    """A mapping as it is, and a list with the labels 0, 1, 2 and so on."""
    if isinstance(entries, str | bytes | set | frozenset) or not isinstance(entries, Iterable):
        raise InputError(f"{place} must be a mapping or a list, not {type(entries).__name__}")
    pairs = list(
        islice(entries.items() if hasattr(entries, "items") else enumerate(entries), MAX_TABLE_ENTRIES + 1)
    )
    check_size(len(pairs))
    if not pairs:
        raise InputError(f"{place} is empty")
    table = dict(pairs)
    if len(table) < len(pairs):
        raise InputError(f"{place} has a label twice")
    return table


def check_size(entries: int) -> None:
    if entries > MAX_TABLE_ENTRIES:
        raise LimitError(f"a table may have at most {MAX_TABLE_ENTRIES:,} entries")


def read_weights(entries: Entries, place: str) -> Table:
    """Numbers that are not negative, by label."""
    table = {
        key: read_number(value, f"{place}, entry {key!r}") for key, value in labelled(entries, place).items()
    }
    check_formulas(table.values())
    for key, value in table.items():
        if value < 0 if is_rational(value) else to_sympy(value).is_negative:
            raise InputError(f"{place}, entry {key!r} is negative: {value}")
    return table


def check_formulas(entries: Iterable[Scalar]) -> None:
    if len({entry for entry in entries if not is_rational(entry)}) > MAX_SYMBOLIC_ENTRIES:
        raise LimitError(
            f"a table may have at most {MAX_SYMBOLIC_ENTRIES} different entries that are formulas"
        )


def read_distribution(entries: Entries, place: str) -> Table:
    table = read_weights(entries, place)
    if (mass := total(table.values())) != 1:
        near = is_rational(mass) and Fraction(49, 50) < mass < Fraction(51, 50)
        hint = '; numbers are exact, so write a third as "1/3"' if near else ""
        raise InputError(f"{place} sums to {mass}, not 1{hint}")
    return table


def require_label(label: Label, labels: Mapping[Label, Label], kind: str) -> None:
    """Refuse a label that is not among the keys."""
    if not isinstance(label, Hashable) or label not in labels:
        shown = ", ".join(map(repr, islice(labels, _LABELS_SHOWN))) + ", ..." * (len(labels) > _LABELS_SHOWN)
        raise InputError(f"unknown {kind} {label!r}; choose from: {shown}")


def members(event: Event, labels: Mapping[Label, Label], kind: str) -> frozenset[Label]:
    """An event given as a test, as one label or as a collection of labels."""
    if callable(event) and not isinstance(event, sympy.Basic):
        return frozenset(filter(event, labels))
    single = isinstance(event, str | tuple | frozenset) and event in labels
    listed = [event] if single or isinstance(event, str) or not isinstance(event, Iterable) else list(event)
    for label in listed:
        require_label(label, labels, kind)
    return frozenset(listed)


def fibres(function: Statistic, labels: Iterable[Key], name: str) -> dict[Label, list[Key]]:
    """The labels grouped by the value of a function, which may be given as a mapping."""
    if not callable(function) and not isinstance(function, Mapping):
        raise InputError(f"{name} must be a function or a mapping, not {type(function).__name__}")
    groups: dict[Label, list[Key]] = {}
    for label in labels:
        if not callable(function) and label not in function:
            raise InputError(f"{name} has no value for {label!r}")
        value = function(label) if callable(function) else function[label]
        if not isinstance(value, Hashable):
            raise InputError(
                f"{name} gives {value!r} for {label!r}; a label must be hashable, such as a tuple"
            )
        groups.setdefault(value, []).append(label)
    return groups
