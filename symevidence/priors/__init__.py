"""Priors, one family to a file. Each states its density and support."""

from symevidence.priors.base import PRIORS, Prior, read_prior
from symevidence.priors.beta import Beta as beta
from symevidence.priors.cauchy import Cauchy as cauchy
from symevidence.priors.custom import Custom as custom
from symevidence.priors.dirichlet import Dirichlet as dirichlet
from symevidence.priors.flat import Flat as flat
from symevidence.priors.gamma import Gamma as gamma
from symevidence.priors.hyper_g import HyperG as hyper_g
from symevidence.priors.inverse_gamma import InverseGamma as inverse_gamma
from symevidence.priors.jeffreys import Jeffreys as jeffreys
from symevidence.priors.laplace import Laplace as laplace
from symevidence.priors.mixture import Mixture as mixture
from symevidence.priors.moment import Moment as moment
from symevidence.priors.normal import Normal as normal
from symevidence.priors.normal_inverse_gamma import NormalInverseGamma as normal_inverse_gamma
from symevidence.priors.pareto import Pareto as pareto
from symevidence.priors.point import Point as point
from symevidence.priors.stretched_beta import StretchedBeta as stretched_beta
from symevidence.priors.student_t import StudentT as student_t
from symevidence.priors.truncated import Truncated as truncated
from symevidence.priors.uniform import Uniform as uniform
from symevidence.priors.zellner_siow import ZellnerSiow as zellner_siow

__all__ = [
    "PRIORS",
    "Prior",
    "beta",
    "cauchy",
    "custom",
    "dirichlet",
    "flat",
    "gamma",
    "hyper_g",
    "inverse_gamma",
    "jeffreys",
    "laplace",
    "mixture",
    "moment",
    "normal",
    "normal_inverse_gamma",
    "pareto",
    "point",
    "read_prior",
    "stretched_beta",
    "student_t",
    "truncated",
    "uniform",
    "zellner_siow",
]
