"""Names in a formula: symbols with their scripts, letters side by side, and functions with arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import sympy

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_LETTER_RUN
from symevidence.parsing import arithmetic, latex_operators
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_definitions import Definition, Definitions
from symevidence.parsing.latex_notation import INVERSES, OPERATORS, Notation, is_notation, notations
from symevidence.parsing.latex_tokens import Cursor, Token, descendants, grouped, is_plain, split_at, tokenize
from symevidence.parsing.scope import Key, Scope, flatten, key_of
from symevidence.parsing.source import Located
from symevidence.special import Defined, IfLess
from symevidence.special.samples import elements_of

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader


_LONGEST_WORD = 24
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "inf": sympy.oo}
INDICATORS = ("I", "Ibb", "Ibf", "1bb", "1bf", "1bm")
_UNDER_A_POWER = ("log", "ln", "sin", "cos", "tan")  # log(x)^2 could be the logarithm of a square
_CRITERIA = ("BIC", "AIC", "SBC")  # each makes one name with a Delta before it
_OF_AN_ESTIMATE = ("se", "sd", "var")
_BINDERS = ("integral", "sum", "root", "prod", "product")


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
            below += _plain(text, subscript)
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


def _plain(text: str, script: Token) -> str:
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


def read_prescripted(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """{}_2F_1(a, b; c; z) and its kin, or {}^nC_k."""
    if cursor.peek().kind == "group" and cursor.peek().children[:1] and cursor.peek(1).kind == "bracket":
        unwrap_name(cursor)
    start = cursor.at
    if (cursor.peek().kind, cursor.peek().children) == ("group", ()):
        cursor.take()
    is_bare = cursor.peek().kind == "number" and cursor.peek(1).text == "F" and cursor.peek(2).is_mark("_")
    if (is_bare and cursor.peek(4).kind == "bracket" and cursor.touches(1)) or cursor.accept("_", "^"):
        before = cursor.argument()
        if cursor.peek().kind == "group":
            unwrap_name(cursor)
        letter = cursor.take()
        if letter.text in ("F", "C") and cursor.accept("_"):
            after = cursor.argument()
            if letter.text == "C":
                return FUNCTIONS["binomial"](reader.inside(before), reader.inside(after))
            name = f"{_plain(reader.text, before)}F{_plain(reader.text, after)}"
            if (value := _call(reader, cursor, letter, name, Scripts())) is not None:
                return value
            raise ParseError(f"{name[:9]} is not a known function with these arguments")
    cursor.at = start
    return None


def read_name(reader: "Reader", cursor: Cursor) -> Scalar:
    """The first symbol or function that starts here. A power after all else is left to the caller."""
    if (value := _voigt(reader, cursor)) is not None:
        return value
    _name_distribution_function(cursor)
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
    if (value := _call(reader, cursor, head, stem, scripts)) is not None:
        return value
    if stem == "e" and (head.is_upright or _is_eulers(reader, cursor, head, scripts)):
        value = sympy.E
    elif _is_quantile(reader, stem, scripts):
        value = _normal_quantile(reader, head, scripts)
    elif (value := _indexed(reader, cursor, stem, scripts)) is None:
        value = lookup(reader, scripts.name(stem))
        if stem.lower() in _OF_AN_ESTIMATE and cursor.peek().text == "(" and len(cursor.peek().children) == 1:
            whole = reader.source(head, cursor.peek())
            cursor.at += not reader.choose(head, [f"`{whole}` as one name", f"`{whole}` as a product"])
    return (
        value if scripts.power is None else reader.raised(value, scripts.power, reader.inside(scripts.power))
    )


def _is_eulers(reader: "Reader", cursor: Cursor, head: Token, scripts: Scripts) -> bool:
    """Whether e under a power is meant as the constant, in a problem that has a symbol e."""
    is_raised = scripts == Scripts() and cursor.peek().is_mark("^") and "e" in reader.definitions.scope
    return is_raised and bool(reader.choose(head, ["this e as the symbol", "this e as Euler's number"]))


def _first_names(reader: "Reader", letters: Sequence[Token], after: Cursor, scripts: Scripts) -> list[str]:
    """The names with which the letters can start, if all of them are to make known names. Longest first."""
    stem = "".join(token.text for token in letters)

    def is_last(word: str) -> bool:
        is_element = _column(reader, after, word, scripts) is not None or _is_quantile(reader, word, scripts)
        return is_element or knows(reader, scripts.name(word)) or _is_function(reader, after, word, scripts)

    if letters[0].kind != "letter" or (len(stem) > 1 and _is_function(reader, after, stem, scripts)):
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
            return definition.value(inner)
        except Located as refusal:
            if definition.text == reader.text:
                raise
            error = refusal.within(definition.text)
            raise type(error)(f"{error}, which is used") from None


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
    return latex_operators.EXTREMES[extreme](element) if extreme else element


def _arguments(cursor: Cursor) -> Token | None:
    """The bracket that follows, if it can hold a function's arguments. sympy puts braces around it."""
    token = cursor.peek()
    while token.kind == "group" and len(token.children) == 1:
        token = token.children[0]
    return token if token.kind == "bracket" and token.text in ("(", "[", r"\{") else None


def separated(bracket: Token) -> tuple[list[list[Token]], str]:
    """The arguments, and what separates the first two. A bar does so only if no other bar matches it."""
    has_given = sum(token.is_mark("|") for token in bracket.children) % 2
    marks = (",", ";", "|") if has_given else (",", ";")
    separator = next((token.text for token in bracket.children if token.is_mark(*marks)), "")
    return split_at(bracket.children, lambda token: token.is_mark(*marks)), separator


def _bare(stem: str) -> str:
    key = key_of(stem)
    return key.stem + key.subscript if set(key.marks) <= {"cal", "bf", "bm"} else stem


def _meanings(stem: str, scripts: Scripts, bracket: Token | None) -> list[Notation]:
    if bracket is None or not is_notation(name := _bare(stem) + scripts.digits) or scripts.marks:
        return []
    parts, separator = separated(bracket)
    has_subscript = scripts.subscript is not None
    return notations(name, has_subscript, len(parts) + has_subscript, separator)


def _is_function(reader: "Reader", cursor: Cursor, stem: str, scripts: Scripts) -> bool:
    bracket, word = _arguments(cursor), stem + scripts.digits
    if (
        stem in OPERATORS
        and not scripts.digits
        and not scripts.marks
        and not knows(reader, scripts.name(stem))
    ):
        return stem == "log" or scripts.subscript is None
    if stem in ("max", "min", "sum", "prod") and not knows(reader, scripts.name(stem)):
        return True
    if bracket is None:
        following = cursor.peek(1) if cursor.peek().is_mark("^") else Token("end", "", 0, 0)
        has_bracket = following.kind != "end" and cursor.peek(2).kind == "bracket"
        is_choice = (
            stem == "C" and scripts.subscript is not None and (scripts.power or following.kind != "end")
        )
        is_raised = has_bracket and not knows(reader, scripts.name(stem))
        return (
            bool(is_choice)
            or is_indicator(stem, scripts.subscript)
            or (
                is_raised
                and (is_notation(_bare(stem)) or reader.definitions.function(scripts.name(stem)) is not None)
            )
        )
    return (
        reader.definitions.function(scripts.name(stem)) is not None
        or bool(_meanings(stem, scripts, bracket))
        or is_indicator(stem, bracket)
        or (len(word) > 1 and not scripts.marks and (word.lower() in FUNCTIONS or word in _BINDERS))
    )


def is_indicator(stem: str, condition: Token | None) -> bool:
    tokens = descendants(condition.children if condition else ())
    return stem in INDICATORS and any(token.is_mark(*latex_operators.RELATIONS, r"\in") for token in tokens)


def _call(reader: "Reader", cursor: Cursor, head: Token, stem: str, scripts: Scripts) -> Scalar | None:
    """The value of a function that starts here, or None if the name is no function."""
    if not _is_function(reader, cursor, stem, scripts):
        return None
    bracket, name = _arguments(cursor), scripts.name(stem)
    if knows(reader, name) and not head.is_upright and not _is_applied(reader, head, name, bracket):
        return None
    if stem in INDICATORS and is_indicator(stem, condition := scripts.subscript or bracket):
        cursor.at += condition is bracket
        assert condition
        return latex_operators.read_indicator(reader, condition)
    order = scripts.power or (cursor.peek(1) if cursor.peek().is_mark("^") else None)
    if order and [token.text for token in order.children] == ["("]:
        raise ParseError(f"a derivative of {stem[:40]} is not read")
    power = None if scripts.power is None else reader.inside(scripts.power)
    if power is None and cursor.accept("^"):
        power, bracket = reader.exponent(cursor), _arguments(cursor)
    if stem == "C" and scripts.subscript is not None and power is not None and bracket is None:
        ends = [reader.inside(scripts.subscript), power]
        options = ["C with the total below", "C with the total above"]
        return FUNCTIONS["binomial"](*(ends[::-1] if reader.choose(head, options, key="C") else ends))
    if power == -1 and stem in INVERSES:
        stem, power = INVERSES[stem], None
    elif (
        power == -1 and stem != "Gamma" and (scripts.subscript or not bracket or separated(bracket)[1] != ",")
    ):
        raise ParseError(f"{stem}^{{-1}} could be the inverse or the reciprocal")
    if (value := latex_operators.read_over_sample(reader, cursor, head, stem, scripts.subscript)) is None:
        value = _applied(reader, cursor, head, stem, scripts, bracket)
    return value if power is None else arithmetic.power(value, power)


def _is_applied(reader: "Reader", head: Token, name: str, bracket: Token | None) -> bool:
    """Whether a symbol that also names a function is meant as the function."""
    if bracket is None:
        return False
    parts, _ = separated(bracket)
    if len(parts) > 1 or (len(name) > 2 and head.kind == "letter" and name.lower() in FUNCTIONS):
        return True
    if reader.definitions.function(name) is not None:
        return not any(token.is_mark("+", "-") for token in parts[0])
    options = [f"{name} as the function", f"{name} as the symbol"]
    advice = rf"{name} could be the symbol or the function: write \cdot for a product"
    return name in ("Gamma", "Phi", "phi") and not reader.choose(head, options, advice)


def _applied(
    reader: "Reader", cursor: Cursor, head: Token, stem: str, scripts: Scripts, bracket: Token | None
) -> Scalar:
    is_braced = cursor.peek().kind == "group"
    if bracket is not None and stem in _UNDER_A_POWER and not is_braced:
        if cursor.peek(1).is_mark("!"):
            bracket = None
        elif cursor.peek(1).is_mark("^"):
            options = [f"the power after {stem}(...) as {place} it" for place in ("inside", "outside")]
            advice = f"{stem}(x)^a is ambiguous: write ({stem}(x))^a or {stem}((x)^a)"
            bracket = bracket if reader.choose(head, options, advice) else None
    if bracket is None:
        arguments = [_unbracketed(reader, cursor, stem)]
    else:
        cursor.take()
        parts, _ = separated(bracket)
        if stem in _BINDERS:
            return latex_operators.read_plain_binder(reader, stem, parts, bracket)
        if any(token.is_mark("=") for token in bracket.children):
            raise ParseError(f"give the arguments of {stem[:40]} in order, without their names")
        arguments = [reader.read(part, bracket.end - 1) for part in parts]
    if found := reader.definitions.function(scripts.name(stem)):
        if len(arguments) != len(found.parameters):
            raise ParseError(f"{scripts.name(stem)} is defined with {len(found.parameters)} arguments")
        return expand(reader, found, dict(zip(found.parameters, arguments, strict=True)))
    below = [] if scripts.subscript is None else [reader.inside(scripts.subscript)]
    function = None if stem == "phi" else FUNCTIONS.get((stem + scripts.digits).lower())
    if function and function.fewest <= len(arguments) <= function.most and (stem == "log" or not below):
        return function(*arguments, *below)
    if meanings := _meanings(stem, scripts, bracket or grouped([head])):
        return _by_convention(reader, head, meanings, below + arguments)
    if function and not below:
        return function(*arguments)
    raise ParseError(f"{stem[:40]} is not a known function with these arguments")


def _unbracketed(reader: "Reader", cursor: Cursor, stem: str) -> Scalar:
    """The argument in log 2x, exp -x^2/2 or log n/2."""
    first = cursor.peek()
    if stem == "exp" and cursor.accept("-"):
        return arithmetic.negate(reader.product(cursor))
    if not reader.starts_factor(cursor):
        raise ParseError(f"{stem} needs an argument")
    if first.kind == "group":
        return reader.factor(cursor)
    start = cursor.at
    run = reader.run(cursor, until_function=True)
    count = reader.reach(run, stem, f"it is unclear where the argument of {stem} ends: put it in brackets")
    cursor.at = cursor.tokens.index(run[count - 1][2], start) + 1
    value = arithmetic.multiply([value for value, _, _ in run[:count]])
    if count == len(run) and cursor.peek().is_mark("/") and cursor.peek(1).text not in OPERATORS:
        options = [f"the slash after {stem} as {place} it" for place in ("outside", "inside")]
        if reader.choose(cursor.peek(), options):
            cursor.take()
            return arithmetic.multiply([value, arithmetic.reciprocal(reader.factor(cursor))])
    return value


def _by_convention(
    reader: "Reader", head: Token, meanings: list[Notation], arguments: list[Scalar]
) -> Scalar:
    conventions = tuple(meaning.convention for meaning in meanings)
    # A formula with one variance in sight follows that convention throughout.
    is_square = any(power.exp == 2 for power in to_sympy(arguments[-1]).atoms(sympy.Pow))
    is_root = any(f.is_Pow and f.exp == sympy.S.Half for f in sympy.Mul.make_args(to_sympy(arguments[-1])))
    if "variance" in conventions[0] and len(meanings) == 2 and is_square and not is_root:
        reader.choices.settled.add(conventions)
    meaning = meanings[reader.choose(head, conventions, key=conventions)]
    x = to_sympy(arguments[meaning.has_subscript])
    if (
        meaning.parameters[0] == "k"
        and meaning.separator != ","
        and x.is_number
        and not (x.is_Integer and x >= 0)
    ):
        raise ParseError("this probability is read only for a count")
    values = {key_of(name): value for name, value in zip(meaning.parameters, arguments, strict=True)}
    inner = replace(reader, text=meaning.meaning, definitions=_NOTHING_DEFINED, bound=values, sample_index="")
    noted = len(reader.choices.factors)
    if meaning.support and x.is_Rational and (x < 0 or (meaning.support[1] == "1" and x > 1)):
        return 0
    try:
        value = inner.read(_tokens(meaning.meaning), 0)
    except Located as refusal:
        raise refusal.error from None
    del reader.choices.factors[noted:]  # they are the table's, and were not printed
    # A root that the meaning squares again stands elsewhere in it too, which keeps its condition.
    density = to_sympy(value).replace(Defined, lambda *_: sympy.S.One)
    if not meaning.support or reader.definitions is _NOTHING_DEFINED or elements_of(x):
        return arithmetic.from_sympy(density)
    lo, hi = (to_sympy(inner.read(_tokens(end), 0)) for end in meaning.support)
    if x.free_symbols <= reader.definitions.scope.declared:
        return IfLess(x, lo, sympy.S.Zero, IfLess(hi, x, sympy.S.Zero, density))
    reader.definitions.densities.append((x, lo, hi))  # for the integral around it to heed
    return density


_tokens = cache(tokenize)
_NOTHING_DEFINED = Definitions(Scope(()))


def _name_distribution_function(cursor: Cursor) -> None:
    """F_{\\chi^2_k}(x) and F_{t_k}(x) become names with the one subscript k."""
    letter, script = cursor.peek(), cursor.peek(2)
    law = "".join(
        token.text if token.kind != "group" else token.children[0].text
        for token in script.children[:-1]
        if token.kind != "group" or token.children
    )
    if letter.text in ("F", "G") and cursor.peek(1).is_mark("_") and law in ("chi^2_", "t_"):
        name = replace(letter, kind="name", text="Fchi" if law[0] == "c" else "Ft")
        degrees = script.children[-1]
        cursor.tokens[cursor.at : cursor.at + 3] = [
            name,
            cursor.peek(1),
            degrees if degrees.children else grouped([degrees]),
        ]


def _normal_quantile(reader: "Reader", head: Token, scripts: Scripts) -> Scalar:
    """z_q, from the same tail throughout a formula. Few authors would let z_{0.975} be negative."""
    assert scripts.subscript
    level = to_sympy(reader.inside(scripts.subscript))
    is_high = (2 * level - 1).is_positive or level.as_coeff_Add()[0] == 1
    options = [f"z with a subscript as the {tail} quantile" for tail in ("upper", "lower")]
    is_upper = not reader.choose(head, options, key="z")
    reader.choices.is_unusual |= bool(is_upper and is_high)
    size = FUNCTIONS["erfinv"](arithmetic.from_sympy(2 * level - 1 if is_high else 1 - 2 * level))
    return sympy.sqrt(2) * to_sympy(size) * (-1 if is_upper == bool(is_high) else 1)


def _is_quantile(reader: "Reader", stem: str, scripts: Scripts) -> bool:
    is_level = any(mark in scripts.below for mark in ("/", "0.", "alpha"))
    return stem == "z" and is_level and not knows(reader, scripts.name(stem))


def _voigt(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """Re w(x + iy), the real part of the Faddeeva function."""
    bracket = cursor.peek(2)
    if (cursor.peek().text, cursor.peek(1).text, bracket.text) != ("Re", "w", "("):
        return None
    cursor.at += 3
    unit = sympy.Dummy()
    imaginary = reader.binding({key_of("i"): unit})
    x, y = to_sympy(imaginary.inside(bracket)).as_independent(unit, as_Add=True)
    if (y / unit).has(unit):
        raise ParseError("write the argument of w as x + iy")
    return FUNCTIONS["voigt"](x, y / unit)
