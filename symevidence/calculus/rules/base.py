"""What a rule is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass

from sympy import Expr, oo

from symevidence.calculus.context import Context
from symevidence.calculus.kernels import Kernel


@dataclass(frozen=True)
class Task:
    """Integrate the kernel, without its constant, from a to b. These lie in (lo, hi), where it is defined.

    a and b may be bound variables, so a rule asks the context about lo and hi only.
    """

    context: Context
    kernel: Kernel
    lo: Expr
    hi: Expr
    a: Expr
    b: Expr
    integrate: Callable[[Expr, Expr, Expr, Expr], Expr]  # (expr, x, lo, hi), for rules that reduce to others

    @property
    def is_whole_line(self) -> bool:
        return (self.a, self.b) == (-oo, oo)


@dataclass(frozen=True)
class Closed:
    """The value. `family` names the distribution that has this kernel, with its arguments and its support."""

    name: str
    reason: str
    value: Expr
    family: tuple[str, tuple[Expr, ...], Expr, Expr] | None = None


Rule = Callable[[Task], Closed | None]


def mapped(end: Expr, origin: Expr, scale: Expr) -> Expr:
    """(end - origin)/scale for a positive scale, with infinite ends left alone."""
    return end if end in (oo, -oo) else (end - origin) / scale
