"""Exact tests and probabilities in several parameters."""

from sympy import Expr

from symevidence.balls.joint.routines import ROUTINES, surprise
from symevidence.balls.lowering.pointwise import nested
from symevidence.balls.lowering.table import Call, lowers
from symevidence.special.joint import SurpriseMass


@lowers(*ROUTINES)
def _joint(node: Expr) -> Call:
    return Call(ROUTINES[type(node)], *map(nested, node.args))


@lowers(SurpriseMass)
def _surprise_mass(node: SurpriseMass) -> Call:
    """The variables of a tangential set are only there to be shown."""
    level, upper, gammas, powers = node.args[3:]
    return Call(surprise, level, bool(upper), nested(gammas), nested(powers))
