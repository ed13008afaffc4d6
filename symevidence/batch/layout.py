"""How the flags and the columns of a table state the problem of each row."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from symevidence.claims.claim import KEYS
from symevidence.claims.evaluation import PROBLEM_KEYS
from symevidence.errors import InputError, unknown_name
from symevidence.evidence import QUANTITIES, Quantity
from symevidence.options import OPTIONS
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.parsing.source import spell
from symevidence.problem.data import file_named, located
from symevidence.problem.problem import CLASSES
from symevidence.problem.typed import read_typed
from symevidence.tables.cells import check_utf8, has_float, numeral_in, text_of
from symevidence.tables.headings import column_called, listing, name_of

READ_KEYS = tuple(key for key in KEYS if key not in ("id", "where", "note", "guessed", "doubt", "unchecked"))

# Without a model these state the claim. With one, a column called "Result" is just the user's own.
_SYMBOLIC_KEYS = ("expression", "result", "limit", "formula", "assume", "let")
_NAMING_KEYS = ("of", "terms", "models", "over")  # their words are never the names of columns
_TEMPLATE_KEYS = ("model", "prior", "null", "data", *(name for name in OPTIONS if name not in _NAMING_KEYS))
# Data have columns such as `delta` and `level` too, and a cell there would pass for the option.
_ORDINARY_WORDS = OPTIONS.keys() - {"prior_null", "null_prior", "reference", "over"}
# A misspelt column of these would change every value without a word.
_KEYS_WITH_DEFAULTS = ("alternative", "prior_null")
_MISSPELT = 0.9  # likeness: "alternatve" and "priornull", but not "alternative_bf" or "posterior_null"
_WORDS = {
    "quantity": QUANTITIES,
    "prior": ("flat", "jeffreys"),
    "null": ("equal", "hardy_weinberg", "independence"),
    "alternative": ("two-sided", "greater", "less"),
    "reference": ("flat", "prior"),
    "over": CLASSES,
}
_CONSTANTS = ("pi", "inf")
_SYMBOL = re.compile(r"(?<![\w.])([^\W\d]\w*)\b(?!\s*[(=])")
_TWO_KINDS_OF_COMMA = re.compile(r"(?=.*\d,\d)(?=.*, )\w*\([^().]*\)")  # t(2,5, 50)
# Among the numbers of a printed bound, region or sampled number, one that may have two readings
_IN_THOUSANDS = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}[.,]\d{3}(?!\d|[.,]\d)")


def read_flags(flags: Mapping[str, object]) -> dict[str, str]:
    """The flags that were given, as text. Models and priors print as they are read."""
    return {key: text for key, flag in flags.items() if (text := text_of(flag))}


def read_ignored(ignore: str | Collection[str]) -> list[str]:
    return [name for text in ([ignore] if isinstance(ignore, str) else ignore) for name in text.split(",")]


def names_sought(flags: Mapping[str, str]) -> set[str]:
    """The names, in lower case, that mark a row as the header."""
    wholes = {name_of(text) for key, text in flags.items() if not _is_word(key, text)}
    symbols = {spell(name) for key, text in flags.items() for name in _symbols(key, text)}
    return {name.lower() for name in (*KEYS, *wholes, *symbols)} - {""}


@dataclass
class Layout:
    """Where each key of a row's claim comes from. Raises InputError if no row could state a problem."""

    header: Sequence[object]
    flags: Mapping[str, str]
    mark: str | None = "."
    mark_stated: bool = False
    ignored: Collection[str] = ()  # columns that are only carried through
    source: Path | None = None
    key_columns: dict[str, int] = field(init=False, default_factory=dict)
    defaults: dict[str, str] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self._names = [name_of(heading) for heading in self.header]
        self._referred: set[int] = set()
        self._positions: dict[str, int | None] = {}
        self._unclear: dict[str, int] = {}
        ignored = {self._existing(name_of(name), "--ignore") for name in self.ignored}
        self._names = ["" if at in ignored else name for at, name in enumerate(self._names)]
        self._positions.clear()
        for key, text in self.flags.items():
            self._read_flag(key, text)
        self._find_keys()
        if not self.states("expression") and not self.states("result"):
            for key in ("model", "quantity"):
                if not self.states(key):
                    raise InputError(f"give --{key}, or a column of that name; {listing(self._names)}")
        self._refuse_misspelt_keys()
        if "rounded" in self.flags and not self.states("printed"):
            raise InputError("--rounded needs a column of printed numbers; name it with --printed")
        self._check_flags()
        if not self.used_columns():
            raise InputError(f"the flags refer to no column; {listing(self._names)}")

    def states(self, key: str) -> bool:
        return key in self.key_columns or key in self.defaults

    def used_columns(self) -> set[int]:
        return {*self.key_columns.values(), *self._referred}

    def keys_of(self, cells: Sequence[object]) -> dict[str, str]:
        """The keys of the row's claim, as text with every number as it was typed."""
        if len(cells) > len(self.header):
            raise InputError(
                f"the row has {len(cells)} cells and the header has {len(self.header)}; "
                "a cell that holds the separator needs double quotes around it"
            )
        texts = {key: text for key, column in self.key_columns.items() if (text := text_of(cells[column]))}
        keys = self.defaults | texts
        if self._has_options:
            keys = self._with_options_taken(keys, texts)
        if "data" in keys and not _has_statements(keys.get("model", "")) and "data" not in self.flags:
            del keys["data"]  # a named model holds its own
        for key, text in texts.items():
            if key in keys:
                keys[key] = self._read_key(key, cells, text)
        return keys

    def numerals(self, symbols: Iterable[str], cells: Sequence[object]) -> dict[str, str]:
        """The number in the row for each of the problem's symbols that names a column."""
        return {name: self._number(cells, at) for name in symbols if (at := self._column(name)) is not None}

    def has_floats(self, symbols: Iterable[str], cells: Sequence[object]) -> bool:
        return any(has_float(cells[self._existing(name, "the problem")]) for name in symbols)

    def data_file(self, cells: Sequence[object]) -> Path | None:
        """The file that the row's own `data` cell names."""
        text = text_of(cells[self.key_columns["data"]]) if "data" in self.key_columns else ""
        return file_named(located(text, self.source))

    def _read_flag(self, key: str, text: str) -> None:
        if key not in READ_KEYS:
            raise unknown_name("option", key, READ_KEYS)
        only = None if self._column("quantity") is not None else self._flagged_quantity()
        if key in OPTIONS and only and key not in only.options:
            raise InputError(f"{only.name} does not take the option {key}")
        is_name = re.fullmatch(r"[^\W\d][\w ]*", text) and text not in _CONSTANTS
        if key == "rounded" or _is_word(key, text) or (key in _NAMING_KEYS and text.lower() != key):
            self.defaults[key] = text
        elif key == "printed" or (is_name and self._column(name_of(text)) is not None):
            self.key_columns[key] = self._existing(name_of(text), key)
        elif key in _WORDS and key not in _TEMPLATE_KEYS:
            raise unknown_name(key, text, _WORDS[key])
        else:
            for constant in _CONSTANTS:
                if constant in self._names and re.search(rf"\b{constant}\b", text):
                    raise InputError(
                        f"{constant} is a constant, so the column {constant!r} needs another name"
                    )
            self.defaults[key] = text
            self._referred |= self._columns_in(key, text)

    def _find_keys(self) -> None:
        """A table with its own column of models is written in our words. Any other may use them by chance."""
        taken, is_data = self.used_columns(), "model" in self.defaults and self._column("model") is None
        for key in READ_KEYS:
            unread = key in self.key_columns or (key in _SYMBOLIC_KEYS and "model" in self.flags)
            unread |= key == "data" and is_data and not _has_statements(self.defaults["model"])
            if not unread and (column := self._column(key)) is not None and column not in taken:
                self.key_columns[key] = column
                if is_data and key in _ORDINARY_WORDS:
                    self._unclear[key] = column
        self._has_options = any(map(self.states, OPTIONS))

    def _check_flags(self) -> None:
        """A slip in the flags stops us at once, and not in each row."""
        quantity = self._flagged_quantity()
        if quantity and "quantity" not in self.key_columns:
            for key in quantity.options:
                self._refuse_if_unclear(key)
        if "model" not in self.defaults:
            return
        texts = tuple((key, text) for key, text in self.defaults.items() if key in (*PROBLEM_KEYS, *OPTIONS))
        try:
            symbols = read_typed(texts, self.defaults.get("data")).symbols
        except InputError:
            if self.key_columns.keys().isdisjoint((*PROBLEM_KEYS, "data")):
                raise
            return  # the cells may complete the problem
        if self.key_columns.keys().isdisjoint(("prior", "data")) or not _has_statements(
            self.defaults["model"]
        ):
            for name in symbols:
                self._existing(name, "the problem")

    def _flagged_quantity(self) -> Quantity | None:
        return QUANTITIES.get(self.flags.get("quantity", "").lower())

    def _with_options_taken(self, keys: dict[str, str], texts: dict[str, str]) -> dict[str, str]:
        """A table may mix quantities. A column that a cell refers to, as t(d=delta, n1=n) does, is data."""
        quantity = QUANTITIES.get(keys.get("quantity", "").lower())
        keys = {
            key: text
            for key, text in keys.items()
            if key not in OPTIONS or (quantity and key in quantity.options)
        }
        for option in [key for key in texts if key in keys and key in OPTIONS]:
            if any(
                self.key_columns[option] in self._columns_in(key, texts[key])
                for key in texts
                if key != option
            ):
                keys.pop(option)
                keys |= {option: self.defaults[option]} if option in self.defaults else {}
                texts.pop(option)
            else:
                self._refuse_if_unclear(option)
        return keys

    def _refuse_if_unclear(self, option: str) -> None:
        if option in self._unclear:
            name, flag = self._names[self._unclear[option]], option.replace("_", "-")
            raise InputError(
                f"the column {name!r} may be the option {option}, or data of your own; "
                f"say which with --{flag} {name} or --ignore {name}"
            )

    def _refuse_misspelt_keys(self) -> None:
        used = self.used_columns()
        unused = [name.lower() for at, name in enumerate(self._names) if at not in used]
        for key in _KEYS_WITH_DEFAULTS:
            if not self.states(key) and (near := get_close_matches(key, unused, 1, _MISSPELT)):
                raise InputError(
                    f"the column {near[0]!r} would be ignored; call it {key!r}, or something else"
                )

    def _columns_in(self, key: str, text: str) -> set[int]:
        """The columns whose names stand in the text. Only those of the problem's symbols give it numbers."""
        return {at for name in _symbols(key, text) if (at := self._column(name_of(name))) is not None}

    def _read_key(self, key: str, cells: Sequence[object], text: str) -> str:
        column = self.key_columns[key]
        check_utf8(text)
        if key == "printed" and not isinstance(cells[column], str):
            return self._numeral(cells[column], column) or text
        if key == "printed":
            return _IN_THOUSANDS.sub(lambda found: self._numeral(found[0], column) or found[0], text)
        if key not in _TEMPLATE_KEYS:
            return text
        if numeral := self._numeral(cells[column], column):
            return numeral
        if self.mark == "," and _TWO_KINDS_OF_COMMA.fullmatch(text):
            raise InputError(
                f"{key}: in {text[:60]!r} a comma parts the arguments; write decimals with a point"
            )
        return located(text, self.source) if key == "data" else text

    def _number(self, cells: Sequence[object], column: int) -> str:
        if numeral := self._numeral(cells[column], column):
            return numeral
        text = text_of(cells[column])
        try:
            if not to_sympy(parse_scalar(text)).free_symbols:
                return text
        except InputError:
            pass
        fault = f"holds {text[:60]!r}, which is not a number" if text else "is empty"
        raise InputError(f"column {text_of(self.header[column])!r} {fault}")

    def _numeral(self, cell: object, column: int) -> str | None:
        try:
            return numeral_in(cell, self.mark, self.mark_stated)
        except InputError as error:
            raise InputError(f"column {text_of(self.header[column])!r}: {error}") from None

    def _column(self, name: str) -> int | None:
        if name not in self._positions:
            self._positions[name] = column_called(name, self._names)
        return self._positions[name]

    def _existing(self, name: str, key: str) -> int:
        column = self._column(name)
        if column is None:
            raise InputError(f"{key} refers to {name!r}, and no column has that name; {listing(self._names)}")
        return column


def _has_statements(model: str) -> bool:
    return "~" in model


def _is_word(key: str, text: str) -> bool:
    """Whether the text is of the vocabulary: `--quantity bf10` never means a column called BF10."""
    return text.lower() in _WORDS.get(key, ())


def _symbols(key: str, text: str) -> list[str]:
    if key not in _TEMPLATE_KEYS or _is_word(key, text) or (key == "data" and file_named(text)):
        return []
    return [name for name in _SYMBOL.findall(text) if name not in _CONSTANTS and not _is_word("prior", name)]
