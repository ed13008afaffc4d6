"""Kernels made of powers and at most one exponential: the beta, gamma and Student families."""

from sympy import Expr, Mul, S, beta, exp, gamma, log, oo, sqrt

from symevidence.calculus.kernels import Line, by_degree, coefficients, parabola
from symevidence.calculus.rules.base import Closed, Task, mapped
from symevidence.calculus.tidy import tidy
from symevidence.special import BetaMass, GammaMass, Hh, StudentMass
from symevidence.special.variables import depends

_MAX_DEGREE = 4
DIVERGES = Closed("divergence", "The integral diverges at an end of its range.", oo)


def _keeps_sign(task: Task, line: Line, direction: int) -> bool:
    """Whether a line that rises (1) or falls (-1) is positive throughout the range."""
    ask = task.context
    if ask.sign(line.slope, direction) != direction:
        return False
    return ask.at_most(line.root, task.lo) if direction > 0 else ask.at_most(task.hi, line.root)


def power(task: Task) -> Closed | None:
    lines, ask = task.kernel.lines(), task.context
    if task.kernel.exponent != 0 or lines is None or len(lines) > 1:
        return None
    if not lines:
        is_finite = task.a is not -oo and task.b is not oo
        flat = ("uniform", (task.lo, task.hi), task.lo, task.hi)
        return (
            Closed("constant", "The integrand is constant.", task.b - task.a, flat) if is_finite else DIVERGES
        )
    (line,) = lines
    direction = ask.sign(line.slope)
    if not direction or not _keeps_sign(task, line, direction):
        return None
    order = tidy(line.power + 1)
    growth = ask.sign(order, -1 if task.hi is oo else 1)
    heights = [
        oo if end in (oo, -oo) else tidy(line.intercept + line.slope * end) for end in (task.a, task.b)
    ]
    fixed = (h for h in heights if h is not oo and not ask.variables_in(h))
    if (oo in heights and growth >= 0) or (growth <= 0 and not all(ask.less(0, h) for h in fixed)):
        return DIVERGES
    first, last = (S.Zero if h in (0, oo) else h**order / order if growth else log(h) for h in heights)
    family = None
    if line.intercept == 0 and direction > 0 and growth:
        family = ("pareto", (-order, task.lo), task.lo, oo) if growth < 0 else ("beta", (order, S.One), 0, 1)
    elif line.root == 1 and direction < 0 < growth:
        family = ("beta", (S.One, order), 0, 1)
    return Closed("power", "Integrate the power.", (last - first) / line.slope, family)


def beta_kernel(task: Task) -> Closed | None:
    lines, ask = task.kernel.lines(), task.context
    if task.kernel.exponent != 0 or lines is None or len(lines) != 2:
        return None
    rising, falling = lines if ask.less(0, lines[0].slope) else lines[::-1]
    if not (_keeps_sign(task, rising, 1) and _keeps_sign(task, falling, -1)):
        return None
    a, b = tidy(rising.power + 1), tidy(falling.power + 1)
    for shape, line, end in ((a, rising, task.a), (b, falling, task.b)):
        if not ask.less(0, shape):
            return DIVERGES if end == line.root else None
    width = tidy(falling.root - rising.root)
    heights = ((rising.slope * width, rising.power), (-falling.slope * width, falling.power))
    scale = Mul(*(height**power for height, power in heights if height != 1), width)
    share = BetaMass(a, b, *(tidy(mapped(end, rising.root, width)) for end in (task.a, task.b)))
    family = ("beta", (a, b), S.Zero, S.One) if (rising.root, width) == (0, 1) else None
    return Closed("beta", "The kernel is that of a beta density.", scale * beta(a, b) * share, family)


def monomials(task: Task) -> dict[Expr, Expr] | None:
    """The exponent as the sum of coefficient * x^degree, by degree. None if it is no such sum, or is 0."""
    found = None if task.kernel.exponent == 0 else by_degree(task.kernel.exponent, task.kernel.x)
    return found and {degree: tidy(coefficient) for degree, coefficient in found.items()}


def power_of_x(task: Task) -> Expr | None:
    """The power of x, where x is positive and is the only base."""
    x, powers = task.kernel.x, task.kernel.powers
    return powers.get(x, S.Zero) if set(powers) <= {x} and task.context.at_most(0, task.lo) else None


def gamma_kernel(task: Task) -> Closed | None:
    """x^power exp(-rate x^degree): gamma for degree 1, inverse gamma for -1."""
    ask = task.context
    if task.kernel.exponent == 0:
        return None
    line = coefficients(task.kernel.exponent, task.kernel.x, 1)
    if line and not task.kernel.powers:
        return _exponential(task, *map(tidy, line))
    terms = {S.One: tidy(line[1])} if line else monomials(task)
    if terms is None or len(terms) != 1 or (power := power_of_x(task)) is None:
        return None
    ((degree, coefficient),) = terms.items()
    rate, shape = tidy(-coefficient), tidy((power + 1) / degree)
    if not (direction := ask.sign(degree)):
        return None
    if not ask.less(0, rate):
        return DIVERGES if (task.a, task.b) == (0, oo) else None
    ends = [
        (oo if (end is oo) == (direction > 0) else S.Zero) if end in (0, oo) else rate * end**degree
        for end in (task.a, task.b)[::direction]
    ]
    if not ask.less(0, shape):
        return DIVERGES if ends[0] == 0 else None
    value = exp(line[0] if line else 0) * gamma(shape) * rate**-shape / (direction * degree)
    name = {1: "gamma", -1: "inverse_gamma"}.get(degree)
    kind = {1: "a", -1: "an inverse"}.get(degree, "a generalised")
    family = (name, (shape, rate), S.Zero, oo) if name else None
    return Closed(
        "gamma", f"The kernel is that of {kind} gamma density.", value * GammaMass(shape, *ends), family
    )


def growing_exponential(task: Task) -> Closed | None:
    """An exponential that grows as a power of x, at infinity or at 0, outruns any powers of polynomials."""
    x, terms = task.kernel.x, monomials(task)
    if not terms or not all(degree.is_Number for degree in terms):
        return None
    if not all(
        coefficients(base, x, _MAX_DEGREE) and not depends(p, x) for base, p in task.kernel.powers.items()
    ):
        return None
    leading = [max(terms)] * (task.b is oo and bool(max(terms) > 0)) + [min(terms)] * (
        task.a == 0 and bool(min(terms) < 0)
    )
    return DIVERGES if any(terms[degree].is_positive for degree in leading) else None


def noncentral_kernel(task: Task) -> Closed | None:
    """x^power exp(-a u^2 + b u), where u is a power of x."""
    terms = monomials(task) if (task.a, task.b) == (0, oo) else None
    found, power = terms and quadratic_in_a_power(terms), power_of_x(task)
    if not found or power is None:
        return None
    degree, a, b, offset = found
    nu = tidy((power + 1) / degree - 1)
    if not (task.context.less(0, a) and task.context.at_most(0, nu)):
        return None
    scale = (2 * a) ** (-(nu + 1) / 2) * exp(tidy(offset + b**2 / (4 * a))) / abs(degree)
    reason = "Complete the square in a power of the variable: this is the integral that defines H."
    return Closed("noncentral", reason, scale * Hh(nu, tidy(b / sqrt(2 * a))))


def quadratic_in_a_power(terms: dict[Expr, Expr]) -> tuple[Expr, Expr, Expr, Expr] | None:
    """d, a, b and c, if the monomials are -a x^(2 d) + b x^d + c."""
    degree = next((d for d in terms if d.is_Number and d != 0 and set(terms) - {0} == {d, 2 * d}), None)
    return None if degree is None else (degree, -terms[2 * degree], terms[degree], terms.get(S.Zero, S.Zero))


def _exponential(task: Task, offset: Expr, slope: Expr) -> Closed | None:
    direction = task.context.sign(slope, -1)
    if not direction:
        return None
    if direction * oo in (task.a, task.b):
        return DIVERGES
    first, last = (S.Zero if end in (oo, -oo) else exp(offset + slope * end) for end in (task.a, task.b))
    family = ("gamma", (S.One, -slope), S.Zero, oo) if direction < 0 and task.lo.is_nonnegative else None
    return Closed("exponential", "Integrate the exponential.", (last - first) / slope, family)


def student(task: Task) -> Closed | None:
    if task.kernel.exponent != 0 or len(task.kernel.powers) != 1:
        return None
    ((base, power),) = task.kernel.powers.items()
    found, nu, ask = parabola(base, task.kernel.x), tidy(-2 * power - 1), task.context
    if found is None or not (ask.less(0, found.curvature) and ask.less(0, found.top) and ask.less(0, nu)):
        return None
    scale = tidy(sqrt(found.top / (found.curvature * nu)))
    share = StudentMass(nu, *(tidy(mapped(end, found.centre, scale)) for end in (task.a, task.b)))
    area = found.top**power * scale * sqrt(nu) * (S.Pi if nu == 1 else beta(nu / 2, S.Half))
    family = ("student_t", (nu, found.centre, scale), -oo, oo)
    return Closed("student", "The kernel is that of a Student t density.", area * share, family)
