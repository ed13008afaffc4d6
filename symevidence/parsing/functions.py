"""The functions that a formula may call, by their names in plain text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, lgamma, log

import sympy

from symevidence import special
from symevidence.errors import ParseError, unknown_name
from symevidence.parsing import arithmetic
from symevidence.parsing.arithmetic import Scalar, from_sympy, held_if_constant, moderate, to_sympy
from symevidence.special.variables import depends, stock_symbol, with_value

_MAX_NATS = arithmetic.MAX_BITS * log(2)
_LARGEST_EASY_ARGUMENT = 30


@dataclass(frozen=True)
class Function:
    name: str
    build: Callable[..., Scalar]
    fewest: int = 1
    most: float = 1
    node: type[sympy.Function] | None = None  # with which a deep formula in symbols is left as written
    binds: bool = False  # a variable, whose conditions stay inside

    def __call__(self, *arguments: Scalar) -> Scalar:
        if not self.fewest <= len(arguments) <= self.most:
            wanted = f"{self.fewest}{' or more' if self.most == inf else ''}"
            wanted += f" or {self.most}" if self.fewest < self.most < inf else ""
            plural = "" if wanted == "1" else "s"
            raise ParseError(f"{self.name} takes {wanted} argument{plural}, not {len(arguments)}")
        is_deep = arithmetic.is_deep(arguments)
        if is_deep and self.node is not None and any(to_sympy(x).free_symbols for x in arguments):
            return self.node(*map(to_sympy, arguments), evaluate=False)
        result = arithmetic.keeping_domain(self.build(*arguments), () if self.binds else arguments)
        if not isinstance(result, sympy.Expr):
            return result
        is_long = self.node is not None and _has_long_number(result)
        return held_if_constant(result) if is_deep or is_long else result


def _has_long_number(call: sympy.Expr) -> bool:
    """sympy writes cos(atan(c)) with the root of 1 + c^2, and would try to factor that."""
    return any(arithmetic.bits(c) > arithmetic.MAX_RADICAND_BITS // 2 for c in call.atoms(sympy.Rational))


def _guarded(function: Callable[..., sympy.Expr]) -> Callable[..., Scalar]:
    def build(*arguments: Scalar) -> Scalar:
        for argument in arguments:
            moderate(argument)
        return from_sympy(function(*map(to_sympy, arguments)))

    return build


def _hard(function: Callable[..., sympy.Expr]) -> Callable[..., Scalar]:
    """A function on which mpmath can spend minutes, when sympy sorts the terms of a sum by value."""

    def build(*arguments: sympy.Expr) -> sympy.Expr:
        result = function(*arguments)
        is_easy = all(
            arithmetic.is_infinite(a) or (a.is_Rational and abs(a) <= _LARGEST_EASY_ARGUMENT)
            for a in arguments
        )
        return result if is_easy else held_if_constant(result)

    return _guarded(build)


def _of_record(kind: type[special.Special]) -> Function:
    build = (_guarded if kind in _QUICK else _hard)(kind)
    names = kind.signature.split(", ")

    def checked(*arguments: Scalar) -> Scalar:
        for name, argument in zip(names, arguments, strict=True):
            if arithmetic.is_infinite(argument) and kind not in _QUICK and name not in ("lo", "hi"):
                raise ParseError(f"{name} in {kind.__name__}({kind.signature}) must be finite")
        call = kind(*map(to_sympy, arguments), evaluate=False)
        for value, is_strict in kind.conditions(*call.args):
            size = value if value.is_Rational else arithmetic.constant(value) or None
            if size is not None and (size <= 0 if is_strict else size < 0):
                raise ParseError(kind.outside_domain())
        if arithmetic.is_deep(arguments) and call.free_symbols:
            return call
        return arithmetic.keeping_domain(build(*arguments), (), call)

    return Function(kind.__name__, checked, len(names), len(names))


def _digamma(value: Scalar) -> Scalar:
    """sympy would write out a harmonic sum of any length."""
    if moderate(value) is not None and type(value) is int and value <= 0:
        raise ParseError("this is not a real number")
    return held_if_constant(sympy.polygamma(0, to_sympy(value), evaluate=False))


def _within(function: Callable[..., sympy.Expr], bound: float) -> Callable[..., Scalar]:
    """An inverse function, which is real only on [-bound, bound]."""

    def build(argument: Scalar) -> Scalar:
        if abs(moderate(argument) or 0) > bound:
            raise ParseError(f"{function.__name__} is not real outside [-{bound}, {bound}]")
        return from_sympy(function(to_sympy(argument)))

    return build


def _bessel_i(order: sympy.Expr, x: sympy.Expr) -> sympy.Expr:
    """Elsewhere than at zero, sympy would look for a branch in the complex plane, at any cost."""
    return sympy.besseli(abs(order) if order.is_Integer else order, x, evaluate=x == 0)


def _absolute(value: Scalar) -> Scalar:
    """Roots and exponentials stay outside: sympy allows that they and the symbols are complex."""
    outside, inside = [], []
    for factor in sympy.Mul.make_args(to_sympy(value)):
        base, exponent = factor.as_base_exp()
        if exponent.is_integer is False:
            outside.append(factor)
        elif exponent.free_symbols and base.is_extended_real:
            outside.append(sympy.Abs(base) ** exponent)
        else:
            inside.append(factor)
    return from_sympy(sympy.Mul(*outside) * sympy.Abs(sympy.Mul(*inside)))


def _logarithm(value: Scalar, base: Scalar | None = None) -> Scalar:
    if type(value) is int and type(base) is int and value > 0 and base > 1:
        return from_sympy(sympy.log(value, base))  # whole for a power of the base
    if base is not None:
        return arithmetic.multiply([_logarithm(value), arithmetic.reciprocal(_logarithm(base))])
    expr = to_sympy(value)
    if (expr.is_Rational and expr <= 0) or (arithmetic.constant(value) or 0) < 0:
        raise ParseError("the logarithm needs a positive number")
    if expr.is_Rational and arithmetic.bits(expr) > arithmetic.MAX_RADICAND_BITS:
        return special.Held(sympy.log(expr, evaluate=False))  # sympy would see if it is a perfect power
    return from_sympy(sympy.log(expr))


def _like_gamma(function: Callable[..., sympy.Expr]) -> Callable[..., Scalar]:
    def build(value: Scalar) -> Scalar:
        size = abs(moderate(value) or 0)
        if arithmetic.is_rational(value) and value.denominator <= 2 and lgamma(size + 1) > _MAX_NATS:
            if value < 0 and value.denominator == 1:
                raise ParseError("this is not a real number")
            return special.Held(function(to_sympy(value), evaluate=False))
        result = function(to_sympy(value))
        if result is sympy.oo and value is not sympy.oo:
            raise ParseError("this is not a real number")
        return from_sympy(result)

    return build


def _binomial(n: Scalar, k: Scalar) -> Scalar:
    top, bottom = moderate(n), moderate(k)
    if top is None or bottom is None:
        return sympy.binomial(to_sympy(n), to_sympy(k), evaluate=bottom in (0, 1))
    if type(n) is int and type(k) is int and n < 0 <= k:
        return arithmetic.multiply([(-1) ** (k % 2), _binomial(k - n - 1, k)])
    if type(n) is int and type(k) is int and n >= 0:
        smaller = min(k, n - k)
        if smaller <= 0 or smaller * log(n) < _MAX_NATS:
            return from_sympy(sympy.binomial(n, min(k, n - k)) if smaller >= 0 else sympy.S.Zero)
        # The beta function stays unevaluated, however large its arguments.
        return 1 / ((n + 1) * sympy.beta(k + 1, n - k + 1))
    if not all(arithmetic.is_rational(x) and x.denominator <= 2 for x in (n, k)):
        return special.Held(sympy.binomial(to_sympy(n), to_sympy(k), evaluate=False))
    factorial = FUNCTIONS["gamma"]
    parts = (k, arithmetic.add([n, arithmetic.negate(k)]))
    if type(n) is not int and any(type(x) is int and x < 0 for x in parts):
        return 0
    below = [factorial(arithmetic.add([x, 1])) for x in parts]
    return arithmetic.multiply([factorial(arithmetic.add([n, 1])), *map(arithmetic.reciprocal, below)])


def _over_range(name: str, build: Callable[..., sympy.Expr]) -> Function:
    def checked(body: Scalar, variable: Scalar, lo: Scalar, hi: Scalar) -> Scalar:
        if not isinstance(variable, sympy.Symbol):
            raise ParseError(f"the second argument of {name} is its variable, as in {name}(x^2 - 2, x, 0, 2)")
        term, ends = to_sympy(body), (to_sympy(lo), to_sympy(hi))
        if any(depends(end, variable) for end in ends):
            # In an end the name means something else, and a value for that must not reach the term.
            own = stock_symbol(variable.name, arithmetic.part_count(term), **variable.assumptions0)
            return build(with_value(term, variable, own), own, *ends)
        return build(term, variable, *ends)

    return Function(name, checked, 4, 4, binds=True)


def _extreme(function: type[sympy.Min | sympy.Max]) -> Callable[..., Scalar]:
    def build(*arguments: Scalar) -> Scalar:
        if all(arithmetic.is_rational(a) or arithmetic.is_infinite(a) for a in arguments):
            return from_sympy(function(*map(to_sympy, arguments)))
        # sympy would compare every pair.
        return function(*map(to_sympy, arguments), evaluate=False)

    return build


_PLAIN = ("erf", "erfc", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asinh")
_INVERSES = ("asin", "acos", "atanh", "erfinv")
_QUICK = (special.Phi, special.NormalMass, special.Logistic)  # in mpmath, at any size

FUNCTIONS = {
    function.name.lower(): function
    for function in (
        Function("sqrt", arithmetic.square_root),
        Function("exp", arithmetic.exponential),
        Function("log", _logarithm, 1, 2),
        Function("log10", lambda value: _logarithm(value, 10)),
        Function("log2", lambda value: _logarithm(value, 2)),
        Function("abs", _absolute, node=sympy.Abs),
        Function("min", _extreme(sympy.Min), 2, inf),
        Function("max", _extreme(sympy.Max), 2, inf),
        Function("gamma", _like_gamma(sympy.gamma)),
        Function("loggamma", _like_gamma(sympy.loggamma)),
        Function("factorial", _like_gamma(sympy.factorial)),
        Function("beta", _guarded(sympy.beta), 2, 2),
        Function("binomial", _binomial, 2, 2),
        Function("besselk", _hard(sympy.besselk), 2, 2),
        Function("besseli", _hard(_bessel_i), 2, 2),
        Function("digamma", _digamma),
        Function("atan", _within(sympy.atan, inf), node=sympy.atan),
        Function("floor", _guarded(sympy.floor)),
        Function("ceiling", _guarded(sympy.ceiling)),
        *(Function(name, _guarded(getattr(sympy, name)), node=getattr(sympy, name)) for name in _PLAIN),
        *(Function(name, _within(getattr(sympy, name), 1), node=getattr(sympy, name)) for name in _INVERSES),
        *map(_of_record, special.Special.named.values()),
        _over_range("root", special.Root),
        _over_range("integral", lambda body, *span: held_if_constant(sympy.Integral(body, span))),
        _over_range("sum", lambda body, *span: held_if_constant(sympy.Sum(body, span))),
    )
}
_ALIASES = {"ln": "log", "b": "beta", "choose": "binomial", "ceil": "ceiling", "artanh": "atanh"}
_ALIASES |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "tanh")}
FUNCTIONS |= {alias: FUNCTIONS[name] for alias, name in _ALIASES.items()}


def find_function(name: str) -> Function:
    if name == "phi":
        raise ParseError("phi could be the normal density or its integral: write Phi for the integral")
    if name.lower() not in FUNCTIONS:
        raise ParseError(f"{unknown_name('function', name, FUNCTIONS)} (for a product, write {name}*(...))")
    return FUNCTIONS[name.lower()]


def as_if_typed(expr: sympy.Basic, values: Mapping[sympy.Symbol, Scalar]) -> Scalar:
    """With values for symbols. What sympy would stall on, such as gamma(10^6), is refused or held."""
    if expr in values:
        return values[expr]
    values = {symbol: values[symbol] for symbol in expr.free_symbols if symbol in values}
    if not values:
        return from_sympy(expr) if isinstance(expr, sympy.Expr) else expr
    parts = [as_if_typed(part, values) for part in expr.args]
    if expr.is_Add or expr.is_Mul:
        return (arithmetic.add if expr.is_Add else arithmetic.multiply)(parts)
    if expr.is_Pow:
        return arithmetic.power(*parts)
    function = FUNCTIONS.get(type(expr).__name__.lower())
    if function and function.fewest <= len(parts) <= function.most:
        return function(*parts)
    return expr.func(*map(to_sympy, parts))
