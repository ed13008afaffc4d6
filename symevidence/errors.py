"""Every way in which symevidence refuses."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

_NEEDS_EXTRA = {
    "plot": "drawing a figure",
    "scan": "reading PDF, Word, HTML or XML",
    "xlsx": "an Excel file",
    "dask": "a Dask cluster",
}


class SymevidenceError(Exception):
    """The base of all our exceptions. The message names the cause."""


class InputError(SymevidenceError, ValueError):
    """The problem, file or option is malformed."""


class ParseError(InputError):
    """Text could not be read. The message gives the place."""


class LimitError(InputError):
    """The input is past a limit stated in `symevidence.limits`."""


class UndefinedError(InputError):
    """The problem is well formed, but the quantity does not exist for it."""


class UnprovedError(SymevidenceError, ArithmeticError):
    """The digits could not be proved within the work budget, so none are given."""


class MissingExtraError(SymevidenceError, ImportError):
    """An optional dependency is not installed."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    choices = sorted(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {', '.join(choices) or 'none'}"
    return InputError(f"unknown {kind} {name!r}; {hint}")


def choice(kind: str, given: object, known: Collection[str]) -> str:
    """The one of `known` that is given, in any letter case and with any mark between its words."""
    spelt = str(given).strip().lower().replace(".", "_").replace(" ", "_").replace("-", "_")
    for name in known:
        if spelt == name.replace("-", "_"):
            return name
    raise unknown_name(kind, str(given), known)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{_NEEDS_EXTRA[extra]} needs the {extra!r} extra: in the symevidence folder, "
            f'run pip install ".[{extra}]" (for a wheel, put its path in place of the dot)'
        ) from error
