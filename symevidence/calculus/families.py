"""What models and priors share: named arguments, each with its range, read from text or from Python."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

from sympy import Expr, Symbol

from symevidence.errors import InputError, unknown_name
from symevidence.parsing.arithmetic import is_rational, to_sympy
from symevidence.parsing.plain import parse_scalar, parse_term
from symevidence.parsing.templates import Call


@dataclass(frozen=True, eq=False)
class Kind:
    """What an argument may be. A number must meet each of `bounds`: a relation and its right side."""

    description: str
    bounds: tuple[tuple[str, int], ...] = ()
    whole: bool = False
    may_be_infinite: bool = False
    read: Callable[[Any], Any] = parse_scalar

    @property
    def assumptions(self) -> dict[str, bool]:
        """What sympy may assume of a symbol of this kind."""
        known = {"real": True} | ({"integer": True} if self.whole else {})
        for relation, bound in self.bounds:
            if relation in (">", ">=") and bound >= 0:
                known["positive" if relation == ">" or bound else "nonnegative"] = True
        return known


def whole_from(least: int) -> Kind:
    return Kind(f"a whole number, at least {least}", ((">=", least),), whole=True)


def list_of(kind: Kind) -> Kind:
    def read(value: Any) -> tuple[Any, ...]:
        value = parse_term(value) if isinstance(value, str) else value
        if isinstance(value, Expr | Call) or not hasattr(value, "__iter__"):
            raise InputError("expected a list, such as [1, 2, 3]")
        return tuple(map(kind.read, value))

    return Kind(kind.description, kind.bounds, kind.whole, kind.may_be_infinite, read)


def _read_variable(value: object) -> Symbol:
    symbol = parse_scalar(value)
    if not isinstance(symbol, Symbol):
        raise InputError("expected a name, such as theta")
    return symbol


_PLAINLY_SMALL = 10**18  # a whole number below this needs no reading
_RATIONALS = (int, Fraction)
REAL = Kind("a real number")
END = Kind("a real number, inf or -inf", may_be_infinite=True)
POSITIVE = Kind("positive", ((">", 0),))
NOT_NEGATIVE = Kind("zero or more", ((">=", 0),))
PROBABILITY = Kind("between 0 and 1", ((">", 0), ("<", 1)))
COUNT, SIZE = whole_from(0), whole_from(1)
VARIABLE = Kind("a name", read=_read_variable)
EXPRESSION = Kind("an expression", read=lambda value: to_sympy(parse_scalar(value)))

# Given as a number, as text or from sympy; held as an int, a Fraction or a sympy expression.
Argument: TypeAlias = Any
# visit(value, kind, name, owner) gives what is to stand for one number or expression.
Visit = Callable[[Any, Kind, str, "Family | None"], Any]


def argument(kind: Kind, default: object = MISSING) -> Any:
    return field(default=default, metadata={"kind": kind})


def read_argument(kind: Kind, value: object, name: str) -> Any:
    if type(value) is int and kind.read is parse_scalar and abs(value) < _PLAINLY_SMALL:
        return value
    try:
        if isinstance(value, Call | tuple | Family) and kind.read is parse_scalar:
            raise InputError("expected a number or a symbol")
        return kind.read(value)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def visited(value: object, kind: Kind, name: str, owner: "Family | None", visit: Visit) -> Any:
    if value is None or type(value) is str or kind is VARIABLE:
        return value
    if type(value) in _RATIONALS:
        return visit(value, kind, name, owner)
    if isinstance(value, Family):
        return value.mapped(visit)
    if type(value) is tuple:
        return tuple([visited(part, kind, name, owner, visit) for part in value])
    return visit(value, kind, name, owner)


def own_symbols(value: object) -> frozenset[Symbol]:
    """The sympy symbols that a user put into an argument."""
    if isinstance(value, Family):
        return value.own_symbols
    if isinstance(value, tuple | list):
        return frozenset().union(*[own_symbols(part) for part in value if type(part) not in _RATIONALS])
    return frozenset(value.free_symbols if isinstance(value, Expr) else ())


def as_text(value: object) -> str:
    """An argument in the form in which it is read."""
    if type(value) is tuple:
        return f"[{', '.join(map(as_text, value))}]"
    if is_rational(value) or isinstance(value, Expr):
        from symevidence.render import expression_text

        return _decimal(value) or expression_text(value)
    return str(value)


def _decimal(value: Any) -> str | None:
    if is_rational(value) and value.denominator > 1 and not 10**20 % value.denominator and abs(value) < 1e20:
        digits = f"{abs(value.numerator) * 10**20 // value.denominator:021d}"
        return f"{'-' * (value < 0)}{digits[:-20]}.{digits[-20:].rstrip('0')}"
    return None


@dataclass(frozen=True, repr=False)
class Family:
    """A subclass is a frozen dataclass whose fields are made by `argument`.

    Its methods are called on a copy whose numbers are all sympy expressions. Ranges are checked then.
    """

    name: ClassVar[str]
    own_symbols: ClassVar[frozenset[Symbol]] = frozenset()  # as they were given, with their assumptions

    @classmethod
    @cache
    def _kinds(cls) -> dict[str, Kind]:
        return {entry.name: entry.metadata["kind"] for entry in fields(cls)}

    @classmethod
    @cache
    def _required(cls) -> tuple[str, ...]:
        return tuple(entry.name for entry in fields(cls) if entry.default is MISSING)

    def __post_init__(self) -> None:
        for name, kind in self._kinds().items():
            if (value := getattr(self, name)) is not None:
                if not is_rational(value):
                    self.__dict__["own_symbols"] = self.own_symbols | own_symbols(value)
                self.__dict__[name] = read_argument(kind, value, f"{name} in {self.name}")
            elif name in self._required():
                raise InputError(f"{self.name} needs a value for {name}")

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: value for name in self._kinds() if (value := getattr(self, name)) is not None}

    def kind(self, name: str) -> Kind:
        return self._kinds()[name]

    def replace(self, **changes: object) -> Self:
        return self.called((), self.arguments | changes)

    @classmethod
    def of(cls, *arguments: Argument) -> Self:
        """The family with these arguments, which are formulas, taken as they are."""
        family = object.__new__(cls)
        family.__dict__.update(zip(cls._kinds(), arguments, strict=False))
        return family

    def substituted(self, **values: object) -> Self:
        """A copy with these arguments taken as they are."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **values)
        return copy

    def mapped(self, visit: Visit) -> Self:
        kinds = self._kinds().items()
        return self.substituted(
            **{name: visited(getattr(self, name), kind, name, self, visit) for name, kind in kinds}
        )

    @classmethod
    def called(cls, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Self:
        """The family with these arguments, or an error that says what is wrong with them."""
        names = cls._kinds()
        if len(args) > len(names):
            raise InputError(f"{cls.name}({', '.join(names)}) was given {len(args)} arguments")
        given = dict(zip(names, args, strict=False))
        for name, value in kwargs.items():
            if name not in names:
                raise unknown_name(f"argument of {cls.name}", name, names)
            if name in given:
                raise InputError(f"{cls.name} was given {name} twice")
            given[name] = value
        if missing := [name for name in cls._required() if name not in given]:
            raise InputError(
                f"{cls.name}({', '.join(cls._required())}) needs a value for {' and '.join(missing)}"
            )
        return cls(**given)

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={as_text(value)}" for name, value in self.arguments.items())
        return f"{self.name}({arguments})" if arguments else self.name

    __repr__ = __str__


AnyFamily = TypeVar("AnyFamily", bound=Family)


def read_family(given: object, base: type[AnyFamily], known: Mapping[str, type[AnyFamily]]) -> AnyFamily:
    """A model or a prior, from its text, its parsed text, or itself."""
    what = base.__name__.lower()
    if isinstance(given, base):
        return given
    if isinstance(given, type) and issubclass(given, base):
        return given.called((), {})
    term = parse_term(given) if isinstance(given, str) else given
    if isinstance(term, Symbol):
        term = Call(term.name.lower(), (), {})
    if not isinstance(term, Call):
        raise InputError(
            f"expected a {what}, written as name(arguments), where the name is one of: {', '.join(known)}"
        )
    if term.name not in known:
        raise unknown_name(what, term.name, known)
    return known[term.name].called(term.args, term.kwargs)
