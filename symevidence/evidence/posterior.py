"""The posterior by name, where the kernel rules recognise it as one of the priors' families."""

from collections.abc import Callable

from sympy import Add, Expr

from symevidence.calculus.densities import Term
from symevidence.calculus.integrals import integrate, recognise
from symevidence.errors import UndefinedError
from symevidence.evidence.setting import Setting
from symevidence.priors import PRIORS, Prior


def named_posterior(setting: Setting, show: Callable[[Expr], Expr]) -> Prior:
    """`show` turns each argument into the user's terms."""
    context, x = setting.context, setting.theta

    def family(name: str, *arguments: Prior | Expr) -> Prior:
        return PRIORS[name].called(tuple(a if isinstance(a, Prior) else show(a) for a in arguments), {})

    def named(term: Term) -> Prior:
        found = recognise(context, term.expr, x, term.lo, term.hi, term.lo, term.hi).family
        if found is None or context.less(term.lo, found[2]) or context.less(found[3], term.hi):
            raise UndefinedError("this posterior is not a named distribution: ask for posterior_density")
        name, arguments, lo, hi = found
        whole = family(name, *arguments)
        return whole if term[1:] == (lo, hi) else family("truncated", whole, term.lo, term.hi)

    posterior = setting.posterior
    parts = [(integrate(context, t.expr, x, t.lo, t.hi), named(t)) for t in posterior.smooth_terms(context)]
    parts += [(weight, family("point", point)) for weight, point in posterior.atoms]
    weight, result = parts.pop()
    for other, prior in reversed(parts):
        result = family("mixture", 1 / (1 + weight / other), prior, result)
        weight = Add(weight, other)
    return result
