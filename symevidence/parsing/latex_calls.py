"""Functions in a formula, with or without brackets: elementary, special or defined, and densities."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import sympy

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_ARGUMENT_PARTS
from symevidence.parsing import arithmetic, latex_conditions, latex_names, latex_sums
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_definitions import Definitions
from symevidence.parsing.latex_notation import INVERSES, OPERATORS, Notation, is_notation, notations
from symevidence.parsing.latex_tokens import Cursor, Token, descendants, grouped, split_at, tokenize
from symevidence.parsing.scope import Scope, key_of
from symevidence.parsing.source import Located
from symevidence.special import Defined, IfLess
from symevidence.special.samples import elements_of

if TYPE_CHECKING:
    from symevidence.parsing.latex_names import Scripts
    from symevidence.parsing.latex_reader import Reader


INDICATORS = ("I", "Ibb", "Ibf", "1bb", "1bf", "1bm")
_UNDER_A_POWER = ("log", "ln", "sin", "cos", "tan")  # log(x)^2 could be the logarithm of a square
_BINDERS = ("integral", "sum", "root", "prod", "product")


def read_prescripted(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """{}_2F_1(a, b; c; z) and its kin, or {}^nC_k."""
    if cursor.peek().kind == "group" and cursor.peek().children[:1] and cursor.peek(1).kind == "bracket":
        latex_names.unwrap_name(cursor)
    start = cursor.at
    if (cursor.peek().kind, cursor.peek().children) == ("group", ()):
        cursor.take()
    is_bare = cursor.peek().kind == "number" and cursor.peek(1).text == "F" and cursor.peek(2).is_mark("_")
    if (is_bare and cursor.peek(4).kind == "bracket" and cursor.touches(1)) or cursor.accept("_", "^"):
        before = cursor.argument()
        if cursor.peek().kind == "group":
            latex_names.unwrap_name(cursor)
        letter = cursor.take()
        if letter.text in ("F", "C") and cursor.accept("_"):
            after = cursor.argument()
            if letter.text == "C":
                return FUNCTIONS["binomial"](reader.inside(before), reader.inside(after))
            name = "F".join(latex_names.plain_script(reader.text, script) for script in (before, after))
            if (value := read_call(reader, cursor, letter, name, latex_names.Scripts())) is not None:
                return value
            raise ParseError(f"{name[:9]} is not a known function with these arguments")
    cursor.at = start
    return None


def arguments_next(cursor: Cursor) -> Token | None:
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


def _meanings(stem: str, scripts: "Scripts", bracket: Token | None) -> list[Notation]:
    if bracket is None or not is_notation(name := _bare(stem) + scripts.digits) or scripts.marks:
        return []
    parts, separator = separated(bracket)
    has_subscript = scripts.subscript is not None
    return notations(name, has_subscript, len(parts) + has_subscript, separator)


def is_function(reader: "Reader", cursor: Cursor, stem: str, scripts: "Scripts") -> bool:
    bracket, word = arguments_next(cursor), stem + scripts.digits
    if (
        stem in OPERATORS
        and not scripts.digits
        and not scripts.marks
        and not latex_names.knows(reader, scripts.name(stem))
    ):
        return stem == "log" or scripts.subscript is None
    if stem in ("max", "min", "sum", "prod") and not latex_names.knows(reader, scripts.name(stem)):
        return True
    if bracket is None:
        following = cursor.peek(1) if cursor.peek().is_mark("^") else Token("end", "", 0, 0)
        has_bracket = following.kind != "end" and cursor.peek(2).kind == "bracket"
        is_choice = (
            stem == "C" and scripts.subscript is not None and (scripts.power or following.kind != "end")
        )
        is_raised = has_bracket and not latex_names.knows(reader, scripts.name(stem))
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
    return stem in INDICATORS and any(token.is_mark(*latex_conditions.RELATIONS, r"\in") for token in tokens)


def read_call(reader: "Reader", cursor: Cursor, head: Token, stem: str, scripts: "Scripts") -> Scalar | None:
    """The value of a function that starts here, or None if the name is no function."""
    if not is_function(reader, cursor, stem, scripts):
        return None
    bracket, name = arguments_next(cursor), scripts.name(stem)
    if (
        latex_names.knows(reader, name)
        and not head.is_upright
        and not _is_applied(reader, head, name, bracket)
    ):
        return None
    if stem in INDICATORS and is_indicator(stem, condition := scripts.subscript or bracket):
        cursor.at += condition is bracket
        assert condition
        return latex_conditions.read_indicator(reader, condition)
    order = scripts.power or (cursor.peek(1) if cursor.peek().is_mark("^") else None)
    if order and [token.text for token in order.children] == ["("]:
        raise ParseError(f"a derivative of {stem[:40]} is not read")
    power = None if scripts.power is None else reader.inside(scripts.power)
    if power is None and cursor.accept("^"):
        power, bracket = reader.exponent(cursor), arguments_next(cursor)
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
    if (value := latex_sums.read_over_sample(reader, cursor, head, stem, scripts.subscript)) is None:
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
    reader: "Reader", cursor: Cursor, head: Token, stem: str, scripts: "Scripts", bracket: Token | None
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
            return latex_sums.read_plain_binder(reader, stem, parts, bracket)
        if any(token.is_mark("=") for token in bracket.children):
            raise ParseError(f"give the arguments of {stem[:40]} in order, without their names")
        arguments = [reader.read(part, bracket.end - 1) for part in parts]
    if found := reader.definitions.function(scripts.name(stem)):
        if len(arguments) != len(found.parameters):
            raise ParseError(f"{scripts.name(stem)} is defined with {len(found.parameters)} arguments")
        return latex_names.expand(reader, found, dict(zip(found.parameters, arguments, strict=True)))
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
    if any(to_sympy(argument).has(IfLess) for argument in arguments):
        raise ParseError("a named density is not read as the argument of a special function")
    if sum(arithmetic.part_count(to_sympy(argument)) for argument in arguments) > MAX_ARGUMENT_PARTS:
        raise LimitError(
            f"the arguments of {head.text[:40]} have more than {MAX_ARGUMENT_PARTS} parts once written out"
        )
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


def name_distribution_function(cursor: Cursor) -> None:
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


def normal_quantile(reader: "Reader", head: Token, scripts: "Scripts") -> Scalar:
    """z_q, from the same tail throughout a formula. Few authors would let z_{0.975} be negative."""
    assert scripts.subscript
    level = to_sympy(reader.inside(scripts.subscript))
    is_high = (2 * level - 1).is_positive or level.as_coeff_Add()[0] == 1
    options = [f"z with a subscript as the {tail} quantile" for tail in ("upper", "lower")]
    is_upper = not reader.choose(head, options, key="z")
    reader.choices.is_unusual |= bool(is_upper and is_high)
    size = FUNCTIONS["erfinv"](arithmetic.from_sympy(2 * level - 1 if is_high else 1 - 2 * level))
    return sympy.sqrt(2) * to_sympy(size) * (-1 if is_upper == bool(is_high) else 1)


def is_quantile(reader: "Reader", stem: str, scripts: "Scripts") -> bool:
    is_level = any(mark in scripts.below for mark in ("/", "0.", "alpha"))
    return stem == "z" and is_level and not latex_names.knows(reader, scripts.name(stem))


def read_voigt(reader: "Reader", cursor: Cursor) -> Scalar | None:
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
