"""Inert sympy nodes. They print themselves and leave all heavy arithmetic to the evaluator."""

from symevidence.special.binders import (
    ArgMax,
    Binder,
    Crossing,
    LevelSet,
    Parts,
    Peak,
    PeakAverage,
    Root,
    SetMass,
    Smallest,
    Span,
    UnimodalSet,
)
from symevidence.special.functions import (
    GMixture,
    HalfCauchyHh,
    HalfCorrelation,
    Hh,
    HhCurvature,
    HhSlope,
    Hyp2F1,
    Logistic,
    Special,
    Tuned,
    Voigt,
)
from symevidence.special.masses import BetaMass, GammaMass, NormalMass, Phi, StudentMass
from symevidence.special.notation import IfLess, Label

__all__ = [
    "ArgMax", "BetaMass", "Binder", "Crossing", "GMixture", "GammaMass", "HalfCauchyHh", "HalfCorrelation",
    "Hh", "HhCurvature", "HhSlope", "Hyp2F1", "IfLess", "Label", "LevelSet", "Logistic", "NormalMass", "Parts", "Peak",
    "PeakAverage", "Phi", "Root", "SetMass", "Smallest", "Span", "Special", "StudentMass", "Tuned",
    "UnimodalSet", "Voigt",
]  # fmt: skip
