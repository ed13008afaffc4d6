"""Reading the parts of a problem that are in statements, which together decide what each name is."""

from collections.abc import Iterable, Mapping
from typing import Any

from sympy import Symbol

from symevidence.calculus.families import as_text
from symevidence.distributions.base import Prior, cached_reader
from symevidence.distributions.multinomial import Multinomial
from symevidence.distributions.statements import Name, StatedPrior, Statements, symbols_in
from symevidence.errors import InputError, LimitError
from symevidence.limits import MAX_CELLS
from symevidence.models.several import StatedModel
from symevidence.parsing.arithmetic import rational
from symevidence.problem.data import read_data
from symevidence.problem.structure import Structure
from symevidence.special.samples import Column

_SHOWN = 30
_SIZES = {"i": "n", "j": "m"}

# A number, a Column or the counts of some cells; or what stands for one of those.
Data = Mapping[str, Any]


class ListSymbol(Symbol):
    """A symbol that awaits a list."""

    __slots__ = ()


read_stated_model = cached_reader(StatedModel.read)
read_stated_prior = cached_reader(StatedPrior.read)


def left_sides(parts: Iterable[Any]) -> set[str]:
    return {item.name.name for part in parts if isinstance(part, Statements) for item in part.items}


def mentioned(parts: Iterable[Any]) -> set[str]:
    """Every name in the statements, on either side."""
    items = [item for part in parts if isinstance(part, Statements) for item in part.items]
    return {x.name for item in items for x in (item.name, *symbols_in(item.law))}


def indexed(parts: Iterable[Any]) -> set[str]:
    return {x for part in parts if isinstance(part, Statements) for item in part.items for x in item.indexed}


def marked(part: Any, names: Iterable[str]) -> Any:
    """The part with these names told from symbols."""
    return (
        part.with_names({Symbol(name): Name(name) for name in names}) if hasattr(part, "with_names") else part
    )


def observed_values(given: object, model: StatedModel, priors: list[Any]) -> dict[str, Any]:
    formulas = {item.name.name for item in model.items if not isinstance(item.law, Prior)}
    wanted = mentioned([model, *priors]) - left_sides(priors) - formulas
    counts = {item.name.name for item in model.items if isinstance(item.law, Multinomial)}
    used = {x.name for item in model.items for x in symbols_in(item.law)}
    data = {} if given is None else read_data(given, wanted, counts, used & left_sides([model]))
    for name in data.keys() - mentioned([model, *priors]):
        raise InputError(f"data: the model does not use {name}; its names are {', '.join(sorted(wanted))}")
    return data


def completed(data: Mapping[str, Any], structure: Structure, taken: set[str]) -> Data:
    """The data, with a symbol for what the model needs and they lack, and one for the size of such a list."""
    values = dict(data)
    for name, value in data.items():
        if structure.is_counts(name) and isinstance(value, Column | tuple) and len(value) > MAX_CELLS:
            raise LimitError(f"multinomial is limited to {MAX_CELLS} cells, not {len(value):,}")
        if structure.is_counts(name) and isinstance(value, Column):
            values[name] = tuple(rational(value[index]) for index in range(len(value)))
    lists = (x for x in structure.indexed if x in structure.observed or x not in structure.statements)
    for name in sorted({*structure.observed, *lists}, key=str):
        if name.name not in data:
            values[name.name] = (ListSymbol if name in structure.indexed else Symbol)(name.name)
    for name in structure.observed:
        if structure.is_counts(name.name) and type(values[name.name]) is not tuple:
            raise InputError(
                f"`{structure.statements[name]}` needs the counts as data, such as {name} = [5, 6, 7]"
            )
    for index in sorted({structure.indexed[Name(x)] for x, v in values.items() if isinstance(v, ListSymbol)}):
        choices = (_SIZES.get(index, f"n_{index}"), "N", f"size_{index}")
        size = next(name for name in choices if name not in taken)
        values[size_key(index)], taken = Symbol(size), {*taken, size}
    return values


def size_key(index: str) -> str:
    """Under which the data hold the length of the lists that have this index and no values."""
    return f"#{index}"


def data_text(data: Data) -> str:
    """The data that were given, with the middle of a long list left out."""
    parts = []
    for name, value in data.items():
        if isinstance(value, Column):
            shown = [as_text(rational(value[index])) for index in range(min(len(value), _SHOWN))]
            rest = f", ... ({len(value):,} in all)" if len(value) > _SHOWN else ""
            parts.append(f"{name} = [{', '.join(shown)}{rest}]")
        elif name[0] != "#" and str(value) != name:
            parts.append(f"{name} = {as_text(value)}")
    return "; ".join(parts)
