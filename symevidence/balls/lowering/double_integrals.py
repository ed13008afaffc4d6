"""An integrand in two variables, with what the cubature needs to bound it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import sympy
from sympy import Abs, Add, Expr, Mul, S, Symbol, exp, log, loggamma

from symevidence.balls import elementary
from symevidence.balls.cubature import domain, enclosures
from symevidence.balls.cubature.enclosures import Enclosure
from symevidence.balls.lowering.log_forms import LogForms, LogPhi, LogRising, Weighted, is_positive
from symevidence.balls.lowering.samples import Each, Groups, Loop, Rows, columns_of
from symevidence.balls.lowering.table import Fn, calls
from symevidence.balls.numbers import Function
from symevidence.special import Special
from symevidence.special.samples import Element, SampleSum, elements_of
from symevidence.special.variables import depends, free_symbols, stock_symbol, with_value

Limits = tuple[Symbol, Expr, Expr]

_GROUPS = stock_symbol("groups", integer=True, positive=True)


def _method(name: str, on_numbers: Function) -> type[Special]:
    """A node that calls this method of an enclosure."""
    kind = type(name, (Special,), {})
    calls(kind, lambda x: getattr(x, name)() if isinstance(x, Enclosure) else on_numbers(x))
    return kind


_Square = _method("square", lambda x: x * x)
_Abs = _method("__abs__", elementary.absolute)
_Unfolded = _method("unfolded", elementary.absolute)
_LogGamma = _method("lgamma", enclosures.log_gamma)
_LogOnePlusSquare = _method("log_one_plus_square", lambda x: elementary.log(1 + x * x))
_LogSize = _method("log_size", enclosures.log_size)
_Expanded = _method("expanded", lambda x: x)
_Ball = _method("as_ball", lambda x: x)


class _Doubt(Special):
    """_Doubt(x): 0 where x is proved not to be negative, and otherwise 1."""


calls(_Doubt, domain.doubt)


class _Variable(NamedTuple):
    """A variable of integration, its distances from its limits, and those limits."""

    symbol: Symbol
    from_lo: Symbol
    to_hi: Symbol
    lo: Expr
    hi: Expr

    @staticmethod
    def standing_for(limits: Limits, index: int) -> "_Variable":
        x, lo, hi = limits
        sign = {"positive": True} if x.is_positive or lo.is_nonnegative else {"real": True}
        from_lo, to_hi = (stock_symbol(name, index, positive=True) for name in ("from_lo", "to_hi"))
        return _Variable(stock_symbol("variable", index, **sign), from_lo, to_hi, lo, hi)

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return self[:3]


def _line(expr: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """a and b, if expr is a + b x."""
    a, varying = expr.as_independent(x, as_Add=True)
    slopes = [term / x for term in Add.make_args(varying)]
    return None if not varying or any(depends(slope, x) for slope in slopes) else (a, Add(*slopes))


def _with_gaps(expr: Expr, variables: list[_Variable]) -> Expr:
    """With a sum such as 1 - p written by the distance from a limit, so that it does not cancel there."""
    if not expr.args or not any(depends(expr, variable.symbol) for variable in variables):
        return expr
    for index, variable in enumerate(variables) if expr.is_Add else ():
        if line := _line(expr, variable.symbol):
            a, b = line
            for end, gap in ((variable.hi, -variable.to_hi), (variable.lo, variable.from_lo)):
                if not end.has(S.Infinity, S.NegativeInfinity) and end != 0:
                    at_end = _with_gaps(sympy.expand_mul(a + b * end), variables[index + 1 :])
                    if at_end == 0 or (at_end.is_positive and (b * gap).is_positive):
                        return at_end + _with_gaps(b, variables) * gap
    fixed = [x for x in Add.make_args(expr) if not any(depends(x, variable.symbol) for variable in variables)]
    if fixed:
        return Add(*fixed, _with_gaps(Add(*(x for x in expr.args if x not in fixed)), variables))
    return expr.func(*(_with_gaps(part, variables) for part in expr.args))


def is_ordered(limits: Limits, outer: Limits | None = None) -> bool:
    """Whether the lower limit is plainly not above the upper, all along the range of `outer`."""
    _, lo, hi = limits
    if lo.is_infinite or hi.is_infinite:
        return lo is not S.Infinity and hi is not S.NegativeInfinity
    if outer is None:
        return bool((hi - lo).is_nonnegative)
    x = _Variable.standing_for(outer, 0)
    return bool(_with_gaps(with_value(hi - lo, outer[0], x.symbol), [x]).is_nonnegative)


def _restricted_arguments(expr: Expr, forms: LogForms) -> Iterator[Expr]:
    """Those that must not be negative: of roots, logarithms and gamma functions."""
    for node in sympy.preorder_traversal(expr):
        if isinstance(node, log | loggamma | sympy.gamma) or (node.is_Pow and not node.exp.is_Integer):
            argument = node.args[0]
            if isinstance(1 - argument, exp):  # rounding would take 1 - exp(u) below zero
                argument = -(1 - argument).exp
            if forms.varies(argument) and not (is_positive(argument) or argument.is_nonnegative):
                yield argument


def _with_squares(expr: Expr, variables: list[Symbol]) -> Expr:
    """A quadratic with its squares completed, as its terms would cancel on a box that is unbounded."""
    for x in (x for x in variables if expr.is_Add and expr.is_polynomial(x) and sympy.degree(expr, x) == 2):
        a, b, c = sympy.Poly(expr, x).all_coeffs()
        if b != 0 and not a.has(*variables):
            others = [y for y in variables if y != x]
            return a * (x + b / (2 * a)) ** 2 + _with_squares(sympy.expand(c - b**2 / (4 * a)), others)
    return expr


def _square_plus_positive(expr: Expr) -> tuple[Expr, Expr] | None:
    """z and p, if expr is p (1 + z^2) with p positive, as in a Cauchy or Student density."""
    for square, p in (expr.args, expr.args[::-1]) if expr.is_Add and len(expr.args) == 2 else ():
        factors = Mul.make_args(square / p)
        halves = [x.base ** (x.exp / 2) for x in factors if x.is_Pow and x.exp.is_Integer and x.exp.is_even]
        others = Mul(*(x for x in factors if not (x.is_Pow and x.exp.is_Integer and x.exp.is_even)))
        if is_positive(p) and is_positive(others) and not is_positive(square):
            return Mul(*halves, sympy.sqrt(others)), p
    return None


class _Bounds:
    """Writes plain expressions for enclosures, and gathers the kinks of their absolute values."""

    def __init__(self, forms: LogForms, may_fold: list[Symbol], rows: Callable[..., Expr]) -> None:
        self.forms, self.rows = forms, rows
        self.kinks: dict[Symbol, list[Expr]] = {x: [] for x in may_fold}

    def _absolute(self, argument: Expr) -> type[Special]:
        for x, kinks in self.kinks.items():
            if (line := _line(argument, x)) and not any(map(self.forms.varies, line)):
                kinks.append(-line[0] / line[1])
                return _Unfolded
        return _Abs

    def __call__(self, expr: Expr) -> Expr:
        if not expr.args or isinstance(expr, Element) or not (self.forms.varies(expr) or elements_of(expr)):
            return expr
        if isinstance(expr, SampleSum):
            # Rising factorials cancel against exact power sums, which groups would spoil.
            rows = Rows if expr.has(LogRising) else self.rows
            return Loop(_Expanded(self(expr.term)), rows(*columns_of(expr)))
        if isinstance(expr, log) and (found := _square_plus_positive(expr.args[0])):
            return _LogOnePlusSquare(self(found[0])) + self(self.forms.log_of(found[1]))
        if expr.is_Mul and (weights := [x for x in expr.args if elements_of(x) and not self.forms.varies(x)]):
            rest = Mul(*(x for x in expr.args if x not in weights))
            if rest.has(log, LogPhi):
                return Weighted(self(Mul(*weights)), self(rest))
        parts = [self(part) for part in expr.args]
        if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) > 1:
            return _Square(parts[0]) ** (expr.exp // 2) * parts[0] ** (expr.exp % 2)
        if isinstance(expr, Abs | loggamma):
            return (_LogGamma if isinstance(expr, loggamma) else self._absolute(expr.args[0]))(*parts)
        if isinstance(expr, exp | log):
            return expr.func(*parts, evaluate=False)
        is_known = (
            expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, LogPhi | LogRising | Weighted)
        )
        return expr.func(*(parts if is_known else map(_Ball, parts)))


def _loop_cost(expr: Expr, variable: _Variable, in_loop: bool = False) -> int:
    """Roughly the work on each row of the sample that is done again when the variable changes."""
    if free_symbols(expr).isdisjoint(variable.symbols):
        return 0
    own = (5 if expr.is_Function else 1) if in_loop and elements_of(expr) else 0
    return own + sum(_loop_cost(part, variable, in_loop or isinstance(expr, SampleSum)) for part in expr.args)


def _kink_lists(kinks: list[Expr]) -> tuple[Expr | tuple[Expr], ...]:
    return tuple(
        Each(x, Rows(*columns_of(SampleSum(x)))) if elements_of(x) else (x,) for x in dict.fromkeys(kinks)
    )


@lru_cache(maxsize=64)
def kernel(
    body: Expr,
    inner_limits: Limits,
    outer_limits: Limits,
    may_swap: bool = True,
    may_vanish: bool = True,
    is_stated: bool = False,
) -> tuple[Any, ...]:
    """The fields of a `Kernel`. If it `may_vanish`, a Taylor model near a zero bounds it only from above.

    If it `is_stated` by a user, it has yet to be proved to have a value throughout.
    """
    index = int(outer_limits[0].name > inner_limits[0].name)
    outer = _Variable.standing_for(outer_limits, index)
    y, lo, hi = (with_value(part, outer_limits[0], outer.symbol) for part in inner_limits)
    inner = _Variable.standing_for((y, lo, hi), 1 - index)
    body = with_value(with_value(body, y, inner.symbol), outer_limits[0], outer.symbol)
    names = outer_limits[0].name, y.name
    forms = LogForms(*outer.symbols, *inner.symbols)
    gapped = _with_gaps(forms.in_gammas(body), [inner, outer])
    log_part, signed = forms.split(gapped)
    log_part = forms.with_rising(log_part)
    value = Mul(exp(forms.quick(log_part), evaluate=False), *(base**power for base, power in signed))
    is_box = not any(map(forms.varies, (inner.lo, inner.hi)))
    # A limit that is no number may move in a search, which is quick only on the outer variable.
    demands = [(not all(x.is_Number for x in (y.lo, y.hi)), _loop_cost(value, y)) for y in (outer, inner)]
    if is_box and may_swap and demands[0] < demands[1] and not demands[0][0]:
        outer, inner, names, index = inner, outer, names[::-1], 1 - index
    width = inner.hi - inner.lo if not (inner.hi.is_infinite or inner.lo.is_infinite) else S.Zero
    ends = [forms.plain(_with_gaps(end, [outer])) for end in (inner.lo, inner.hi, width)]

    def nested(inside: Expr, write: Callable[[Expr], Expr] = lambda end: end) -> Fn:
        return Fn(outer.symbols, (*map(write, ends), Fn(inner.symbols, inside)))

    def log_size(write: _Bounds) -> Fn:
        # A divisor must keep clear of zero, which `log` of its square proves.
        sizes = (
            k * _LogSize(write(base)) if k > 0 and may_vanish else k * log(_Square(write(base))) / 2
            for base, k in signed
        )
        return nested(Add(write(log_part), *sizes), write)

    def doubt(argument: Expr) -> Expr:
        write = _Bounds(forms, [], Rows)
        forms_of_it = argument, _with_squares(argument, [inner.symbol, outer.symbol])
        term = Mul(*(_Doubt(write(forms.plain(form))) for form in dict.fromkeys(forms_of_it)))
        return Loop(term, Rows(*columns_of(SampleSum(argument)))) if elements_of(argument) else term

    arguments = dict.fromkeys(_restricted_arguments(gapped, forms)) if is_stated else ()
    doubts = nested(Add(*map(doubt, arguments)), _Bounds(forms, [], Rows)) if arguments else None
    folded = [outer.symbol, inner.symbol][: 1 + is_box]
    exact = _Bounds(forms, folded, Rows)
    rough = _Bounds(forms, folded, lambda *columns: Groups(*columns, _GROUPS))
    functions = (
        nested(LogForms(*inner.symbols).multiplied_out(value)),
        log_size(exact),
        Fn((_GROUPS,), log_size(rough)),
    )
    kinks = tuple(_kink_lists(exact.kinks.get(x.symbol, [])) for x in (outer, inner))
    formula = sympy.Tuple(body) if is_box else sympy.Tuple(body, inner.symbol, inner.lo, inner.hi)
    inputs = tuple(sorted(free_symbols(formula) - forms.variables, key=sympy.default_sort_key))
    return formula, inputs, index if is_box else -1, (*functions, kinks, names, doubts), outer.lo, outer.hi
