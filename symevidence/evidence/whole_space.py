"""The parts of the FBST, of relative belief and of the usual tests that range over several parameters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sympy import Expr, Integral, Mul, S, oo

from symevidence.balls.slopes import log_slope
from symevidence.calculus.elimination import total
from symevidence.calculus.level_sets import expanded_log
from symevidence.calculus.maximisation import Maximum, maximise, two_free_limits
from symevidence.calculus.moment_transform import mass_above
from symevidence.calculus.products import Product
from symevidence.calculus.regions import Block, Piece, members, multiplied, settled, substituted
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.calculus.tidy import tidy
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.evidence import fbst, frequentist, likelihood, relative_belief
from symevidence.evidence.assembly import Assembly
from symevidence.evidence.bayes_factor import bf01, ratio
from symevidence.evidence.joint_density import improper_prior
from symevidence.evidence.joint_setting import JointSetting
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.reduction import along, profile
from symevidence.evidence.setting import Setting
from symevidence.evidence.views import reduced
from symevidence.models.several import Recipe
from symevidence.priors.flat import Flat
from symevidence.problem.problem import Problem
from symevidence.problem.relations import Relations
from symevidence.special import IfLess, Label, Peak
from symevidence.special.bivariate import JointMass


def _extends(generic: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make this the definition, for several parameters, of a function that is written for one."""
    return generic.register(JointSetting)


def _null_map(setting: JointSetting, assembly: Assembly) -> tuple[dict[Variable, Expr], list[Block]]:
    """The value under a sharp null of each variable that it replaces, and the new variables in those."""
    replaced = setting.hypothesis.replaced(setting.structure.parameters)
    kept = {
        x: assembly.value(x)
        for x in setting.structure.parameters
        if x not in replaced and x in assembly.values
    }
    null = setting.under_null(values=kept)
    values: dict[Variable, Expr] = {}
    for name in replaced:
        block, value = members(assembly.value(name)), members(null.value(name))
        if len(block) != len(value):
            raise UndefinedError(f"null: {name} has {len(block)} cells, not {len(value)}")
        values |= dict(zip(block, value, strict=True))
    return values, list(null.priors)


def _one_piece(setting: JointSetting, pieces: list[Piece], what: str) -> Piece:
    parts = [part for piece in pieces for part in settled(setting.context, piece)]
    if len(parts) != 1 or parts[0].atoms:
        raise UnprovedError(
            f"could not prove: in several parameters {what} can have no mixture, kink or point mass"
        )
    return parts[0]


@dataclass(frozen=True)
class _Peaks:
    """How the top of a function of all the parameters stands to the null."""

    setting: JointSetting
    assembly: Assembly
    function: Piece

    @cached_property
    def overall(self) -> Maximum:
        with self.setting.context.unrecorded():
            return maximise(self.setting.context, self.function)

    @cached_property
    def _map(self) -> tuple[dict[Variable, Expr], list[Block]] | None:
        """None where the null is a range of a formula, and replaces nothing."""
        setting = self.setting
        replaces = all(
            relation.left in setting.structure.parameters for relation in setting.hypothesis.relations
        )
        return _null_map(setting, self.assembly) if setting.is_point and replaces else None

    @cached_property
    def on_null(self) -> Maximum:
        setting = self.setting
        if self._map is not None:
            parts = setting.sliced(self.function, *self._map)
            if not parts or parts[0].expr in (0, oo):
                return Maximum(parts[0].expr if parts else S.Zero)
            return maximise(setting.context, parts[0])
        expr, lo, hi = setting.tested("the supremum over the null")
        if not setting.is_point and not self.side:
            return self.overall
        # With one mode, a path from the null to it crosses the nearer end without falling.
        end = hi if setting.is_point or self.side > 0 else lo
        return maximise(
            setting.context, along(setting.context, self.function, self.assembly.one_number(expr), end, False)
        )

    @cached_property
    def side(self) -> int:
        """1 if the mode is above the null, -1 if it is below, and 0 if it is in the null."""
        expr, lo, hi = self.setting.tested("a one-sided alternative")
        context = self.setting.context
        place = substituted(self.assembly.one_number(expr), self.overall.places)
        if not self.overall.is_unimodal:
            raise UnprovedError("could not prove: an interval or one side needs a function that has one mode")
        return 0 if variables_in(place) else 1 if context.less(hi, place) else -int(context.less(place, lo))

    def _holds(self, top: Maximum, on_null: Maximum) -> bool:
        """Whether the null passes through this top."""
        if not top.is_unimodal:
            return False
        assert self._map is not None
        values, new = self._map
        places = on_null.places if new else top.places
        pairs = [
            (top.places[x], substituted(values.get(x, x), places)) for x in top.places if new or x in values
        ]
        if any(value.has(Peak) for _, value in pairs):
            return False
        return all(
            variables_in(value) or self.setting.context.equal(tidy(value - place), 0)
            for place, value in pairs
        )

    @cached_property
    def is_highest_on_null(self) -> bool:
        """On the tested range, that is."""
        setting = self.setting
        if self._map is None and not (setting.is_point and not self.overall.is_unimodal):
            return not self.side or self.side == -setting.side
        if self.on_null.height is oo:
            return True
        if (
            self._map is not None
            and self.overall.height is not oo
            and self._holds(self.overall, self.on_null)
        ):
            return True
        return bool(setting.side) and self.side != setting.side

    @property
    def is_lowest_on_null(self) -> bool:
        """Also where it is constant along the null and rises all the way into the tested side."""
        setting, context = self.setting, self.setting.context
        if self.on_null.height == 0:
            return True
        if self._map is None:
            return False
        if setting.side and not self.on_null.places and len(self._map[0]) == 1:
            (x,) = self._map[0]
            return sign_of(context, log_slope(self.function.expr, x)) == setting.side
        if self.overall.height is not oo or self.on_null.places or setting.side:
            return False
        with context.unrecorded():
            inverse = replace(self.function, expr=Mul(*(1 / f for f in Mul.make_args(self.function.expr))))
            bottom = maximise(context, inverse)
        return bottom.height is not oo and self._holds(bottom, self.on_null)


def _posterior(setting: JointSetting) -> Piece:
    joint = setting.uncut
    joint.scale  # noqa: B018 (refuses an improper posterior)
    pieces = multiplied(joint.prior_pieces(joint.priors), joint.integrated_likelihood)
    return _one_piece(setting, pieces, "the posterior")


def _reference(setting: JointSetting) -> Expr:
    reference, joint, assembly = setting.problem.options.get("reference"), setting.uncut, setting.full
    if reference is None or isinstance(reference, Flat):
        return S.One
    if reference == "prior":
        return _one_piece(setting, joint.prior_pieces(joint.priors), "the prior").expr
    laws = setting.laws_of(reference)
    own = setting.assembly(
        laws={name: setting.structure.written_out(law) for name, law in laws.items()},
        values=dict(assembly.values),
    )
    return Mul(*(own.density_throughout(name) for name in laws))


def _surprise(setting: JointSetting) -> Piece:
    posterior = _posterior(setting)
    below = Mul(*(1 / factor for factor in Mul.make_args(_reference(setting))))
    return replace(posterior, expr=Product(setting.context, posterior.expr * below).expr)


@_extends(fbst.surprise_at)
def _surprise_at(setting: JointSetting) -> Expr:
    """At a value of one parameter, it is the greatest over the others."""
    if setting.uncut.only_parameter is not None and type(setting.problem.options.get("at")) is not tuple:
        return fbst.surprise_at(reduced(setting, setting.structure.parameters[0]))
    surprise = _surprise(setting)
    if type(setting.problem.options.get("at")) is tuple:
        return setting.height([surprise], setting.place(setting.full)) / setting.whole.scale
    view = reduced(setting, setting.subject)
    cut = Piece(S.One, (), setting.whole.cut)
    terms = profile(setting.context, [surprise * cut], view.expr, view.theta)
    return PiecewiseFunction(view, terms, ()).height_at(setting.option("at")) / setting.whole.scale


@_extends(fbst.tangential_mass)
def _tangential_mass(setting: JointSetting, inside: bool) -> Expr:
    context, uncut = setting.context, setting.uncut
    if uncut.only_parameter is not None:
        return fbst.tangential_mass(reduced(setting, setting.structure.parameters[0]), inside)
    whole = _surprise(setting)
    surprise = replace(whole, expr=Mul(*Product(context, whole.expr).factors))
    reason = "The surprise is the posterior density over the reference density, here without its constant."
    context.step("surprise", reason, setting.label("s", "s"), surprise.expr)
    peaks = _Peaks(setting, setting.full, surprise)
    if peaks.is_highest_on_null:
        return S(0 if inside else 1)
    top = peaks.on_null.height
    context.step("supremum", "The greatest surprise on the null.", Label("s^*", "s*"), top)
    if peaks.is_lowest_on_null:
        return S(1 if inside else 0)
    posterior = _posterior(setting)
    mass = mass_above(context, posterior, surprise.expr, top, inside)
    if mass is None and not setting.side and (limits := two_free_limits(posterior)) is not None:
        kernel = Mul(*Product(context, posterior.expr).factors)
        mass = JointMass(kernel, *limits, surprise.expr, top, inside) / Integral(
            kernel, limits[:3], limits[3:]
        )
    if mass is None:
        raise UnprovedError(
            "could not prove: the FBST needs a posterior and a reference from the conjugate families (beta,"
            " Dirichlet, gamma, normal and inverse gamma), or just two parameters on fixed ranges, two-sided"
        )
    if not setting.side:
        return mass
    # The tangential set is connected and misses the null, so all of it is on the side of the mode.
    (cut,) = setting.whole.cut or (None,)
    if cut is None:
        return mass
    return (mass if inside else mass - uncut.probability([cut.opposite])) / uncut.probability([cut])


@_extends(fbst.dimensions)
def _dimensions(setting: JointSetting) -> tuple[Expr, Expr]:
    if not setting.is_point:
        raise UndefinedError("this needs a sharp null, of lower dimension than the parameter space")
    assembly, joint = setting.without_prior
    if setting.hypothesis.tested is not None:
        return S(joint.dimension), S(joint.dimension - 1)
    values, new = _null_map(setting, assembly)
    free = {block: () for block in (*joint.priors, *new) if members(block)[0] not in values}
    return S(joint.dimension), S(replace(joint, priors=free).dimension)


@_extends(likelihood.log_likelihood_ratio)
def _log_likelihood_ratio(setting: JointSetting) -> Expr:
    assembly, joint = setting.without_prior
    if joint.only_parameter is not None:
        return likelihood.log_likelihood_ratio(
            reduced(setting, setting.structure.parameters[0], is_profile=True)
        )
    function = _one_piece(setting, multiplied([joint.space], joint.integrated_likelihood), "the likelihood")
    peaks = _Peaks(
        setting, assembly, replace(function, expr=Mul(*Product(setting.context, function.expr).factors))
    )
    if peaks.overall.height is oo:
        raise UndefinedError("the likelihood is unbounded")
    if peaks.is_highest_on_null:
        return S.Zero
    value = ratio(peaks.overall.height, peaks.on_null.height)
    return oo if value is oo else expanded_log(tidy(value))


@_extends(likelihood.mle)
def _maximum_likelihood(setting: JointSetting) -> Expr:
    """A formula's estimate is that formula of the parameters' estimates."""
    joint = setting.cut_to_alternative(setting.without_prior[1])
    top = maximise(
        setting.context,
        _one_piece(setting, multiplied([joint.space], joint.integrated_likelihood), "the likelihood"),
    )
    value = substituted(joint.resolve(setting.subject), top.places)
    if top.height is oo or any(place in (oo, -oo) for place in top.places.values()):
        raise UndefinedError(
            "the likelihood has no maximum: it keeps rising towards an end of a parameter's range"
        )
    if variables_in(value):
        raise UndefinedError("there is no single maximiser: the likelihood is flat at its top")
    return value


@_extends(frequentist.p_value)
def _p_value(setting: JointSetting) -> Expr:
    assert isinstance(setting.model, Recipe)
    null, alternative = setting.problem.null, setting.problem.alternative
    if isinstance(null, Relations):
        tested = setting.tested("the p-value")
        null = tested.lo if setting.is_point and tested.expr.name == setting.model.parameter.name else null
    test = setting.model.test(setting.context, null, alternative)
    if isinstance(test, Expr):
        return test
    return frequentist.p_value(Setting(setting.context, Problem(test[0], None, test[1], alternative, {})))


@_extends(relative_belief.rb)
def _relative_belief(setting: JointSetting) -> Expr:
    """Of a null that is not a range of one formula."""
    if "delta" in setting.problem.options:
        raise UndefinedError(
            "delta is not defined for this null: it is a width in one parameter, and there are several"
        )
    if not setting.is_point:
        before = (
            setting.whole.prior_probability(setting.null_and_rest()[0][0]) / setting.whole.prior_probability()
        )
        return ratio(setting.posterior_of_null, before)
    joint = setting.whole
    values, new = _null_map(setting, setting.full)
    if new or (isinstance(setting.model, Recipe) and not isinstance(setting.problem.null, Relations)):
        return bf01(setting)
    blocks = joint.ancestors(set(values).union(*map(variables_in, values.values())))
    if improper := [x.name for x in values if x in joint.improper]:
        raise improper_prior(improper, "so it has no prior density")
    prior = joint.prior_pieces(block for block in blocks if block not in joint.improper)
    for x, value in values.items():
        if joint.has_atoms(value) or (variables_in(value) and joint.has_atoms(x)):
            raise UnprovedError(
                "could not prove: of several equations, one ties a parameter with a point mass"
            )
    after, before = (_slices(setting, pieces, values) for pieces in (joint.pieces, prior))
    if not before:
        raise UndefinedError("the null is outside the support of the prior, so it has no relative belief")
    most = max(before)  # a point mass outweighs any density
    above, below = (total(setting.context, slices.get(most, [])) for slices in (after, before))
    if below is oo:
        raise UndefinedError("the prior density is infinite at the null, so it has no relative belief")
    return ratio(oo if above is oo else above / joint.scale, joint.free_of_improper(below))


def _slices(
    setting: JointSetting, pieces: list[Piece], values: dict[Variable, Expr]
) -> dict[int, list[Piece]]:
    """The pieces where the variables have these values, by how many of those have a point mass there."""
    found: dict[int, list[Piece]] = {}
    for piece in pieces:
        pinned = [x for x in values if x in piece.atoms]
        if all(setting.context.equal(piece.atoms[x], values[x]) for x in pinned):
            for part in setting.sliced(piece, values):
                found.setdefault(len(pinned), []).append(part)
    return found


@_extends(relative_belief.strength_directional)
def _strength_directional(setting: JointSetting) -> Expr:
    """These posteriors have no point mass, so the level of the null's RB has no probability."""
    strength = _strength(setting)
    return IfLess(S.One, _relative_belief(setting), 1 - strength, strength)


@_extends(relative_belief.strength)
def _strength(setting: JointSetting) -> Expr:
    """Where the null fixes every parameter, RB is the surprise with the prior as reference."""
    if "delta" in setting.problem.options or not setting.is_point or _dimensions(setting)[1] != 0:
        raise UndefinedError(
            "strength is not defined for this null: it needs one that fixes every parameter, or a formula"
            " given as of. ev with the prior as reference is the nearest thing"
        )
    problem = replace(setting.problem, options={"reference": "prior"})
    return _tangential_mass(JointSetting(setting.context, problem), False)
