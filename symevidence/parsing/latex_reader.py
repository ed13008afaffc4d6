"""One expression, read from its tokens: sums, products, powers and brackets.

What readers could take in two ways, such as `a/bc`, is a `Doubt`. The reader takes the option that it was
told to, or else the most usual, and lists the doubts that it met, so that its caller can try the others.
"""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise

import sympy

from symevidence import limits
from symevidence.errors import LimitError, ParseError
from symevidence.parsing import (
    arithmetic,
    latex_calls,
    latex_conditions,
    latex_idioms,
    latex_integrals,
    latex_names,
    latex_sums,
)
from symevidence.parsing.arithmetic import Scalar, numeral
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_definitions import Definitions, Expansion, quotient
from symevidence.parsing.latex_tokens import Cursor, Token, grouped, is_plain, refusal, spelled, split_at
from symevidence.parsing.scope import Key, key_of
from symevidence.parsing.source import BUILD_ERRORS, Located, locate, too_deep
from symevidence.special import IfLess

_ENCLOSING = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_FACTOR_STARTS = (r"\frac", r"\binom", r"\sqrt", r"\infty", r"\int", r"\sum", r"\prod", "|", "_")
COMMANDS = (*_FACTOR_STARTS, "^")
_NOT_OPERANDS = (r"\over", r"\choose", r"\in", r"\to", r"\wedge", r"\vee")


@dataclass(frozen=True)
class Doubt:
    """`options` say how the text may be read. `advice` says how to write it; a convention has none."""

    options: tuple[str, ...]
    advice: str
    position: int


@dataclass
class Choices:
    taken: Mapping[Hashable, int]
    met: dict[Hashable, Doubt] = field(default_factory=dict)
    settled: set[Hashable] = field(default_factory=set)  # those whose usual option the text itself confirms
    guesses: list[str] = field(default_factory=list)  # what the text leaves out, and how it was supplied
    factors: list[sympy.Expr] = field(default_factory=list)  # those that were read, outside any case
    expansions: dict[Hashable, Expansion] = field(default_factory=dict)  # of definitions, by their use

    is_unusual: bool = False  # whether few authors would mean what was taken

    def in_words(self) -> tuple[str, ...]:
        doubts = ((key, doubt) for key, doubt in self.met.items() if key not in self.settled)
        return tuple(
            doubt.options[min(self.taken.get(key, 0), len(doubt.options) - 1)] for key, doubt in doubts
        )


@dataclass(frozen=True)
class Reader:
    text: str
    definitions: Definitions
    choices: Choices
    bound: Mapping[Key, Scalar] = field(
        default_factory=dict
    )  # arguments, and variables of integrals and sums
    sample_index: str = ""  # the letter that runs over the sample here
    depth: int = 0

    @property
    def is_plain(self) -> bool:
        return is_plain(self.text)

    def binding(self, values: Mapping[Key, Scalar]) -> "Reader":
        return replace(self, bound={**self.bound, **values})

    def variable(self, name: str) -> sympy.Symbol:
        """The variable of an integral or a sum, kept apart from any symbol of the same name."""
        is_taken = name in self.definitions.scope or key_of(name) in self.bound
        return sympy.Dummy(name) if is_taken else sympy.Symbol(name)

    def source(self, first: Token, last: Token) -> str:
        return self.text[first.start : last.end]

    def choose(self, token: Token, options: Sequence[str], advice: str = "", key: Hashable = None) -> int:
        """The option to take. Doubts with one `key` are settled alike."""
        if len(options) == 1:
            return 0
        key = key or (self.text, token.start, options[0])
        self.choices.met.setdefault(key, Doubt(tuple(options), advice, token.start))
        return min(self.choices.taken.get(key, 0), len(options) - 1)

    def refuse_doubts(self) -> None:
        """Where only one reading is used, the text must have only one."""
        for doubt in self.choices.met.values():
            if doubt.advice:
                raise Located(ParseError(doubt.advice), doubt.position).within(self.text)

    def inside(self, token: Token) -> Scalar:
        return self.read(token.children, token.end - 1)

    def read(self, tokens: Sequence[Token], end: int) -> Scalar:
        if self.depth > 2 * limits.MAX_NESTING:
            raise too_deep(tokens[0].start if tokens else end)
        deeper = replace(self, depth=self.depth + 1)
        for infix in (r"\over", r"\choose", r"\wedge", r"\vee"):
            if len(parts := split_at(tokens, lambda token: token.is_mark(infix))) == 2:  # noqa: B023
                if infix in (r"\wedge", r"\vee") and any(map(has_several_terms, parts)):
                    raise refusal(f"it is unclear how far {infix} reaches: add brackets", tokens[0])
                a, b = (deeper.read(part, end) for part in parts)
                with located(tokens[0]):
                    name = {r"\choose": "binomial", r"\wedge": "min", r"\vee": "max"}.get(infix)
                    return FUNCTIONS[name](a, b) if name else self._over(a, b)
        cursor = Cursor(tokens, end)
        value = deeper._sum(cursor)
        if cursor:
            raise self._unexpected(cursor.peek())
        return value

    def _noted(self, factor: Scalar) -> Scalar:
        if isinstance(factor, sympy.Expr) and not factor.is_Symbol and not self.sample_index:
            self.choices.factors.append(factor)
        return factor

    def _over(self, above: Scalar, below: Scalar) -> Scalar:
        return arithmetic.multiply([above, self._noted(arithmetic.reciprocal(below))])

    def _unexpected(self, token: Token) -> Exception:
        if token.is_mark(","):
            return refusal("a comma belongs between the arguments of a function", token)
        if token.text[:1] == "\\" and token.text[1:].isalpha() and not token.is_mark(*_NOT_OPERANDS):
            return refusal(f"unknown command {token.text[:40]}", token)
        return refusal(f"unexpected {self.source(token, token)[:30]!r}", token)

    def _sum(self, cursor: Cursor) -> Scalar:
        first, terms = cursor.peek(), [self._signed(cursor)]
        while cursor.peek().is_mark("+", "-"):
            terms.append(self._signed(cursor))
        with located(first):
            total = arithmetic.add(terms)
            if isinstance(total, sympy.Expr) and arithmetic.part_count(total) > limits.MAX_FORMULA_PARTS:
                raise LimitError(f"written out, the formula has more than {limits.MAX_FORMULA_PARTS:,} parts")
        return total

    def _signed(self, cursor: Cursor) -> Scalar:
        sign = self._sign(cursor)
        value = self.product(cursor)
        return value if sign > 0 else arithmetic.negate(value)

    def _sign(self, cursor: Cursor) -> int:
        sign = 1
        while token := cursor.accept("+", "-"):
            if self.text.startswith("--", token.start):
                raise refusal("-- could be a dash or two minus signs: write one sign, or add brackets", token)
            sign = -sign if token.text == "-" else sign
        return sign

    def product(self, cursor: Cursor) -> Scalar:
        first, factors = cursor.peek(), [value for value, _, _ in self.run(cursor)]
        while operator := cursor.accept("*", "/"):
            while operator.text == "*" and cursor.accept("*"):  # a sign repeated across a line break
                pass
            factors.append(self._sign(cursor))
            run = self.run(cursor)
            values = [value for value, _, _ in run]
            count = 0
            if operator.text == "/":
                count = self.reach(run, "/", r"a/bc is ambiguous: write a/(bc), or use \frac")
            with located(operator):
                factors += [*(self._over(1, value) for value in values[:count]), *values[count:]]
        with located(first):
            return arithmetic.multiply(factors)

    def reach(self, run: Sequence[tuple[Scalar, Token, Token]], head: str, advice: str) -> int:
        """How many of the factors that follow a slash or a function belong to it."""
        small = ("number", "letter", "name", "bracket")
        apart = (
            index
            for index, (value, first, _) in enumerate(run)
            if index and (first.kind not in small or first.is_upright or isinstance(value, sympy.exp))
            if not first.is_mark(r"\sqrt")
        )
        counts = list(dict.fromkeys([next(apart, len(run)), 1, *range(len(run), 0, -1)]))
        whole = self.source(run[0][1], run[-1][2])
        options = [f"`{head} {whole}` as `{head} ({self.source(run[0][1], run[n - 1][2])})`" for n in counts]
        options = [
            option + " and a further factor" * (n < len(run))
            for option, n in zip(options, counts, strict=True)
        ]
        return counts[self.choose(run[0][1], options, advice)]

    def run(self, cursor: Cursor, until_function: bool = False) -> list[tuple[Scalar, Token, Token]]:
        """Factors that stand side by side, each with its first and last token."""
        run: list[tuple[Scalar, Token, Token]] = []
        while not run or (
            self.starts_factor(cursor) and not (until_function and latex_names.is_operator(cursor))
        ):
            first = cursor.peek()
            value = self.factor(cursor)
            last = cursor.tokens[cursor.at - 1]
            if run and run[-1][1] is run[-1][2]:
                before = run[-1][1]
                if first is last and first.kind == "number" and before.kind in ("number", "letter", "name"):
                    cause = r"a number follows directly: write \cdot for a product, or braces for a subscript"
                    raise refusal(cause, first)
                if (
                    before.kind == "number"
                    and first.is_mark(r"\frac")
                    and self._is_mixed(before, first, last)
                ):
                    value, first = arithmetic.add([run.pop()[0], value]), before
            run.append((value, first, last))
        return run

    def _is_mixed(self, whole: Token, fraction: Token, last: Token) -> bool:
        if any(character.isalpha() for character in self.text[fraction.end : last.end]):
            return False
        options = [f"`{self.source(whole, last)}` as a {kind}" for kind in ("product", "mixed number")]
        return bool(self.choose(fraction, options, r"this could be a mixed number: write + or \cdot"))

    def starts_factor(self, cursor: Cursor) -> bool:
        token = cursor.peek()
        return token.kind not in ("end", "keyword") and (
            token.kind != "mark" or token.is_mark(*_FACTOR_STARTS)
        )

    def factor(self, cursor: Cursor) -> Scalar:
        if self.depth > 2 * limits.MAX_NESTING:
            raise too_deep(cursor.peek().start)
        with located(cursor.peek()):
            value, has_power = self._primary(cursor), False
            while True:
                if cursor.peek().is_mark("!") and not cursor.peek(1).is_mark("!"):
                    cursor.take()
                    value = FUNCTIONS["factorial"](value)
                elif cursor.peek().is_mark("^") and not has_power:
                    cursor.take()
                    script = cursor.peek()
                    value, has_power = self.raised(value, script, self.exponent(cursor)), True
                elif cursor.peek().is_mark("_") and self.source(cursor.peek(1), cursor.peek(1)) in (
                    "+",
                    "{+}",
                ):
                    cursor.at += 2
                    value = FUNCTIONS["max"](value, 0)
                elif (
                    cursor.peek().is_mark("_") and cursor.peek(-1).text == "(" and cursor.peek(2).text != "F"
                ):
                    cursor.take()
                    value = _rising_factorial(value, self.inside(cursor.argument()))
                else:
                    return self._noted(value)

    def raised(self, base: Scalar, script: Token, exponent: Scalar) -> Scalar:
        """a^{(n)} or a^{[n]} is a power, or else a rising factorial."""
        may_rise = script.kind == "group" and [token.text for token in script.children] in (["("], ["["])
        may_rise = may_rise and not re.search(r"\(-|/|frac", spelled([script]))
        options = ["a^{(n)} as a power", "a^{(n)} as a rising factorial"]
        if may_rise and arithmetic.constant(base) is None and self.choose(script, options, key="rising"):
            return _rising_factorial(base, exponent)
        return arithmetic.power(base, exponent)

    def exponent(self, cursor: Cursor) -> Scalar:
        sign, token = self._sign(cursor), cursor.peek()
        deeper = replace(self, depth=self.depth + 1)
        if self.is_plain and token.kind != "group":
            value = deeper.factor(cursor) if token.kind != "letter" else latex_names.read_name(deeper, cursor)
        elif token.kind == "number" and len(token.text) > 1:
            options = [f"`^{token.text}` as `^{{{digits}}}`" for digits in (token.text, token.text[0])]
            is_one = self.choose(token, options, "only one digit belongs to this ^: put the number in braces")
            value = self.inside(cursor.argument() if is_one else grouped([cursor.take()]))
        else:
            value = self.inside(cursor.argument())
        return value if sign > 0 else arithmetic.negate(value)

    def _primary(self, cursor: Cursor) -> Scalar:
        if (value := latex_calls.read_prescripted(self, cursor)) is not None:
            return value
        if (value := latex_idioms.read_idiom(self, cursor)) is not None:
            return value
        token = cursor.peek()
        if token.kind == "group" and latex_names.unwrap_name(cursor):
            token = cursor.peek()
        is_raised = len(token.children) > 1 and cursor.peek(1).is_mark("^", "!")
        if len(cursor.tokens) > 1 and self.drops_braces(cursor, is_raised):
            return self._primary(cursor)
        if token.kind in ("letter", "name"):
            return latex_names.read_name(replace(self, depth=self.depth + 1), cursor)
        cursor.take()
        if token.kind == "number":
            return self._number(token, cursor)
        if token.kind == "phrase":
            return self.definitions.phrases[token.text]
        if token.kind == "cases":
            noted = len(self.choices.factors)
            value = latex_conditions.read_cases(self, token)
            del self.choices.factors[noted:]
            return value
        if token.kind == "bracket" and token.text + token.closer in ("(]", "[)"):
            raise refusal(
                f"{token.closer} has no opening bracket to match", replace(token, start=token.end - 1)
            )
        if token.kind in ("group", "bracket"):
            if not token.children and token.kind == "group" and self.starts_factor(cursor):
                return 1
            value = self.inside(token)
            return FUNCTIONS[_ENCLOSING[token.text]](value) if token.text in _ENCLOSING else value
        return self._command(token, cursor)

    def drops_braces(self, cursor: Cursor, binds_factors: bool) -> bool:
        """Perhaps drop the braces that come next. TeX does not print them, but a typist may mean brackets.

        They matter around a sum, and around a product too if what stands beside them `binds_factors`.
        """
        group = cursor.peek()
        if group.kind != "group" or any(token.is_mark(*_NOT_OPERANDS) for token in group.children):
            return False
        options = [
            "braces as brackets, although TeX does not print them",
            "braces as TeX prints them: as nothing",
        ]
        if not (
            (binds_factors or has_several_terms(group.children)) and self.choose(group, options, key="braces")
        ):
            return False
        cursor.split_next(*Cursor(group.children, 0).tokens)
        return True

    def _number(self, token: Token, cursor: Cursor) -> Scalar:
        """With any power of ten, and the decimal marks that could be something else: 2e-1, 1·5, 1{,}961."""
        signed = cursor.peek(1).is_mark("+", "-")
        power = cursor.peek(1 + signed)
        is_joined = all(map(cursor.touches, range(2 + signed)))
        if cursor.peek().text in ("e", "E") and power.kind == "number" and power.text.isdigit() and is_joined:
            written = self.source(token, power)
            options = [f"`{written}` as a power of ten", f"`{written}` with Euler's e"]
            advice = r"this e is ambiguous: write 5 \times 10^{-7}, or put a space before e"
            may_be_eulers = signed and cursor.peek().text == "e" and not (self.is_plain and "." in token.text)
            if not (may_be_eulers and self.choose(token, options, "" if self.is_plain else advice)):
                cursor.at += 2 + signed
                return numeral(written.replace("−", "-"))
        dot, digits = cursor.peek(), cursor.peek(1)
        is_raised_point = self.source(dot, dot) in ("·", r"\cdot") and cursor.touches() and cursor.touches(1)
        if is_raised_point and token.text.isdigit() and digits.text.isdigit():
            options = [f"`{self.source(token, digits)}` as a {kind}" for kind in ("product", "decimal")]
            if self.choose(token, options):
                cursor.at += 2
                return numeral(f"{token.text}.{digits.text}")
        whole, comma, decimals = self.source(token, token).partition("{,}")
        if comma and token.text == whole + decimals:
            options = [f"`{whole},{decimals}` as {kind}" for kind in ("thousands", "a decimal")]
            return numeral(f"{whole}.{decimals}" if self.choose(token, options) else token.text)
        return numeral(token.text)

    def _command(self, token: Token, cursor: Cursor) -> Scalar:
        match token.text if token.kind == "mark" else "":
            case r"\infty":
                return sympy.oo
            case r"\frac":
                return self._over(self.inside(cursor.argument()), self.inside(cursor.argument()))
            case r"\binom":
                total, below = self.inside(cursor.argument()), cursor.argument()
                parts = [self.read(p, below.end) for p in split_at(below.children, lambda t: t.is_mark(","))]
                if len(parts) == 1:
                    return FUNCTIONS["binomial"](total, *parts)
                factorials = [FUNCTIONS["factorial"](part) for part in (total, *parts)]
                return quotient(factorials[0], arithmetic.multiply(factorials[1:]))
            case r"\sqrt":
                is_indexed = cursor.peek().text == "[" and cursor.peek(1).kind != "end"
                index = self.inside(cursor.take()) if is_indexed else 2
                radicand = replace(self, depth=self.depth + 1)._radicand(token, cursor)
                options = ["an odd root as that of a positive number", "an odd root as signed"]
                if type(index) is int and index % 2 and self.choose(token, options, key="odd root"):
                    size = arithmetic.power(FUNCTIONS["abs"](radicand), arithmetic.reciprocal(index))
                    return IfLess(
                        arithmetic.to_sympy(radicand),
                        sympy.S.Zero,
                        -arithmetic.to_sympy(size),
                        arithmetic.to_sympy(size),
                    )
                return arithmetic.power(
                    radicand, arithmetic.HALF if index == 2 else arithmetic.reciprocal(index)
                )
            case "|":
                return FUNCTIONS["abs"](self.read(_between_bars(token, cursor), cursor.peek().start))
            case r"\int":
                return latex_integrals.read_integral(replace(self, depth=self.depth + 1), token, cursor)
            case r"\sum" | r"\prod":
                return latex_sums.read_series(replace(self, depth=self.depth + 1), token, cursor)
        raise self._unexpected(token)

    def _radicand(self, sign: Token, cursor: Cursor) -> Scalar:
        """TeX takes one digit or letter, where a typist may mean all of 23, or all of 2π after a bare √."""
        first = cursor.peek()
        if self.source(sign, sign) == "√" and first.kind in ("number", "letter", "name"):
            start, run = cursor.at, self.run(cursor, until_function=True)
            count = self.reach(run, "√", "it is unclear how far √ reaches: add brackets")
            cursor.at = cursor.tokens.index(run[count - 1][2], start) + 1
            return arithmetic.multiply([value for value, _, _ in run[:count]])
        if first.kind == "number" and len(first.text) > 1:
            raise refusal(r"only one digit belongs to this \sqrt: put the number in braces", first)
        return self.inside(cursor.argument())


def has_several_terms(tokens: Sequence[Token]) -> bool:
    return any(b.is_mark("+", "-") and not a.is_mark("^", "_", "*", "/") for a, b in pairwise(tokens))


def _rising_factorial(first: Scalar, count: Scalar) -> Scalar:
    return quotient(FUNCTIONS["gamma"](arithmetic.add([first, count])), FUNCTIONS["gamma"](first))


@contextmanager
def located(token: Token) -> Iterator[None]:
    """Place a refusal at the innermost token that it came from."""
    try:
        yield
    except BUILD_ERRORS as error:
        raise locate(error, token.start) from None


def _between_bars(opening: Token, cursor: Cursor) -> list[Token]:
    """A bar opens where an operand is due, and closes otherwise."""
    inner: list[Token] = []
    level, is_due = 1, True
    while cursor:
        token = cursor.take()
        if token.is_mark("|"):
            level += 1 if is_due else -1
            if not level:
                return inner
        else:
            is_due = token.is_mark("+", "-", "*", "/")
        inner.append(token)
    raise refusal("a bracket is not closed: | is missing", opening)
