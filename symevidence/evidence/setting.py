"""A problem in symbols: its likelihood, prior, hypotheses and posterior, each found once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from sympy import Add, Dummy, Expr, Integral, S, Symbol, oo

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.densities import Density, Term, by_difference, clipped, split_positive, summed
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.regions import Piece, between
from symevidence.calculus.sampling import Sampling
from symevidence.calculus.signs import Variable
from symevidence.calculus.values import value_at
from symevidence.distributions.statements import Name, names_in
from symevidence.errors import InputError, UndefinedError, unknown_name
from symevidence.evidence.joint_density import JointDensity, impossible_data, improper_posterior, pieces_of
from symevidence.models import Model
from symevidence.options import OPTIONS
from symevidence.parsing.statements import parse_formula_of_names
from symevidence.priors import Prior
from symevidence.problem.problem import Problem
from symevidence.render import expression_latex
from symevidence.special import Label
from symevidence.special.variables import depends, stock_symbol, with_value

HYPOTHESES = ("null", "alternative")
_BEYOND_OUTCOMES = ((">=", "be below"), ("<=", "exceed"))


def point_mass_on_open_boundary() -> UndefinedError:
    return UndefinedError(
        "the prior has a point mass on a boundary that the null leaves out. Write [ ] or <= to count it"
        " in the null, or ask for posterior_above or posterior_below, which leave it out"
    )


class AnySetting:
    """What the quantities of the whole parameter space ask of a problem in symbols."""

    def __init__(self, context: Context, problem: Problem) -> None:
        self.context, self.problem = context, problem
        self.model = problem.model.standard(context)

    def option(self, name: str, default: Expr | None = None) -> Any:
        value = self.problem.options.get(name, default)
        if value is None:
            raise InputError(f"this quantity needs the option {name!r}. {OPTIONS[name].summary}")
        if type(value) is tuple or isinstance(value, Prior):
            raise InputError(f"{name} must be one number for the {self.model.name} model")
        return value

    @property
    def subject(self) -> Expr:
        """The formula, in names, that an estimate or a region describes."""
        expr = parse_formula_of_names(self.problem.options.get("of", self.model.parameter.name))
        return expr.xreplace({symbol: Name(symbol.name) for symbol in expr.free_symbols})

    @property
    def is_point(self) -> bool:
        """Whether the null has a prior mass of its own."""
        raise NotImplementedError

    def require_point(self, what: str) -> None:
        if not self.is_point:
            raise UndefinedError(f"{what} is defined for a point null, not for an interval")

    @property
    def null(self) -> tuple[Expr, Expr]:
        """The ends of the null, which are one for a point."""
        raise NotImplementedError

    @property
    def marginal(self) -> Expr:
        """The prior predictive density of the data."""
        raise NotImplementedError

    @property
    def marginals(self) -> tuple[Expr, Expr]:
        """The marginal likelihoods of the null and of the alternative, up to one factor."""
        raise NotImplementedError

    @property
    def posterior_of_null(self) -> Expr:
        """Its probability under the prior alone."""
        raise NotImplementedError

    @property
    def whole(self) -> JointDensity:
        """Likelihood times prior, on the tested range."""
        raise NotImplementedError

    def posterior_mass(self, lo: Expr, hi: Expr, closed: bool = True) -> Expr:
        """The probability that what is tested is from lo to hi."""
        raise NotImplementedError

    def _record_marginal(self, value: Expr) -> None:
        ending = "." if self.problem.alternative == "two-sided" else ", renormalised on the tested side."
        reason = f"Average the likelihood over the prior{ending}"
        self.context.step("marginal likelihood", reason, Label("m(x)", "m(x)"), value)

    def record_hypothesis(self, index: int, reason: str, value: Expr) -> None:
        """The marginal likelihood of the null (0) or of the alternative (1)."""
        self.context.step(HYPOTHESES[index], reason, Label(f"m_{index}(x)", f"m{index}(x)"), value)

    def _averages(
        self, masses: Sequence[Expr], integrals: Iterable[Expr], constant: Expr = S.One
    ) -> tuple[Expr, Expr]:
        """The marginals of two regions, from their prior masses and the integrals over them."""
        if 0 in masses:
            raise UndefinedError(f"the prior gives the {HYPOTHESES[masses.index(0)]} no mass")
        marginals = [integral / mass for integral, mass in zip(integrals, masses, strict=True)]
        for index, value in enumerate(marginals):
            reason = "Each hypothesis averages the likelihood over its own part of the prior."
            self.record_hypothesis(index, reason, value * constant)
        return marginals[0], marginals[1]


class Setting(AnySetting):
    """A problem in one parameter."""

    def __init__(self, context: Context, problem: Problem, theta: Symbol | None = None) -> None:
        super().__init__(context, problem)
        self.space = lo, _ = self.model.space
        self.theta = theta or stock_symbol(
            self.model.parameter.name, real=True, positive=lo.is_nonnegative or None
        )
        self._check_data()

    def varied(self, **changes: Any) -> "Setting":
        """The same setting with parts of the problem changed."""
        changes.setdefault("model", self.model)
        return Setting(self.context, replace(self.problem, **changes), self.theta)

    def label(self, name: str, latex: str, given_data: bool = False) -> Label:
        """The name of a function of the parameter."""
        theta, tail = self.context.display.name_of(self.theta), ("|x", r" \mid x") if given_data else ("", "")
        return Label(f"{latex}({expression_latex(theta)}{tail[1]})", f"{name}({theta.name}{tail[0]})")

    # The model

    def _check_data(self) -> None:
        """An end of the outcomes that moves with the parameter is a limit on the parameter instead."""
        if (name := self.model.statistic) is None:
            return
        order = ", ".join(self.model.arguments)
        for end, (relation, words) in zip(self.model.outcomes(self.theta), _BEYOND_OUTCOMES, strict=True):
            if not depends(S(end), self.theta):
                message = f"{name} ({{a}}) cannot {words} {{b}} in {self.model.name}({order})"
                self.context.require(getattr(self.model, name), relation, end, message)

    @cached_property
    def likelihood(self) -> Term:
        term = Term(self.model.density(self.context, self.theta), *self._support())
        reason = "The density of the data, as a function of the parameter."
        self.context.step("likelihood", reason, self.label("L", "L"), term.expr)
        return term

    def _support(self) -> tuple[Expr, Expr]:
        """The values of the parameter whose outcomes reach the data."""
        (lo, hi), name = self.model.support(), self.model.statistic
        for end, side in zip(self.model.outcomes(self.theta), (1, -1), strict=True) if name else ():
            if not depends(S(end), self.theta):
                continue
            if (line := coefficients(end, self.theta, 1)) is None:
                raise UndefinedError(
                    f"an end of the outcomes of {self.model.name} is not linear in the parameter"
                )
            limit = (getattr(self.model, name or "") - line[0]) / line[1]
            if side * self.context.sign(line[1]) > 0:
                hi = self.context.minimum(limit, hi)
            else:
                lo = self.context.maximum(limit, lo)
        return lo, hi

    def likelihood_at(self, point: Expr, relative: bool = False) -> Expr:
        """The likelihood at a point; if `relative`, without its constant factor."""
        expr, lo, hi = self.likelihood
        try:
            if not (self.context.at_most(lo, point) and self.context.at_most(point, hi)):
                return S.Zero
        except Undecidable:
            pass  # other data are only ever taken from the outcomes that this point allows
        return value_at(self.context, self.kernel if relative else expr, self.theta, point, hi, lo)

    @cached_property
    def kernel(self) -> Expr:
        """The likelihood without the factors that are free of the parameter, which cancel in every ratio."""
        return split_positive(self.likelihood.expr, self.theta)[1]

    @cached_property
    def likelihood_pieces(self) -> list[Term]:
        density = Density.of(self.theta, self.kernel, *self.likelihood[1:])
        return [summed(piece) for piece in density.pieces(self.context)]

    @cached_property
    def unobserved(self) -> Model:
        """The model with a variable in place of its statistic."""
        name = self.model.statistic
        if name is None:
            raise UndefinedError("this needs the distribution of other data, which this model does not state")
        lo, whole = S(self.model.outcomes(self.theta)[0]), self.model.kind(name).whole
        sign = {("nonnegative" if whole and lo == 0 else "positive"): True} if lo.is_nonnegative else {}
        x = Dummy({"mean": "xbar"}.get(name, name), real=True, integer=whole or None, **sign)
        return self.model.substituted(**{name: x})

    def sampling_density(self) -> Expr:
        """The density of the statistic, in its variable and the parameter."""
        model = self.unobserved
        return self.context.expanded_in(
            model.density(self.context, self.theta), getattr(model, model.statistic or "")
        )

    @property
    def sampling(self) -> Sampling:
        size = self.model.arguments.get(self.model.size or "")
        x = self.model.statistic and getattr(self.unobserved, self.model.statistic)
        return Sampling(self.theta, self.space, size, x, self.sampling_density)

    # The hypotheses

    def in_space(self, value: Expr, what: str, closed: bool = False) -> Expr:
        lo, hi = self.space
        closed = closed or self.model.includes_ends
        inside = ("[{}, {}]" if closed else "({}, {})").format(*map(self.context.show, self.space))
        message = f"{what} is {{a}}, outside the parameter space {inside}"
        self.context.require(value, ">=" if closed and lo is not -oo else ">", lo, message)
        self.context.require(value, "<=" if closed and hi is not oo else "<", hi, message)
        return value

    @cached_property
    def null(self) -> tuple[Expr, Expr]:
        null, only = self.problem.null, self.model.only_null
        if only is not None and null not in (None, only):
            raise UndefinedError(f"the null of {self.model.name} is {only}")
        if null is None and only is None:
            raise InputError("this quantity needs a null, such as 0 or [-0.1, 0.1]")
        if type(null) is not tuple:
            point = self.in_space(only if null is None else null, "the null")
            if point in (oo, -oo):
                raise InputError("a point null must be finite")
            return point, point
        if len(null) != 2:
            raise InputError(f"an interval null has two ends, not {len(null)}")
        self.context.require(null[0], "<", null[1], "an interval null needs lo < hi, not [{a}, {b}]")
        lo, hi = (
            edge if end is far else self.in_space(end, "an end of the null", closed=True)
            for end, edge, far in zip(null, self.space, (-oo, oo), strict=True)
        )
        self.context.require(lo, "<", hi, "the null [{a}, {b}] has no length inside the parameter space")
        return lo, hi

    @property
    def is_point(self) -> bool:
        return self.null[0] is self.null[1]

    def point(self, what: str) -> Expr:
        self.require_point(what)
        return self.null[0]

    @cached_property
    def tested_range(self) -> tuple[Expr, Expr]:
        """The null and the alternative together."""
        side = self.problem.alternative
        return self.null[0] if side == "greater" else -oo, self.null[1] if side == "less" else oo

    # The prior and the posterior

    @cached_property
    def prior_kernel(self) -> Density:
        """The prior on the tested range, perhaps not normalised, and perhaps improper."""
        context, prior = self.context, self.problem.prior
        if prior is None:
            raise InputError("this quantity needs a prior")
        density = prior.distribution(context, self.sampling)
        lo, hi = self.space
        advice = f"use truncated({prior.name}(...), {context.show(lo)}, {context.show(hi)})"
        message = f"the prior reaches {{a}}, outside the parameter space of {self.model.name}: {advice}"
        for term in density.terms:
            context.require(term.lo, ">=", lo, message)
            context.require(term.hi, "<=", hi, message)
        for atom in density.atoms:
            self.in_space(atom.point, "a point mass of the prior")
            for end, is_strict in (
                zip(self.null, self.problem.strict, strict=True) if self.problem.strict else ()
            ):
                if is_strict and end not in (oo, -oo) and context.equal(atom.point, end):
                    raise point_mass_on_open_boundary()
        if len(density.terms) == 1 and not density.atoms:
            reason = "The prior density." if density.normalised else "The prior density, up to a constant."
            context.step("prior", reason, self.label("pi", r"\pi"), density.terms[0].expr)
        if self.problem.alternative != "two-sided":
            density = density.restricted(context, *self.tested_range, closed=not self.is_point)
            if not density.terms and not density.atoms:
                raise UndefinedError(f"the prior has no mass on the side {self.problem.alternative!r}")
        return density

    @cached_property
    def prior_total(self) -> Expr:
        total = self.prior_kernel.total(self.context)
        if total is oo:
            raise UndefinedError(
                "the prior is improper, so the marginal likelihood has no scale: Bayes factors and relative"
                " belief need a proper prior (ev does not)"
            )
        self.context.normalises_by(total)
        return total

    @cached_property
    def joint(self) -> Density:
        """The posterior, up to a constant."""
        return self.prior_kernel.restricted(self.context, *self.likelihood[1:]).times(self.kernel)

    @cached_property
    def joint_total(self) -> Expr:
        total = self.joint.total(self.context)
        if total is oo:
            raise improper_posterior()
        return total

    @cached_property
    def posterior(self) -> Density:
        if self.joint_total == 0:
            raise impossible_data()
        density = self.joint.times(1 / self.joint_total)
        if len(density.terms) == 1 and not density.atoms:
            reason = "Likelihood times prior, scaled to a total of 1."
            self.context.step(
                "posterior", reason, self.label("pi", r"\pi", given_data=True), density.terms[0].expr
            )
        return density

    @cached_property
    def relative_marginal(self) -> Expr:
        """The marginal likelihood, on the scale of `kernel`."""
        value = 1 / self.prior_total * self.joint_total
        self._record_marginal(value * self._constant)
        return value

    @property
    def _constant(self) -> Expr:
        return split_positive(self.likelihood.expr, self.theta)[0]

    @property
    def marginal(self) -> Expr:
        return self.relative_marginal * self._constant

    def null_and_rest(self, density: Density) -> tuple[Expr, Expr]:
        """The integrals over an interval null and over everything else."""
        context, (lo, hi) = self.context, self.null
        rest = [
            density.restricted(context, *ends, closed=False).total(context) for ends in ((-oo, lo), (hi, oo))
        ]
        null = density.restricted(context, lo, hi).total(context)
        if not null.has(Integral):
            return null, Add(*rest)
        with context.unrecorded():
            return null, by_difference(density.total(context), null, Add(*rest))

    @cached_property
    def marginals(self) -> tuple[Expr, Expr]:
        if not self.is_point:
            masses = [mass / self.prior_total for mass in self.null_and_rest(self.prior_kernel)]
            integrals = (part / self.prior_total for part in self.null_and_rest(self.joint))
            return self._averages(masses, integrals, self._constant)
        alternative, null = self.relative_marginal, self.likelihood_at(self.null[0], relative=True)
        reason = "The prior gives the null a point mass of its own, so its marginal is the likelihood there."
        if (nested := self.model.nested()) is not None:
            null, reason = self.varied(model=nested[0]).relative_marginal, "The null is the smaller model."
        self.record_hypothesis(0, reason, null * self._constant)
        return null, alternative

    def posterior_mass(self, lo: Expr, hi: Expr, closed: bool = True) -> Expr:
        return self.posterior.restricted(self.context, lo, hi, closed).total(self.context)

    @property
    def posterior_of_null(self) -> Expr:
        return self.posterior_mass(*self.null)

    def _as_joint_density(self, prior: Density) -> JointDensity:
        x = Variable.on(self.theta.name, *self.space)
        names = {Name(self.model.parameter.name): x, Name("theta"): x}

        def resolve(expr: Expr) -> Expr:
            for name in names_in(expr) - names.keys():
                raise unknown_name(f"parameter of {self.model.name}", name.name, [self.model.parameter.name])
            return expr.xreplace(names)

        def moved(terms: Iterable[Term]) -> tuple[Term, ...]:
            return tuple(term._replace(expr=with_value(term.expr, self.theta, x)) for term in terms)

        density = replace(prior, x=x, terms=moved(prior.terms))
        likelihood = [Piece(f, (), tuple(between(lo, x, hi, True))) for f, lo, hi in moved([self.likelihood])]
        return JointDensity(self.context, {x: pieces_of(density)}, likelihood, resolve)

    @cached_property
    def whole(self) -> JointDensity:
        return self._as_joint_density(self.prior_kernel)

    @cached_property
    def likelihood_alone(self) -> JointDensity:
        flat = Density.of(self.theta, 1, *self.space, normalised=False)
        joint = self._as_joint_density(flat)
        lo, hi = self.tested_range
        return replace(joint, cut=tuple(between(lo, joint.only_parameter, hi, closed=True)))

    def pieces(self, density: Density, what: str, *cuts: Expr) -> list[tuple[Term, ...]]:
        if density.atoms:
            raise UndefinedError(f"{what} needs a density, and this prior has a point mass")
        return density.pieces(self.context, *cuts)

    def kernel_on(self, piece: tuple[Term, ...]) -> Term:
        """The likelihood's kernel on a piece of the posterior."""
        pieces = self.likelihood_pieces
        return next(part for term in pieces for part in clipped(self.context, term, *piece[0][1:]))
