"""What a distribution must state."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Self, TypeVar, cast

from sympy import Expr, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import REAL, Family, Kind, read_family
from symevidence.calculus.sampling import Sampling
from symevidence.errors import InputError, UndefinedError
from symevidence.lazy import Register

PRIORS: Register[type["Prior"]] = Register("symevidence.distributions", "symevidence.priors")
UNIT_INTERVAL = Kind("from 0 to 1", ((">=", 0), ("<=", 1)))

_Reader = TypeVar("_Reader", bound=Callable[..., Any])
_READERS: list[Any] = []


def _is_ours(family: type) -> bool:
    return family.__module__.startswith("symevidence.")


def register(family: Any, known: Register[Any]) -> None:
    """Make a class known by its `name`. A user's own may be defined again, as in a notebook; ours may not."""
    taken = None if _is_ours(family) else known.get(family.name)
    if taken is not None and _is_ours(taken):
        raise InputError(f"the name {family.name!r} is that of a family in symevidence: choose another")
    known[family.name] = family
    for reader in _READERS if taken else ():
        reader.cache_clear()


def cached_reader(read: _Reader, maxsize: int = 256) -> _Reader:
    """`read`, remembering what it makes of each text until a family is defined again."""
    _READERS.append(cached := lru_cache(maxsize)(read))
    return cast(_Reader, cached)


@dataclass(frozen=True, repr=False)
class Prior(Family):
    """Anything that gives a variable a density. A subclass is known by its `name` once it is defined."""

    outcome: ClassVar[Kind] = REAL  # what an observation may be, whatever the arguments

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            register(cls, PRIORS)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        """The density of the variable `sampling.parameter`."""
        raise NotImplementedError

    def about(self, variable: Symbol, is_stated: bool = False) -> Self:
        """This prior, told the name of its variable: the model's, or the one that a statement gives it."""
        inner = {
            name: part.about(variable, is_stated)
            for name, part in self.arguments.items()
            if isinstance(part, Prior)
        }
        return self.substituted(**inner) if inner else self

    @property
    def original(self) -> "Prior":
        """If this is the posterior of several parameters, the prior that they had before any data."""
        return self

    @property
    def studies(self) -> tuple[Any, ...]:
        """The problems whose data took `original` to this prior."""
        return ()

    def with_formula(self, derive: Callable[[], Any]) -> Self:
        """This distribution as the posterior of a problem, whose density `derive` gives."""
        return self.substituted(_derive=derive)

    @property
    def formula(self) -> Any:
        """The density of a posterior, as a `Formula`."""
        if "_derive" not in self.__dict__:
            raise AttributeError("only what posterior() returns has a formula")
        return self.__dict__["_derive"]()

    def _repr_latex_(self) -> str | None:
        return self.formula._repr_latex_() if "_derive" in self.__dict__ else None

    def at_edge(self, context: Context) -> "Prior":
        """What it tends to, if a null has put an argument at the end of its range."""
        return self


@dataclass(frozen=True, repr=False)
class Distribution(Prior):
    """A family with one formula for its density, or for its probabilities if its `outcome` is whole."""

    # The arguments that shift or scale the variable, or its logarithm. That settles Jeffreys' prior for them.
    locations: ClassVar[tuple[str, ...]] = ()
    scales: ClassVar[tuple[str, ...]] = ()

    def density(self, x: Expr) -> Expr:
        raise NotImplementedError

    def support(self) -> tuple[Expr, Expr]:
        ends = {relation[0]: bound for relation, bound in self.outcome.bounds}
        return ends.get(">", -oo), ends.get("<", oo)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x, (lo, hi) = sampling.parameter, self.support()
        if self.outcome.whole and not x.is_integer:
            raise UndefinedError(f"{self.name} is a distribution of counts, and cannot serve for {x.name}")
        return Density.of(x, self.density(x), lo, hi)


def read_prior(given: Any) -> Prior:
    return read_family(given, Prior, PRIORS)


PRIOR = Kind("a prior", read=read_prior)
