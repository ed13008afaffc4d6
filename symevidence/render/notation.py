"""How a derivation shows what is defined by a property, and what it says of the less common functions."""

from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import Any

import sympy
from sympy.core.symbol import Str

from symevidence import special
from symevidence.special.samples import OverSample, SampleSum

ASSOCIATIVE = (sympy.Add, sympy.Mul, sympy.Min, sympy.Max)
_GLOSSARY = {
    sympy.besselk: (r"K_{\nu}", "is the modified Bessel function of the second kind"),
    sympy.besseli: (r"I_{\nu}", "is the modified Bessel function of the first kind"),
    sympy.polygamma: (r"\psi", "is the digamma function"),
}
_RELATIONS = {">": (">", r"\leq"), ">=": (r"\geq", "<")}


class Shown(sympy.Expr):
    """Shown(template, *fields): a node that holds exactly what is printed of it. Field 1 is its variable."""

    is_commutative = True

    @property
    def bound_symbols(self) -> tuple[sympy.Basic, ...]:
        return self.args[2:3]

    def _latex(self, printer: Any) -> str:
        return str(self.args[0].name.format(*map(printer._print, self.args[1:])))


class RangeSet(Shown):
    """The set that an integral or sum runs over. It always gets a name."""


class Solution(sympy.Expr):
    """Solution(expr, x, lo, hi): the zero of expr. It always gets a name, and its equation is stated."""

    is_commutative = True

    @property
    def bound_symbols(self) -> tuple[sympy.Basic, ...]:
        return self.args[1:2]


class SampleProduct(OverSample):
    text_name, latex_name = "prod", r"\prod"


def antilogarithm(term: sympy.Expr) -> sympy.Expr | None:
    """u^c for c log(u)."""
    logs = [part for part in sympy.Mul.make_args(term) if isinstance(part, sympy.log | sympy.loggamma)]
    if len(logs) != 1:
        return None
    base = logs[0].args[0] if isinstance(logs[0], sympy.log) else sympy.gamma(logs[0].args[0], evaluate=False)
    return base ** (term / logs[0])


def with_products(expr: sympy.Basic) -> sympy.Basic:
    """exp(c sum(log(u))) as prod(u)^c, for printing only."""
    if not expr.has(SampleSum):
        return expr
    expr = rebuilt(expr, tuple(map(with_products, expr.args)))
    products, rest = [], []
    for term in sympy.Add.make_args(expr.args[0]) if isinstance(expr, sympy.exp) else ():
        power, total = term.as_independent(SampleSum, as_Add=False)
        if isinstance(total, SampleSum) and (factor := antilogarithm(total.term)) is not None:
            if factor.is_Pow and factor.exp.could_extract_minus_sign():
                power, factor = -power, 1 / factor
            product = SampleProduct(factor)
            products.append(product if power == 1 else sympy.Pow(product, power, evaluate=False))
        else:
            rest.append(term)
    if not products:
        return expr
    return sympy.Mul(*products, *[sympy.exp(sympy.Add(*rest), evaluate=False)] * bool(rest), evaluate=False)


def without_held(expr: sympy.Basic) -> sympy.Basic:
    """The formula with its held constants written out, for printing only."""
    if isinstance(expr, special.Held):
        return without_held(expr.value)
    return rebuilt(expr, tuple(map(without_held, expr.args))) if expr.has(special.Held) else expr


def rebuilt(expr: sympy.Basic, arguments: tuple[sympy.Basic, ...]) -> sympy.Basic:
    """The node with other arguments, left as it was written."""
    if arguments == expr.args:
        return expr
    is_lazy = isinstance(expr, (*ASSOCIATIVE, sympy.Pow, sympy.Function, sympy.Rel))
    return expr.func(*arguments, evaluate=False) if is_lazy else expr.func(*arguments)


def replaced(expr: sympy.Basic, changes: Mapping[sympy.Basic, sympy.Basic]) -> sympy.Basic:
    """`xreplace`, but leaving the rest of the formula as it was written."""
    if expr in changes:
        return changes[expr]
    return rebuilt(expr, tuple(replaced(argument, changes) for argument in expr.args))


def for_display(expr: sympy.Basic, taken: set[str]) -> sympy.Basic:
    """Dummies become symbols whose names are not `taken`, and binders lose what only the evaluator needs."""
    if isinstance(expr, sympy.Dummy):
        names = chain([expr.name], (f"{expr.name.split('_')[0]}_{index}" for index in count(1)))
        return sympy.Symbol(next(name for name in names if name not in taken))
    if isinstance(expr, special.Held):
        return for_display(expr.value, taken)
    expr = _unbound(expr) if isinstance(expr, special.Binder) else expr
    return rebuilt(expr, tuple(for_display(argument, taken) for argument in expr.args))


def _unbound(node: special.Binder) -> sympy.Basic:
    if type(node) is special.Root:
        return Solution(*node.args)
    if isinstance(node, special.LevelSet):
        return _level_set(Shown, node, inside=True)
    if isinstance(node, special.SetMass):
        level_set, inside, density = node.args[:3]
        x, body = level_set.args[1], r"\left({0}\right)" if density.is_Add else "{0}"
        template = r"\sum_{{{1} \in {2}}} " + body if x.is_integer else r"\int_{{{2}}} " + body + r" \, d{1}"
        return Shown(Str(template), density, x, _level_set(RangeSet, level_set, bool(inside)))
    if isinstance(node, special.Peak) and len(node.args[0]) == 1:
        ((function, lo, hi),), x = node.args
        operator = r"\arg\max" if isinstance(node, special.ArgMax) else r"\sup"
        template = operator + r"_{{{2} < {1} < {3}}} \left[{0}\right]"
        return Shown(Str(template), function, x, lo, hi)
    return node


def _level_set(kind: type[Shown], node: special.LevelSet, inside: bool) -> Shown:
    function, x, lo, hi, level = node.args[:5]
    relation = _RELATIONS[node.relation][not inside]
    if (lo, hi) == (-sympy.oo, sympy.oo):
        members = "{1}"
    elif x.is_integer:
        members = r"{1} \geq {2}" if hi is sympy.oo else r"{1} = {2}, \ldots, {3}"
    else:
        members = r"{1} \in ({2}, {3})"
    return kind(
        Str(r"\left\{{" + members + " : {0} " + relation + r" {4}\right\}}"), function, x, lo, hi, level
    )


def glossary(formulas: Iterable[sympy.Basic]) -> tuple[tuple[str, str], ...]:
    """The notation in `formulas` that needs a word, each as LaTeX and the rest of its sentence."""
    kinds = (type(node) for f in formulas for node in sympy.preorder_traversal(for_display(f, set())))
    entries = (kind.meaning if issubclass(kind, special.Special) else _GLOSSARY.get(kind) for kind in kinds)
    return tuple(sorted(set(filter(None, entries))))
