"""A printed text as clauses: the formula, and each definition or condition around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from symevidence.errors import ParseError
from symevidence.parsing.latex_conditions import RELATIONS
from symevidence.parsing.latex_definitions import Definitions
from symevidence.parsing.latex_ellipses import without_ellipses
from symevidence.parsing.latex_equations import written_name
from symevidence.parsing.latex_notation import OPERATORS
from symevidence.parsing.latex_reader import COMMANDS
from symevidence.parsing.latex_tokens import (
    IMPLIES,
    Cursor,
    Token,
    descendants,
    refusal,
    source,
    spelled,
    split_at,
    tokenize,
)
from symevidence.parsing.source import Located

_BEFORE_A_NAME = ("-", "*", "/", "_", "log", "ln")
_UNREAD_WORDS = re.compile(r"(?<![A-Za-z_^])(?<![_^]\{)(?:not|notin|nor|neither|unless|except|even|odd)\b")
_ARITHMETIC_WORDS = re.compile(r"(?<![\\\w^])(?:plus|minus|twice|(?:multiplied|divided) by)\b")
_RESTRICTING_WORDS = re.compile(
    r"(?<![\\A-Za-z_^])(?<![_^]\{)(?:(?:non-?)?(?:positive|negative|zero)|(?:large|small|great|big)(?:e?r)?|less|fewer"
    r"|integers?|natural|whole|least|most|between|above|below|exceeds?|equals?|only|asymptotic(?:ally)?|roughly"
    r"|approx(?:imate(?:ly)?)?|proportional|up to)\b"
)
_DESCRIBING = ("is", "are", "being", "denote", "denotes")
_CONDITIONAL = ("if", "when", "whenever", "provided", "given", "assuming", "such that")
_STANDARD_NORMAL = re.compile(r"Z≈N(?:cal|ormal)?\(0,1\)")
LINKS = ("=", "≈", "∝", "<", "<=", ">", ">=")


def clauses_of(text: str, definitions: Definitions, phrases: Iterable[str]) -> list[list[Token]]:
    tokens = without_ellipses(_ungrouped(tokenize(text, phrases)), definitions.scope)
    if word := _UNREAD_WORDS.search(text):
        advice = f"a condition with `{word[0]}` is not read: write it as an inequality"
        raise Located(ParseError(advice), word.start())
    if word := _ARITHMETIC_WORDS.search(text):
        raise Located(ParseError(f"`{word[0]}` is not read: write it in symbols"), word.start())
    for token in tokens:
        if (token.kind, token.text) == ("keyword", "or"):
            raise refusal("`or` is read only in cases: give each alternative as a claim of its own", token)
    first = next((at for at, token in enumerate(tokens) if token.is_mark(*LINKS)), 0)
    if sum(token.is_mark("|") for token in tokens[:first]) == 1:  # the commas of `theta | x, y ~` end nothing
        tokens[:first] = (token for token in tokens[:first] if not token.is_mark(","))
    clauses = _with_cases(text, _with_sets(_clauses(text, tokens)))
    _refuse_strays(text, clauses)
    for at in reversed(range(1, len(clauses) - 1)):  # a, b > 0 is said of both
        after = clauses[at + 1]
        sign = next((k for k, token in enumerate(after) if token.is_mark("<", "<=", ">", ">=", r"\in")), 0)
        pair = clauses[at], after[:sign]
        is_listed = text[clauses[at][-1].end : after[0].start].strip("\\ ") == ","
        if is_listed and all((found := written_name(text, part)) and not found[1] for part in pair):
            clauses[at] = [*clauses[at], *after[sign:]]
    keywords = [token for token in tokens if token.kind == "keyword"]
    runs = split_at(tokens, lambda token: token.kind == "keyword" or token.is_mark(",", ";", "."))
    prose = [run for run in runs if any(token.kind == "word" for token in run) and not _has_relation(run)]
    prose = [run for run in prose if not (clauses and set(run) & set(clauses[0]))]
    others = (
        clause
        for clause in clauses[1:]
        if _has_relation(clause) or not any(clause[0] in run for run in prose)
    )
    kept = (clause for clause in (*others, *prose) if not _is_remark(text, clause, clauses, keywords))
    return [*clauses[:1], *kept]


def is_consequence(text: str, clause: Sequence[Token]) -> bool:
    """Whether the clause follows ⇒ or ⇔, and so is claimed and not assumed."""
    return bool(re.search(rf"(?:{IMPLIES})(?:\s|\\q?quad|\\[,;])*$", text[: clause[0].start]))


def restricting_words(text: str) -> list[str]:
    """Prose is not read, so a word such as "positive" or "large" in it may hide a condition."""
    return _RESTRICTING_WORDS.findall(text)


def _is_remark(
    text: str, clause: Sequence[Token], clauses: Sequence[Sequence[Token]], keywords: Sequence[Token]
) -> bool:
    """Whether a clause only describes a name: `n` and `the size` in "where n is the size"."""
    if _has_relation(clause):
        return bool(_STANDARD_NORMAL.fullmatch(spelled(clause)))
    before = [word for word in keywords if word.end <= clause[0].start]
    after = [word for word in keywords if word.start >= clause[-1].end and word.text != "and"]
    opener = before[-1].text if before else ""
    if opener in ("for all", r"\forall", "under"):
        return spelled(clause) == "H_1" if opener == "under" else len(clause) < 4
    if opener in _DESCRIBING and not (
        _is_prose(text, clause) or any(token.kind == "word" for token in clause)
    ):
        return False  # k is n
    if any(token.is_mark("+", "*", "/", r"\frac", r"\sqrt", r"\to") for token in descendants(clause)):
        before = before[-1:] if after and after[0].text in _DESCRIBING else []  # a formula describes nothing
        if not before:
            return False
    verbs = [word for word in (*before, *after[:1]) if word.text in _DESCRIBING]
    if not verbs or any(word.text in _CONDITIONAL for word in before[-2:]):
        return False
    subject = [
        other for other in clauses[1:] if other[-1].end <= verbs[-1].start and not _has_relation(other)
    ]
    is_defined_next = any(other[0].start >= verbs[-1].end and _has_relation(other) for other in clauses[1:])
    return bool(subject) or is_defined_next


def _is_prose(text: str, clause: Sequence[Token]) -> bool:
    has_word = any(token.is_upright and token.text not in OPERATORS for token in clause)
    return has_word or bool(re.search(r"[a-z]{3}", re.sub(r"\\[A-Za-z]+", "", source(text, clause))))


def _ungrouped(tokens: Sequence[Token]) -> list[Token]:
    """Without braces around a whole statement or a word, as in {\\displaystyle a = b}."""
    level: list[Token] = []
    for token in tokens:
        is_free = token.kind == "group" and not (level and level[-1].is_mark("_", "^"))
        inner = _ungrouped(token.children) if is_free else []
        level += inner if any(t.kind == "keyword" or t.is_mark(*LINKS) for t in inner) else [token]
    return level


def _clauses(text: str, tokens: Sequence[Token]) -> list[list[Token]]:
    """The formula, and each definition or condition after it."""
    clauses: list[list[Token]] = []
    for part in split_at(tokens, lambda token: token.kind == "keyword" or token.is_mark(",", ";", ".")):
        pieces = [piece for piece in split_at(part, lambda t: t.kind in ("gap", "row")) if Cursor(piece, 0)]
        for index, piece in enumerate(Cursor(piece, 0).tokens for piece in pieces):
            is_aside = len(piece) == 1 and piece[0].text == "(" and (index > 0 or bool(clauses))
            if is_aside and re.fullmatch(r"\((?:[A-Z]\.?)?[1-9][\d.]*[a-z]?\)", source(text, piece)):
                continue  # the number of an equation
            if is_aside and any(token.is_mark(*RELATIONS, r"\in", r"\to") for token in piece[0].children):
                clauses += _clauses(text, piece[0].children)
            elif index == 0 or _starts_clause(text, clauses[-1], piece):
                clauses.append(piece)
            else:
                clauses[-1] += piece
    return clauses


def _has_relation(clause: Sequence[Token]) -> bool:
    return any(token.is_mark(*RELATIONS, *LINKS, r"\in") for token in clause)


def _with_cases(text: str, clauses: list[list[Token]]) -> list[list[Token]]:
    """`a if x > 0, and b otherwise` as a definition by cases."""
    if len(clauses) < 3 or not re.match(r"\W*(?:[a-z]+\W*)?(?:otherwise|else)", text[clauses[2][-1].end :]):
        return clauses
    main, condition, other = clauses[:3]
    at = max((index + 1 for index, token in enumerate(main) if token.is_mark(*LINKS)), default=0)
    end = other[-1].end
    tab, row, word = (Token(*pair, end, end) for pair in (("mark", "&"), ("row", ""), ("keyword", "else")))
    rows = (*main[at:], tab, *condition, row, *other, tab, word)
    return [[*main[:at], Token("cases", "cases", rows[0].start, end, rows)], *clauses[3:]]


def _with_sets(clauses: list[list[Token]]) -> list[list[Token]]:
    """k = 0, 1, ..., n gives the range of k, and not its value."""
    kept: list[list[Token]] = []
    is_list = False
    for clause, after in zip(clauses, [*clauses[1:], []], strict=False):
        last = clause[-1]
        if is_list and not _has_relation(clause):
            members = kept[-1][-1]
            comma = Token("mark", ",", members.end, members.end)
            kept[-1][-1] = replace(members, end=last.end, children=(*members.children, comma, *clause))
            continue
        is_continued = len(after) == 1 and (after[0].kind == "number" or after[0].is_mark("..."))
        is_number = len(clause) > 2 and clause[-2].is_mark("=") and last.text.isdigit()
        if is_list := bool(kept) and is_number and is_continued:
            members = Token("bracket", r"\{", last.start, last.end, (last,))
            clause = [*clause[:-2], replace(clause[-2], text=r"\in"), members]
        kept.append(clause)
    return kept


def _refuse_strays(text: str, clauses: Sequence[Sequence[Token]]) -> None:
    """What follows a comma or a full stop must not be part of the formula, as in 1,96 or a.b."""
    for clause, after in zip(clauses[1:], [*clauses[2:], ()], strict=False):
        before = text[: clause[0].start]
        is_digit = bool(re.search(r"\d,$", before)) and clause[0].kind == "number"
        if is_digit and not _has_relation(clause):
            raise refusal("a comma stands in a number: write 1.5 or 1000", clause[0])
        is_prose = _is_prose(text, clause) or any(token.is_mark(r"\to", r"\gg", r"\ll") for token in clause)
        is_listed = after and name_in(text, clause) is not None  # the a of a, b > 0
        is_arithmetic = any(token.kind == "number" or token.is_mark("+", "-", r"\frac") for token in clause)
        is_arithmetic = is_arithmetic and (written_name(text, clause) or ("", clause))[1] != []
        is_set_off = before.rstrip().endswith((",", ".", ";"))
        if not (_has_relation(clause) or is_prose or is_listed) and (is_set_off or is_arithmetic):
            raise refusal("this is neither part of the formula, nor a definition or a condition", clause[0])


def _starts_clause(text: str, before: Sequence[Token], piece: Sequence[Token]) -> bool:
    """Whether what follows a wide space or a line break stands by itself."""
    marks = (*RELATIONS, r"\in", r"\gg", r"\ll")
    at = next((index for index, token in enumerate(piece) if token.is_mark(*marks)), 0)
    if len(piece) > 2 and piece[1].is_mark(r"\to") and any(token.is_mark(r"\to") for token in before):
        return True
    if not at or before[-1].is_mark(*LINKS, "+", "-", "*", "/") or piece[0].is_mark("+", "-", "*", "/"):
        return False
    is_next_line = "\\\\" in text[before[-1].end : piece[0].start]
    return piece[at].text != "=" or not is_next_line or name_in(text, piece[:at]) is not None


def name_in(text: str, tokens: Sequence[Token]) -> str | None:
    """The name, if the tokens only name something, as BF_{10}, 2 ln B, 1/tau_n^2 and p(x | H_0) do."""
    tokens = Cursor(tokens, 0).tokens
    if len(tokens) == 3 and tokens[0].is_mark(r"\frac") and spelled(tokens[1:2]) == "1":
        tokens = tokens[2:]
    while len(tokens) > 1 and (tokens[0].kind == "number" or tokens[0].text in _BEFORE_A_NAME):
        tokens = tokens[1 + tokens[0].is_mark("_") :]
    if tokens and tokens[0].kind in ("bracket", "group") and all(token.is_mark("'") for token in tokens[1:]):
        name = name_in(text, tokens[0].children)
        return name and name + "_prime" * (len(tokens) > 1)
    if tokens and re.fullmatch(r"\\[A-Za-z]+", tokens[0].text) and tokens[0].text not in COMMANDS:
        tokens[0] = replace(tokens[0], kind="name", text=tokens[0].text[1:])  # the author's own macro
    name, rest = written_name(text, tokens) or ("", tokens)
    if rest and rest[0].is_mark("^"):
        rest = rest[2:]
    elif rest and rest[0].kind == "group" and any(token.is_mark("^") for token in tokens):
        rest = rest[1:]  # a superscript before the subscript
    if not (name and rest):
        return name or None
    is_call = len(rest) == 1 and rest[0].kind in ("bracket", "group")
    is_call = is_call and not any(token.is_mark("+", "*", "/", r"\frac") for token in rest[0].children)
    return f"{name}()" if is_call else None
