"""Names in a formula: symbols with their scripts, letters side by side, and elements of a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import sympy

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_LETTER_RUN
from symevidence.parsing import latex_calls, latex_sums
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.latex_definitions import Definition, Expansion
from symevidence.parsing.latex_notation import OPERATORS, is_notation
from symevidence.parsing.latex_tokens import Cursor, Token, grouped, is_plain, spelled
from symevidence.parsing.scope import LETTERS, Key, flatten, key_of
from symevidence.parsing.source import Located

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader


TAKEN_AS_PRODUCT = "is taken as a product: if it is a function, define it."
_LONGEST_WORD = 24
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "inf": sympy.oo}
_CRITERIA = ("BIC", "AIC", "SBC")  # each makes one name with a Delta before it
_OF_AN_ESTIMATE = ("se", "sd", "var")


@dataclass(frozen=True)
class Scripts:
    """What completes a name: digits, primes or stars, and a subscript. A power may stand among them."""

    digits: str = ""
    marks: str = ""
    subscript: Token | None = None
    below: str = ""  # the subscript as plain text
    power: Token | None = None

    def name(self, stem: str) -> str:
        return (
            stem
            + self.digits
            + (f"_{self.below}" if self.below else "")
            + (f"_{self.marks}" if self.marks else "")
        )


def take_stem(cursor: Cursor) -> list[Token]:
    """One name, or letters with no space between them."""
    stem = [cursor.take()]
    if stem[0].text == "Delta" and cursor.peek().kind in ("letter", "name"):
        start, word = cursor.at, take_stem(cursor)
        if "".join(token.text for token in word) in _CRITERIA:
            return [*stem, *word]
        cursor.at = start
    while stem[0].kind == "letter" and cursor.peek().kind == "letter" and cursor.touches():
        stem.append(cursor.take())
    if len(stem) > MAX_LETTER_RUN:
        raise LimitError(f"more than {MAX_LETTER_RUN} letters stand side by side")
    return stem


def take_scripts(text: str, cursor: Cursor, whole_words: bool) -> Scripts:
    """`whole_words` reads n_eff as it is meant, and not as TeX would."""
    digits, marks, below, subscript, power, kept, end = "", "", "", None, None, None, cursor.at
    if cursor.peek().kind == "number" and cursor.peek().text.isdigit() and cursor.touches() and whole_words:
        digits = cursor.take().text
        while cursor.peek().kind in ("letter", "number") and cursor.touches():
            digits += cursor.take().text
        if len(digits) > MAX_LETTER_RUN:
            raise LimitError(f"a name has more than {MAX_LETTER_RUN} characters")
        end = cursor.at
    while mark := cursor.accept("'", "^", "_"):
        if mark.text == "_":
            subscript = _subscript(cursor, whole_words)
            if (
                cursor.peek().text == "F"
                and cursor.peek(1).is_mark("_")
                and cursor.tokens[end - 1].end != mark.start
            ):
                subscript = None  # it belongs to _2F_1
                break
            below += plain_script(text, subscript)
            if len(below) > MAX_LETTER_RUN:
                raise LimitError(f"a subscript has more than {MAX_LETTER_RUN} characters")
        elif mark.text == "'":
            marks += "prime"
        else:
            is_named = is_plain(text) and cursor.peek().kind in ("letter", "name")  # e^x_0 is exp(x_0)
            if power or not cursor or is_named or cursor.peek().is_mark("+", "-"):
                break
            script = grouped([cursor.take()]) if cursor.peek().kind == "number" else cursor.argument()
            if script.children and all(token.is_mark("'", "*") for token in script.children):
                marks += "".join("prime" if token.text == "'" else "star" for token in script.children)
            elif len(script.children) == 2 and script.children[0].is_mark("'", "*"):  # n^{*2}
                marks += "prime" if script.children[0].text == "'" else "star"
                power = grouped(script.children[1:])
            else:
                power = script
                continue
        end, kept = cursor.at, power
    cursor.at = end
    return Scripts(digits, marks, subscript, below, kept)


def _subscript(cursor: Cursor, whole_words: bool) -> Token:
    if cursor.peek().kind == "number" and cursor.peek(-2).text == "log":  # log_10 x and log_2x
        return grouped([cursor.take()])
    if cursor.peek().is_mark("+", "-", "."):
        return grouped([cursor.take()])
    if not (whole_words and cursor.peek().kind in ("letter", "number")):
        return cursor.argument()
    word = [cursor.take()]
    while cursor.peek().kind in ("letter", "number") and cursor.touches():
        word.append(cursor.take())
    return grouped(word)


def plain_script(text: str, script: Token) -> str:
    pieces = (t.text if not t.children else flatten(text[t.start : t.end]) for t in script.children)
    return "".join("." if piece == "*" else piece for piece in pieces if piece != ",")


def unwrap_name(cursor: Cursor) -> bool:
    """Take the braces off a name that scripts or arguments follow: {BF}_{10}, {\\cal B}(a, b)."""
    inner, after = cursor.peek().children, cursor.peek(1)
    is_word = bool(inner) and all(token.kind in ("letter", "name") for token in inner)
    is_scripted = len(inner) == 3 and inner[0].kind in ("letter", "name") and inner[1].is_mark("_")
    is_prescripted = bool(inner) and (
        inner[0].is_mark("_") or (inner[0].kind, inner[0].children) == ("group", ())
    )
    is_followed = after.is_mark("_", "'") or after.kind == "bracket" or (is_word and len(inner) == 1)
    if not ((is_word or is_scripted or is_prescripted) and is_followed):
        return False
    cursor.split_next(*inner)
    return True


def is_operator(cursor: Cursor) -> bool:
    token = cursor.peek()
    return (token.kind == "name" and token.text in OPERATORS) or token.is_mark(r"\int", r"\sum", r"\prod")


def read_name(reader: "Reader", cursor: Cursor) -> Scalar:
    """The first symbol or function that starts here. A power after all else is left to the caller."""
    if (value := latex_calls.read_voigt(reader, cursor)) is not None:
        return value
    latex_calls.name_distribution_function(cursor)
    start = cursor.at
    letters = take_stem(cursor)
    stem, stem_end = "".join(token.text for token in letters), cursor.at
    readings = []
    for whole_words in (True, False):
        trial = Cursor((), cursor.end)
        trial.tokens, trial.at = list(cursor.tokens), stem_end
        scripts = take_scripts(reader.text, trial, whole_words)
        readings += [(first, trial, scripts) for first in _first_names(reader, letters, trial, scripts)]
        if readings:
            break
    if not readings and not reader.definitions.is_admitting:
        if len(stem) > 1 and stem not in LETTERS and is_notation(stem) and trial.peek().kind == "bracket":
            raise ParseError(f"{stem} is not read with these arguments: give its usual ones, in order")
        raise reader.definitions.scope.unknown(_stranger(reader, letters, scripts))
    if not readings:
        is_product = _stranger(reader, letters, scripts) != scripts.name(stem)
        readings = [(letters[0].text if is_product else stem, trial, scripts)]
    options = [
        f"`{stem}` as {'one name' if first == stem else f'{first} times the rest'}" for first, *_ in readings
    ]
    advice = rf"{stem[:40]} is ambiguous: put spaces between symbols, or a word in \mathrm{{}}"
    first, trial, scripts = readings[reader.choose(letters[0], options, advice)]
    if first != stem:
        cursor.at = start + len(first)
        return lookup(reader, first)
    cursor.tokens, cursor.at = trial.tokens, trial.at
    head = replace(letters[0], end=letters[-1].end)
    if (value := latex_calls.read_call(reader, cursor, head, stem, scripts)) is not None:
        return value
    if stem == "e" and (head.is_upright or _is_eulers(reader, cursor, head, scripts)):
        value = sympy.E
    elif latex_calls.is_quantile(reader, stem, scripts):
        value = latex_calls.normal_quantile(reader, head, scripts)
    elif (value := _indexed(reader, cursor, stem, scripts)) is None:
        value = lookup(reader, scripts.name(stem))
        if stem.lower() in _OF_AN_ESTIMATE and cursor.peek().text == "(" and len(cursor.peek().children) == 1:
            whole = reader.source(head, cursor.peek())
            cursor.at += not reader.choose(head, [f"`{whole}` as one name", f"`{whole}` as a product"])
        elif _looks_applied(cursor, stem):
            whole = reader.source(head, cursor.peek())
            reader.choices.guesses.append(f"`{whole}` {TAKEN_AS_PRODUCT}")
    return (
        value if scripts.power is None else reader.raised(value, scripts.power, reader.inside(scripts.power))
    )


def _looks_applied(cursor: Cursor, stem: str) -> bool:
    """Whether brackets follow that a product would hardly have: around one name, or after pi a number."""
    bracket = latex_calls.arguments_next(cursor)
    if bracket is None or not bracket.children or cursor.peek(1).is_mark("!", "^", "_"):
        return False
    if stem == "pi" and re.fullmatch(r"[\d./]+", spelled(bracket.children)):
        return True
    first, *rest = bracket.children
    first = first.children[0] if first.kind == "group" and len(first.children) == 1 else first
    return first.kind in ("letter", "name") and (not rest or (len(rest) == 2 and rest[0].is_mark("_")))


def _is_eulers(reader: "Reader", cursor: Cursor, head: Token, scripts: Scripts) -> bool:
    """Whether e under a power is meant as the constant, in a problem that has a symbol e."""
    is_raised = scripts == Scripts() and cursor.peek().is_mark("^") and "e" in reader.definitions.scope
    return is_raised and bool(reader.choose(head, ["this e as the symbol", "this e as Euler's number"]))


def _first_names(reader: "Reader", letters: Sequence[Token], after: Cursor, scripts: Scripts) -> list[str]:
    """The names with which the letters can start, if all of them are to make known names. Longest first."""
    stem = "".join(token.text for token in letters)

    def is_last(word: str) -> bool:
        is_element = _column(reader, after, word, scripts) is not None or latex_calls.is_quantile(
            reader, word, scripts
        )
        return (
            is_element
            or knows(reader, scripts.name(word))
            or latex_calls.is_function(reader, after, word, scripts)
        )

    if letters[0].kind != "letter" or (
        len(stem) > 1 and latex_calls.is_function(reader, after, stem, scripts)
    ):
        return [stem] * is_last(stem)
    ends = {len(stem)}  # the places from which the rest can be read
    firsts: list[str] = []
    for start in reversed(range(len(stem))):
        stops = range(min(len(stem), start + _LONGEST_WORD), start, -1)
        words = ((stem[start:stop], stop == len(stem)) for stop in stops if stop in ends)
        firsts = [word for word, last in words if (is_last(word) if last else knows(reader, word))]
        if firsts:
            ends.add(start)
    return firsts


def _stranger(reader: "Reader", letters: Sequence[Token], scripts: Scripts) -> str:
    """The name to blame: one unknown letter in a short product, or else the whole word."""
    names = [token.text for token in letters]
    names[-1] = scripts.name(names[-1])
    unknown = [name for name in names if not knows(reader, name)]
    is_product = len(names) < 5 and len(unknown) == 1
    return unknown[0] if is_product else "".join(names)


def _spelt(reader: "Reader", name: str) -> str:
    """The name with the whole numbers that its indices stand for: y_i as y_2."""
    stem, mark, below = name.partition("_")
    if not mark or sum(map(str.isalpha, below.partition("_")[0])) > 2:
        return name
    subscript, mark, marks = below.partition("_")
    values = (reader.bound.get(Key(letter, (), "")) for letter in subscript)
    digits = (
        str(value) if type(value) is int else letter for value, letter in zip(values, subscript, strict=True)
    )
    return f"{stem}_{''.join(digits)}{mark}{marks}"


def knows(reader: "Reader", name: str) -> bool:
    name, definitions = _spelt(reader, name), reader.definitions
    return (
        name in _CONSTANTS
        or key_of(name) in reader.bound
        or name in definitions.scope
        or definitions.find(name) is not None
        or definitions.scope.square(name) is not None
        or definitions.summary(name) is not None
    )


def lookup(reader: "Reader", name: str) -> Scalar:
    name, definitions = _spelt(reader, name), reader.definitions
    if key_of(name) in reader.bound:
        return reader.bound[key_of(name)]
    if name in definitions.scope and name != "pi":
        symbol = definitions.scope.find(name)
        if symbol in definitions.lists:
            raise ParseError(f"{name} is a list: write {name}_i inside a sum or a product")
        return symbol
    if found := definitions.find(name):
        value = expand(reader, *found)
        definitions.used[name] = to_sympy(value)
        return value
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if (square := definitions.scope.square(name)) is not None:
        definitions.squares.add(square)
        return sympy.sqrt(square)
    if (summary := definitions.summary(name)) is not None:
        return summary
    return definitions.admit(name)


def expand(reader: "Reader", definition: Definition, values: dict[Key, Scalar]) -> Scalar:
    """A definition is read where it is used, so that it may hold the variable of an integral."""
    definitions = reader.definitions
    visible = {key: value for key, value in reader.bound.items() if not definitions.declares(key)}
    hidden = {key: x for key, x in reader.bound.items() if key not in visible and isinstance(x, sympy.Dummy)}
    letters = " and ".join(x.name for x in hidden.values())
    options = [
        f"the {letters} in {definition.name} as {role}" for role in ("the symbol", "the bound variable")
    ]
    if hidden and reader.choose(Token("name", definition.name, 0, 0), options, key=definition):
        visible |= hidden
    inner = replace(reader, text=definition.text, bound=visible | values)
    with definitions.expanding(definition):
        try:
            return _read_once(inner, definition)
        except Located as refusal:
            if definition.text == reader.text:
                raise
            error = refusal.within(definition.text)
            raise type(error)(f"{error}, which is used") from None


def _read_once(reader: "Reader", definition: Definition) -> Scalar:
    """A further use in one reading, with the same values bound, takes the value of the first."""
    if reader.definitions.is_admitting:  # each trial must meet the unknown names for itself
        return definition.value(reader)
    factors, densities = reader.choices.factors, reader.definitions.densities
    use = definition, tuple(reader.bound.items()), reader.sample_index
    if (known := reader.choices.expansions.get(use)) is not None:
        factors += known.factors
        densities += known.densities
        return known.value
    first_factor, first_density = len(factors), len(densities)
    value = definition.value(reader)
    noted = (list(dict.fromkeys(entries)) for entries in (factors[first_factor:], densities[first_density:]))
    reader.choices.expansions[use] = Expansion(value, *noted)
    return value


def _column(reader: "Reader", cursor: Cursor, stem: str, scripts: Scripts) -> tuple[str, str] | None:
    """For x_i or x[i], and for the least and greatest x_{(1)} and x_{(n)}: the list's name and the index."""
    index, bracket = reader.sample_index, cursor.peek()
    if index and bracket.text == "[" and [token.text for token in bracket.children] == [index]:
        return scripts.name(stem), "["
    for letter in (index, "(1)", "(n)", "max", "min"):
        below = scripts.below
        if letter and (below.endswith(letter) or below.startswith(letter)):
            rest = below.removesuffix(letter) if below.endswith(letter) else below.removeprefix(letter)
            name = replace(scripts, below=rest).name(stem)
            if knows(reader, scripts.name(stem)):
                return None
            return (name, letter) if reader.definitions.column(name, letter == index and not rest) else None
    return None


def _indexed(reader: "Reader", cursor: Cursor, stem: str, scripts: Scripts) -> Scalar | None:
    if (found := _column(reader, cursor, stem, scripts)) is None:
        return None
    name, index = found
    cursor.at += index == "["
    element = reader.definitions.element(name)
    if index == "(n)" and str(reader.definitions.length(element) or "n") != "n":
        raise ParseError(f"the length of {name} is not n")
    extreme = {"(1)": "min", "(n)": "max", "min": "min", "max": "max"}.get(index)
    return latex_sums.EXTREMES[extreme](element) if extreme else element
