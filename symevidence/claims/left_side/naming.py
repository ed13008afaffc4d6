"""The terms in which a left side is understood, and what its letters stand for in a claim's problem."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from sympy import Dummy, Expr, Symbol

from symevidence.claims.claim import Claim
from symevidence.errors import InputError
from symevidence.parsing import parse_formula
from symevidence.parsing.scope import Scope, key_of
from symevidence.problem.problem import Problem
from symevidence.problem.stated import left_sides

QUANTITY = Dummy("quantity", positive=True)
# The marginal likelihood under each hypothesis, and the prior probability of the null.
NULL, ALTERNATIVE, PRIOR_NULL = (Dummy(name, positive=True) for name in ("m0", "m1", "prior_null"))
# At a value of the parameter: the likelihood, and the prior density under the alternative and the null.
LIKELIHOOD, PRIOR, PRIOR_UNDER_NULL = (Dummy(name, positive=True) for name in ("f", "pi1", "pi0"))

DENSITIES = ("prior_density", "posterior_density")
NAME = r"[A-Za-z][\w.'*]*(?:\^(?:[2*]|\(\w\)))?(?:_\w+)?"
PARAMETER = re.compile(r"(?:var)?theta|delta|mu|lambda|rho|psi|phi|sigma|tau|omega|eta|xi")
DATA = re.compile(r"[xyztkndfXYZTKNDS]|[Dd]ata")
RELATION = re.compile(r"(<=|>=|!=|<|>|=)")

_HYPOTHESIS = re.compile(r"[HMm](?:cal)?_?(?:(?P<null>0|null)|[1aA+-]|alt)(?::.*)?")
_ARGUMENT = re.compile(rf"(?:{NAME}|\.\.\.|(?P<fixed>{NAME})!?=[\w./-]+|[HM]_?[+-])?")


class NotUnderstood(Exception):
    """The name is not known to be the claim's quantity, nor to be tied to it."""


def require(condition: object) -> None:
    if not condition:
        raise NotUnderstood


def is_null(text: str) -> bool | None:
    """True for H_0, False for H_1, and None for what names no hypothesis."""
    return bool(found["null"]) if (found := _HYPOTHESIS.fullmatch(text)) else None


def event_and_given(arguments: str) -> tuple[str, list[str]]:
    """What stands before the bar, and each thing after it. The bars of an absolute value come in pairs."""
    separator = "|" if arguments.count("|") % 2 else ";"
    event, _, given = arguments.rpartition(separator) if separator in arguments else (arguments, "", "")
    return event, [part for part in re.split("[,;]", given) if part]


def reads_as(text: str, expr: Expr, symbols: Collection[Symbol]) -> bool:
    with suppress(InputError):
        return bool(parse_formula(text, symbols) == expr)
    return False


class Naming:
    """One subject of a chain, as it is worked out.

    `is_alone` if it is one name with nothing around it, `is_bare` if that says nothing of what it is, and
    `is_guess` if it takes the claim's word for which hypothesis or parameter comes first.
    """

    def __init__(self, claim: Claim, symbols: Sequence[Symbol], is_alone: bool) -> None:
        self.claim, self.quantity, self.scope = claim, claim.quantity or "", Scope(symbols)
        self.is_alone, self.is_bare, self.is_guess = is_alone, False, False

    @property
    def problem(self) -> Problem:
        """Only a claim about a quantity has one."""
        return self.claim.bound.problem

    def check_arguments(self, *arguments: str) -> None:
        """They must be names: B(2x), B(n = 10) and f(B_{01}) are not B."""
        for argument in re.split(r"[,;:|]", ",".join(arguments)):
            found = _ARGUMENT.fullmatch(argument)
            require(found and not (found["fixed"] and self.is_symbol(found["fixed"])))
            require(not re.match(r"[A-Z]?BF|B_?(?:01|10)", argument))

    def is_symbol(self, name: str) -> bool:
        """Of the problem, other than the variable of a density."""
        return name in self.scope and not occurs_in(name, self.claim.options.get("at"))

    def is_stated(self, name: str) -> bool:
        """Whether a statement of the prior has this name on its left."""
        return key_of(name) in map(key_of, left_sides([self.problem.original_prior]))

    def is_parameter(self, name: str) -> bool:
        is_usual = bool(PARAMETER.fullmatch(key_of(name).stem)) or name == "p"
        return self.is_stated(name) or (is_usual and not self.is_symbol(name))

    def is_sd(self, name: str) -> bool:
        """Whether the name's square may be the parameter, as sigma^2 is for a model of a variance."""
        stem = key_of(name).stem
        return (
            stem in ("sigma", "tau", "s") and not self.is_stated(stem) and self.problem.has_variance_parameter
        )

    def is_data(self, part: str) -> bool:
        name = re.split("[=,;^]", part)[0]
        if self.is_stated(name) or self.is_null_value(part) or occurs_in(name, self.claim.options.get("at")):
            return False
        is_given = name in self.scope and occurs_in(name, self.claim.model)
        return is_given or bool(DATA.fullmatch(key_of(name).stem))

    def is_null_value(self, part: str) -> bool:
        """theta_0, theta = 0, or the null's own number or symbol."""
        name, is_fixed, value = part.partition("=")
        if is_fixed:
            return not DATA.fullmatch(key_of(name).stem) and self.may_be_null(value)
        if name in self.scope or name[:1].isdigit():
            return self.may_be_null(name)
        return key_of(name).subscript == "0" and is_null(name) is None

    def may_be_null(self, value: str) -> bool:
        """False for a number, or a symbol of the problem, that the null does not hold."""
        ends = re.split(r"[<>=,;[\]]", self.claim.null or "")
        with suppress(InputError):
            expr = parse_formula(value, self.scope.declared)
            return any(reads_as(end, expr, self.scope.declared) for end in ends if end.strip())
        return bool(re.fullmatch(NAME, value))


def occurs_in(name: str, text: str | None) -> bool:
    return key_of(name) in map(key_of, re.findall(r"[\w./]+", text or ""))
