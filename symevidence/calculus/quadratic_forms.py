"""A Gaussian in many variables at once, as in a regression. One at a time, its formulas would swell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from sympy import Add, Expr, Mul, S, exp, pi

from symevidence.calculus.context import Context
from symevidence.calculus.kernels import multiplied_out
from symevidence.calculus.products import Product
from symevidence.calculus.regions import Piece
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.errors import UndefinedError
from symevidence.special.determinants import Determinant

# With fewer pairs of variables that interact, they are taken one at a time, as a textbook would.
_FEWEST_PAIRS = 3

Polynomial = dict[tuple[int, ...], Expr]  # by the positions of the variables in each monomial
Matrix = list[list[Expr]]


@dataclass(frozen=True)
class Gaussian:
    """outside * exp(-z' (scale A + other B) z), where z lists `variables`, then `kept`, then 1.

    A and B hold no variable. The two weights are positive, such as 1/sigma^2 and 1.
    """

    context: Context
    outside: Expr
    variables: list[Variable]
    kept: list[Expr]
    weights: tuple[Expr, Expr]
    matrices: tuple[Matrix, Matrix]

    @classmethod
    def of(cls, context: Context, piece: Piece) -> "Gaussian | None":
        """In the piece's variables that run over the whole line, if they are many and it is one in them."""
        parts = Product(context, piece.expr)
        locations = sorted(
            (x for x in variables_in(parts.exponent) if x.is_location), key=lambda x: x.dummy_index
        )
        outside = Mul(parts.constant, *(base**power for base, power in parts.powers.items()))
        held = variables_in(outside).union(*(variables_in(gap) for gap, _ in piece.conditions))
        variables = [x for x in locations if x in piece.blocks and x not in held]
        if len(variables) < _FEWEST_PAIRS:
            return None
        z = [*variables, *(x for x in locations if x not in variables)]
        forms = _by_weight(parts.exponent, z)
        weights = sorted((w for w, form in (forms or {}).items() if any(form)), key=lambda w: w == 1)
        if not forms or len(weights) > 2 or any(sign_of(context, weight) != 1 for weight in weights):
            return None
        pairs = {
            key for form in forms.values() for key in form if len({*key} & {*range(len(variables))}) == 2
        }
        if len(pairs) < _FEWEST_PAIRS:
            return None
        outside *= exp(Add(*(weight * form[()] for weight, form in forms.items() if weight not in weights)))
        first, second = (_matrix(context, forms.get(weight, {}), len(z)) for weight in (*weights, None)[:2])
        kept = [*z[len(variables) :], S.One]
        found = cls(context, outside, variables, kept, (weights[0], weights[-1]), (first, second))
        if found._is_definite():
            return found
        if len(weights) == 1:  # the exponent does not fall along some direction
            raise UndefinedError(
                f"the data and the prior do not determine {', '.join(x.name for x in variables)}, so there is"
                " no proper posterior and no one maximum: are the columns collinear?"
            )
        return None

    def _is_definite(self) -> bool:
        """By Sylvester's test for equal weights. A determinant that is never zero carries that to all."""
        first, second = self.matrices
        for size in range(1, len(self.variables) + 1):
            corner = [[first[j][k] + second[j][k] for k in range(size)] for j in range(size)]
            if not self.context.less(0, _determinant(corner, [[S.Zero] * size] * size, 0)):
                return False
        return sign_of(self.context, self._determinant) == 1

    def _minor(self, rows: Sequence[int], columns: Sequence[int]) -> Expr:
        """Of A + (other/scale) B, as a polynomial whose coefficients have names."""
        first, second = ([[matrix[j][k] for k in columns] for j in rows] for matrix in self.matrices)
        least, most = (sum(any(cell != 0 for cell in row) for row in matrix) for matrix in (first, second))
        terms = []
        for degree in range(len(rows) - least, most + 1):
            node = _determinant(first, second, degree)
            sign = self.context.sign(node) if rows == columns else None
            named = self.context.define("D", node, **{"positive" if sign == 1 else "real": True})
            terms += [named * (self.weights[1] / self.weights[0]) ** degree] * (sign != 0)
        return Add(*terms)

    @property
    def _determinant(self) -> Expr:
        own = range(len(self.variables))
        return self._minor(own, own)

    @property
    def top(self) -> Expr:
        """The greatest value over `variables`. Its exponent is the Schur complement."""
        own, count = list(range(len(self.variables))), len(self.variables)
        terms = (
            (1 if j == k else 2)
            * self._minor([*own, count + j], [*own, count + k])
            * self.kept[j]
            * self.kept[k]
            for j, k in combinations_with_replacement(range(len(self.kept)), 2)
        )
        return self.outside * exp(-self.weights[0] * Add(*terms) / self._determinant)

    @property
    def places(self) -> dict[Variable, Expr]:
        """Where that is, by Cramer's rule."""
        own = list(range(len(self.variables)))

        def place(j: int) -> Expr:
            terms = (
                z * self._minor(own, [*own[:j], len(own) + k, *own[j + 1 :]]) for k, z in enumerate(self.kept)
            )
            return -Add(*terms) / self._determinant

        return {x: place(j) for j, x in enumerate(self.variables)}

    @property
    def integral(self) -> Expr:
        half = S(len(self.variables)) / 2
        return self.top * pi**half * self.weights[0] ** -half * self._determinant**-S.Half


def _determinant(first: Matrix, second: Matrix, degree: int) -> Expr:
    return Determinant(tuple(map(tuple, first)), tuple(map(tuple, second)), degree)


def _matrix(context: Context, form: Polynomial, count: int) -> Matrix:
    """The symmetric matrix of minus a quadratic, with a last row for its lower terms."""
    matrix = [[S.Zero] * (count + 1) for _ in range(count + 1)]
    for positions, coefficient in form.items():
        j, k = (*positions, count, count)[:2]
        matrix[j][k] = matrix[k][j] = context.define("A", -coefficient / (1 if j == k else 2), real=True)
    return matrix


def _by_weight(exponent: Expr, z: list[Variable]) -> dict[Expr, Polynomial] | None:
    """The exponent as a sum of quadratics in z, each times a weight that holds the other variables."""
    forms: dict[Expr, Polynomial] = defaultdict(dict)
    for term in Add.make_args(exponent):
        factors = Mul.make_args(term)
        weight = Mul(*(part for part in factors if variables_in(part) and variables_in(part).isdisjoint(z)))
        if (form := _quadratic(term / weight, z)) is None:
            return None
        for positions, coefficient in form.items():
            forms[weight][positions] = forms[weight].get(positions, 0) + coefficient
    return forms


def _quadratic(expr: Expr, z: list[Variable]) -> Polynomial | None:
    def as_term(part: Expr) -> Polynomial | None:
        return {(z.index(part),): S.One} if part in z else None if variables_in(part) else {(): part}

    return multiplied_out(expr, as_term, lambda j, k: tuple(sorted(j + k)) if len(j + k) <= 2 else None)
