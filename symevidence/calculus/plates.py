"""The product of a density over a sample: in sufficient statistics where they exist, else as a loop."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations_with_replacement

from sympy import Add, Dummy, Expr, Mul, S, cancel, exp, gamma, log, loggamma

from symevidence.calculus.context import Context
from symevidence.calculus.products import Product
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.special.rewriting import AS_GAMMAS
from symevidence.special.samples import Element, SampleMax, SampleMin, SampleSum
from symevidence.special.variables import with_value


class Plate:
    """`elements` has a variable for the i-th number of each list, and `size` is their common length."""

    def __init__(self, context: Context, elements: Mapping[Variable, Element], size: Expr) -> None:
        self.context, self.elements, self.size = context, elements, size

    def varies(self, expr: Expr) -> bool:
        return not variables_in(expr).isdisjoint(self.elements)

    def is_data(self, expr: Expr) -> bool:
        return variables_in(expr) <= self.elements.keys()

    def _in_elements(self, expr: Expr) -> Expr:
        for x, element in self.elements.items():
            expr = with_value(expr, x, element)
        return expr

    def least(self, expr: Expr) -> Expr:
        """The least value over the sample, with the terms that are the same throughout taken outside."""
        varying = Add(*filter(self.varies, Add.make_args(expr)))
        if varying.could_extract_minus_sign():
            return expr - varying - SampleMax(self._in_elements(-varying))
        return expr - varying + SampleMin(self._in_elements(varying)) if varying else expr

    def product(self, density: Expr) -> Expr:
        parts = Product(self.context, density)
        factors, exponent = [], parts.exponent
        for base, power in (factor.as_base_exp() for factor in Mul.make_args(parts.constant)):
            factors.append(base ** (power * self.size))
        for base, power in parts.powers.items():
            if not self.varies(base):
                factors.append(base ** self.total(power))
            elif self.is_data(base) and self.varies(power) and self.is_data(power):
                self._require_possible(base, power)
                exponent += log(base**power, evaluate=False)  # 0^0 is 1, where 0 log 0 is nothing
            else:
                exponent += power * self._log(base)
        return Mul(*factors, *map(exp, Add.make_args(self._logistic_total(exponent))))

    def _logistic_total(self, exponent: Expr) -> Expr:
        """`total`, but with c x + m log(1 + e^x) kept as the multiples of log p and log(1 - p) that it is.

        The sample is a loop in any case, and the two terms would cancel where the classes are separated.
        """
        for term in Add.make_args(exponent):
            logs = [factor for factor in Mul.make_args(term) if isinstance(factor, log)]
            power = logs[0].args[0] - 1 if len(logs) == 1 else None
            if isinstance(power, exp) and self.varies(power) and not self.is_data(power):
                known = Add(*filter(self.is_data, Add.make_args(exponent)))
                x, m = power.args[0], term / logs[0]
                c = cancel((exponent - known - term) / x)
                if self.is_data(c * m) and self.varies(c):
                    both = (m + c) * logs[0] - c * log(1 + exp(-x))
                    return self.total(known) + self._raw_sum(both)
        return self.total(exponent)

    def _require_possible(self, base: Expr, power: Expr) -> None:
        """A factor of the data alone cancels in every ratio, even if it is zero."""
        if not (base.is_positive or (self.context.has_data and self.context.less(0, self.least(base)))):
            message = f"the data are impossible whatever the parameters: {self._shown(base**power)} is zero"
            self.context.require(SampleMin(self._in_elements(base**power)), ">", 0, message)

    def _log(self, base: Expr) -> Expr:
        """The logarithm of the size of a factor."""
        gammas = AS_GAMMAS[base.func](*base.args) if base.func in AS_GAMMAS else base
        pairs = [factor.as_base_exp() for factor in Mul.make_args(gammas)]
        if all(isinstance(part, gamma) for part, _ in pairs):
            return Add(*(power * loggamma(*part.args) for part, power in pairs))
        return log(base) if sign_of(self.context, base) == 1 else log(base**2, evaluate=False) / 2

    def total(self, expr: Expr) -> Expr:
        """The sum over the sample."""
        return Add(*(self._total_of_term(term) for term in Add.make_args(expr)))

    def _total_of_term(self, term: Expr) -> Expr:
        if not self.varies(term):
            return term * self.size
        factors = self._factors(term)
        outside = Mul(*(factor for factor in factors if not self.varies(factor)))
        varying = [factor for factor in factors if self.varies(factor)]
        for factor in varying:
            others = [other for other in varying if other is not factor]
            base, power = factor.as_base_exp()
            if factor.is_Add and all(map(self.is_data, others)):
                return outside * Add(*(self._total_of_term(Mul(*others, part)) for part in factor.args))
            line = self._line(base) if power == 2 else None
            if line is not None and (not self.is_data(base) or self._has_means(line, Mul(*others))):
                return outside * self._squares(line, Mul(*others))
        return outside * self._sum(Mul(*varying))

    def _factors(self, term: Expr) -> list[Expr]:
        """The factors of a term, with powers and exponentials split where that frees a parameter."""
        factors = []
        for factor in Mul.make_args(term):
            is_split = isinstance(factor, exp) or (factor.is_Pow and factor.base.is_Mul)
            if is_split and self.varies(factor):
                parts = Product(self.context, factor)
                factors += [parts.constant, *parts.factors]
            else:
                factors.append(factor)
        return factors

    def _line(self, expr: Expr) -> dict[Expr, Expr] | None:
        """The coefficient of each function of the data, 1 among them, if expr is linear in such."""
        line: dict[Expr, Expr] = defaultdict(int)
        for term in Add.make_args(expr):
            varying = [factor for factor in Mul.make_args(term) if self.varies(factor)]
            sums = [factor for factor in varying if not self.is_data(factor)]
            coefficient = term / Mul(*varying)
            if not sums:
                line[Mul(*varying)] += coefficient
            elif sums[0].is_Add and (inner := self._line(Add(*(term / sums[0] * t for t in sums[0].args)))):
                for regressor, part in inner.items():
                    line[regressor] += part
            else:
                return None
        return line

    def _has_means(self, line: Mapping[Expr, Expr], weight: Expr) -> bool:
        """Whether another hypothesis has named them, so that this one should be in the same statistics."""
        means = (self._raw_sum(weight * d) / self._raw_sum(weight) for d in line if d != 1)
        return self.is_data(weight) and all(mean in self.context.definitions.values() for mean in means)

    def _squares(self, line: Mapping[Expr, Expr], weight: Expr) -> Expr:
        """The weighted sum of the squares of a line, about the means, so that its sign can be seen."""
        regressors = sorted((d for d in line if d != 1), key=self._label)
        is_known = self.is_data(weight)
        if is_known and len(regressors) > 1 and S.One not in line and not self._has_means(line, weight):
            return self._squares_about_zero({d: line[d] for d in regressors}, weight)
        means = {d: self._mean(d, weight if is_known else S.One) for d in regressors}
        centre = line.get(S.One, S.Zero) + Add(*(line[d] * means[d] for d in regressors))
        total = self._sum(weight) * centre**2
        # A regression turns on whether its response is constant, so that is asked at once.
        responses = [d for d in regressors if len(regressors) > 1 and not variables_in(line[d])]
        spreads = {
            (d, e): self._spread(d, e, weight, responses)
            if is_known
            else self._sum(weight * (d - means[d]) * (e - means[e]))
            for d, e in combinations_with_replacement(regressors, 2)
        }
        total += self._quadratic_form(line, spreads, is_gram=is_known and bool(weight.is_positive))
        for d in () if is_known else regressors:
            total += 2 * centre * line[d] * self._sum(weight * (d - means[d]))
        return total

    def _squares_about_zero(self, line: Mapping[Expr, Expr], weight: Expr) -> Expr:
        """The same for a regression through the origin, which has no use for means."""
        sums = {(d, e): self._sum(weight * d * e) for d, e in combinations_with_replacement(line, 2)}
        return self._quadratic_form(line, sums, is_gram=bool(weight.is_positive))

    def _quadratic_form(
        self, line: Mapping[Expr, Expr], sums: Mapping[tuple[Expr, Expr], Expr], *, is_gram: bool
    ) -> Expr:
        """In the line's coefficients. `is_gram`: the sums are of products of data, with a positive weight."""
        for (d, e), cross in sums.items():
            if is_gram and d != e:  # by Cauchy and Schwarz
                self.context.assume(sums[d, d] * sums[e, e], ">=", cross**2)
        return Add(*((1 if d == e else 2) * line[d] * line[e] * cross for (d, e), cross in sums.items()))

    def _label(self, expr: Expr) -> str:
        """What a statistic of expr is called after."""
        if isinstance(expr, log) and expr.args[0] in self.elements:
            return f"log{self._label(expr.args[0])}"
        powers = sorted((factor.as_base_exp() for factor in Mul.make_args(expr)), key=str)
        if all(base in self.elements and power in (1, 2) for base, power in powers):
            return "".join(self.elements[base].column.name * int(power) for base, power in powers)
        return "u"

    def _shown(self, expr: Expr) -> str:
        return self.context.show(self._in_elements(expr))

    def _in_words(self, expr: Expr) -> str:
        """For a sentence that stands above the formula."""
        if isinstance(expr, log) and expr.args[0] in self.elements:
            return f"the logarithms of {self._shown(expr.args[0])}"
        return self._shown(expr) if expr in self.elements else "a function of the data"

    def _raw_sum(self, expr: Expr) -> Expr:
        return SampleSum(self._in_elements(expr)) if self.varies(expr) else expr * self.size

    def _sum(self, expr: Expr) -> Expr:
        total = self._raw_sum(expr)
        if not (self.varies(expr) and self.is_data(expr)) or expr.has(loggamma):
            return total
        is_positive = expr.is_positive
        if expr in self.elements and expr.is_nonnegative and not (is_positive or expr.is_integer):
            if self.context.equal(total, S.Zero):  # as of waiting times, which the rules divide by
                return S.Zero
            is_positive = True
        facts = {"positive": is_positive, "nonnegative": expr.is_nonnegative, "integer": expr.is_integer}
        known = {fact: True for fact, holds in facts.items() if holds}
        meaning = "A sum over the sample."
        if expr in self.elements:
            meaning = f"A sufficient statistic: the sum of {self._shown(expr)}."
        named = self.context.define(f"T_{self._label(expr)}", total, meaning, real=True, **known)
        if expr in self.elements and expr.hi.is_Number:
            self.context.assume(named, "<=", self.size * expr.hi)
        return named

    def _mean(self, expr: Expr, weight: Expr) -> Expr:
        kind = "mean" if weight == 1 else "weighted mean"
        mean = self._raw_sum(weight * expr) / self._raw_sum(weight)
        meaning = f"A sufficient statistic: the {kind} of {self._in_words(expr)}."
        return self.context.define(f"{self._label(expr)}bar", mean, meaning, real=True)

    def _spread(self, d: Expr, e: Expr, weight: Expr, responses: list[Expr]) -> Expr:
        """The weighted sum of products about the means. Data that are all alike give an exact zero."""
        # A formula for any lists is split at constant ones only if a rule asks.
        is_general = all(
            x in self.elements and not isinstance(self.elements[x].column, Dummy) for x in (d, e)
        )
        asked = [x for x in (d, e) if not is_general or x in responses]
        if any(map(self._is_constant, asked)):
            return S.Zero
        raw = self._raw_sum
        spread = raw(weight * d * e) - raw(weight * d) * raw(weight * e) / raw(weight)
        fact = "real"
        if d == e and weight.is_positive:
            is_positive = bool(asked) and (_is_one_to_one(d) or self.context.less(0, spread))
            fact = "positive" if is_positive else "nonnegative"
        kind = "squares" if d == e else "products"
        shown = " and ".join(dict.fromkeys(map(self._in_words, (d, e))))
        meaning = f"A sufficient statistic: the sum of {kind} of {shown} about the mean."
        facts = {fact: True}
        return self.context.define(f"S_{self._label(d)}{self._label(e)}", spread, meaning, **facts)

    def _is_constant(self, expr: Expr) -> bool:
        if not _is_one_to_one(expr):
            return False
        (x,) = variables_in(expr)
        if not self.context.less(SampleMin(self.elements[x]), SampleMax(self.elements[x])):
            return True
        self.context.assume(self.size, ">", S.One)
        return False


def _is_one_to_one(expr: Expr) -> bool:
    return bool(expr.is_Symbol or (isinstance(expr, log) and expr.args[0].is_Symbol))
