"""An ANOVA table in symbols, and what each model makes of it."""

from collections.abc import Iterable
from functools import cached_property

from sympy import Add, Expr, Mul, S, Tuple

from symevidence.balls.compiler import Guard
from symevidence.calculus.context import Context
from symevidence.errors import InputError
from symevidence.models.anova import Anova
from symevidence.models.factorial import Term, Terms
from symevidence.priors.jzs import Jzs
from symevidence.special import GMixture
from symevidence.special.anova import AnovaMarginal


class AnovaTable:
    """A row is asked for only when it is needed, so one F is enough for a question about that term alone."""

    def __init__(self, context: Context, model: Anova) -> None:
        self.context, self.model, self.design = context, model.in_full(), model.design
        self._levels: dict[str, Expr] = dict((self.model.between or ()) + (self.model.within or ()))
        self._f: dict[str, Expr] = dict(self.model.f or ())
        self._ss: dict[str, Expr] = dict(self.model.ss or ())
        self._top = self.design.strata[-1]
        if self.design.stratum_name(self._top) in self._f:
            raise InputError(
                f"{self.design.stratum_name(self._top)} is the error, which has no F: give it in ss"
            )

    def _cells(self, factors: Iterable[str]) -> Expr:
        return Mul(*(self._levels[name] for name in factors))

    def df(self, term: Term) -> Expr:
        return Mul(*(self._levels[name] - 1 for name in term))

    @cached_property
    def subjects(self) -> Expr:
        if self.model.df1 is not None:
            return self.model.df1 + self.model.df2 + 1
        return self.model.n * self._cells(self.design.between)

    def error_df(self, stratum: Term) -> Expr:
        between = self.model.df2 or (self.model.n - 1) * self._cells(self.design.between)
        return between * self.df(stratum)

    def require(self, terms: Iterable[Term], strata: Iterable[Term] = ()) -> None:
        """Refuse a table without these rows. A term in `ss` needs the error of its stratum there too."""
        design, terms = self.design, list(terms)
        strata = {*strata, *(design.stratum(term) for term in terms if design.name(term) in self._ss)}
        if self._ss and not self._f.keys().isdisjoint(map(design.stratum_name, strata)):
            strata.add(self._top)
        if not self._ss:
            strata.discard(self._top)  # it is the unit of all the F values
        rows = [*map(design.name, terms), *(design.stratum_name(x) for x in design.strata if x in strata)]
        if missing := [row for row in rows if row not in self._f and row not in self._ss]:
            message = f"the ANOVA table lacks {', '.join(missing)}"
            if any(row.endswith("subject") for row in missing):
                top = design.stratum_name(self._top)
                message += (
                    ". The Bayes factor depends on every residual row: give each as a sum of squares in ss,"
                    f" or in f as its mean square over that of {top}"
                )
            raise InputError(message)

    def _mean_square(self, stratum: Term) -> Expr:
        row = self.design.stratum_name(stratum)
        if row in self._ss:
            return self._ss[row] / self.error_df(stratum)
        return S.One if stratum == self._top else self._f[row] * self._mean_square(self._top)

    def _error_ss(self, stratum: Term) -> Expr:
        return self._mean_square(stratum) * self.error_df(stratum)

    def _term_ss(self, term: Term) -> Expr:
        row = self.design.name(term)
        if row in self._ss:
            return self._ss[row]
        return self._f[row] * self.df(term) * self._mean_square(self.design.stratum(term))

    def _require_error(self, stratum: Term) -> None:
        row = self.design.stratum_name(stratum)
        self.context.require(self._mean_square(stratum), ">", 0, f"{row} in anova must be positive")

    def over_error(self, terms: list[Term]) -> Expr:
        """The sum, over these terms, of the sum of squares over that of its error."""
        self.require(terms)
        ratios = []
        for term in terms:
            row, stratum = self.design.name(term), self.design.stratum(term)
            if row in self._f:
                ratios.append(self._f[row] * self.df(term) / self.error_df(stratum))
            else:
                self._require_error(stratum)
                ratios.append(self._ss[row] / self._error_ss(stratum))
        return Add(*ratios)

    @cached_property
    def _rows(self) -> tuple[dict[Term, tuple[Expr, Expr]], dict[Term, tuple[Expr, Expr]]]:
        """The degrees of freedom and the sum of squares of each term, and of each stratum's error."""
        design, context = self.design, self.context
        self.require(design.terms, design.strata)
        self._require_error(self._top)
        if not context.check(Guard(self.model.n, "whole")):
            groups, subjects = (context.show(x) for x in (self._cells(design.between), self.subjects))
            raise InputError(
                f"the design is unbalanced: these degrees of freedom make {subjects} subjects in {groups}"
                " groups. The Bayes factor of unequal groups needs more than F; bic_bf01 does not"
            )

        def row(name: str, df: Expr, ss: Expr) -> tuple[Expr, Expr]:
            name = name.replace("*", "")
            return context.define(f"df_{name}", df, positive=True), context.define(
                f"SS_{name}", ss, nonnegative=True
            )

        terms = {term: row(design.name(term), self.df(term), self._term_ss(term)) for term in design.terms}
        return terms, {
            x: row(design.stratum_name(x), self.error_df(x), self._error_ss(x)) for x in design.strata
        }

    def marginal(self, terms: Terms, prior: Jzs) -> Expr:
        """The marginal likelihood of the model with these fixed terms, up to a factor that all models share.

        The effect of a term with m observations in each cell adds m g to the variance of its sum of squares,
        in units of the error's. A term that is left out is pooled with the error of its stratum.
        """
        design, (of_terms, of_errors) = self.design, self._rows
        observations = self.subjects * self._cells(design.within)

        def pooled(strata: list[Term]) -> tuple[Expr, Expr, list[Tuple]]:
            inside = [term for term in design.terms if design.stratum(term) in strata]
            rows = [of_errors[x] for x in strata] + [of_terms[term] for term in inside if term not in terms]
            effects = [
                Tuple(observations / self._cells(term) * prior.fixed**2 / 2, *of_terms[term], Tuple())
                for term in inside
                if term in terms
            ]
            return Add(*(df for df, _ in rows)), Add(*(ss for _, ss in rows)), effects

        random = self.model.random_strata
        df, ss, effects = pooled([stratum for stratum in design.strata if stratum not in random])
        for stratum in random:
            scale = self._cells(set(design.within) - stratum) * prior.random**2 / 2
            own_df, own_ss, inner = pooled([stratum])
            effects.append(Tuple(scale, own_df, own_ss, Tuple(*inner)))
        if not effects:
            return ss ** (-df / 2)
        if len(design.terms) == 1 and not design.within:  # the mixture of a t test or a regression
            scale, own_df, own_ss, _ = effects[0]
            half, total = (df + own_df) / 2, ss + own_ss
            return total**-half * GMixture(scale, own_df / 2, half, own_ss / total)
        return AnovaMarginal(df, ss, Tuple(*effects))
