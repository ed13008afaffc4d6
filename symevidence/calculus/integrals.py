"""Integration by rules, with a step recorded for each."""

from functools import partial

from sympy import Expr, Integral, Max, Min, S, Symbol, oo

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.kernels import kernel_of
from symevidence.calculus.rules import RULES, Closed, Task
from symevidence.special import IfLess


def recognise(context: Context, expr: Expr, x: Symbol, lo: Expr, hi: Expr, a: Expr, b: Expr) -> Closed:
    """The integral from a to b, both within (lo, hi), of expr without its constant factor."""
    kernel = kernel_of(expr, x)
    task = Task(context, kernel, lo, hi, a, b, partial(integrate, context))
    for rule in RULES:
        try:
            closed = rule(task)
        except Undecidable:
            continue
        if closed is not None:
            return closed
    reason = "No rule has a closed form, so the integral stays and is evaluated with a proved bound."
    return Closed("integral", reason, Integral(kernel.rest, (x, a, b)))


def integrate(
    context: Context, expr: Expr, x: Symbol, lo: Expr, hi: Expr, between: tuple[Expr, Expr] | None = None
) -> Expr:
    """The integral over (lo, hi), or over the part of it `between` two points."""
    a, b = between or (lo, hi)
    if a == b or expr == 0:
        return S.Zero
    kernel, closed = kernel_of(expr, x), recognise(context, expr, x, lo, hi, a, b)
    context.step(closed.name, closed.reason, Integral(kernel.rest, (x, a, b)), closed.value)
    return oo if closed.value is oo else kernel.constant * closed.value


def integrate_between(
    context: Context, expr: Expr, x: Symbol, lo: Expr, hi: Expr, a: Symbol, b: Symbol
) -> Expr:
    """The integral from a to b, variables that may reach or pass the ends, where a closed form may be 0/0."""
    kernel = kernel_of(expr, x)

    def form(start: Expr, stop: Expr) -> Expr:
        return recognise(context, expr, x, lo, hi, start, stop).value

    closed = recognise(context, expr, x, lo, hi, a, b)
    inner, reason = closed.value, f"Take any interval, such as a part of the set below. {closed.reason}"
    context.step(closed.name, reason, Integral(kernel.rest, (x, a, b)), inner)
    if isinstance(inner, Integral):
        clipped = Max(a, lo, evaluate=False), Min(b, hi, evaluate=False)
        return kernel.constant * Integral(kernel.rest, (x, *clipped))
    from_a, from_lo = IfLess(b, hi, inner, form(a, hi)), IfLess(b, hi, form(lo, b), form(lo, hi))
    return kernel.constant * IfLess(lo, a, from_a, from_lo)
