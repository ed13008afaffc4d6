"""Every prior by its name: the distributions, and the files here, which depend on the model."""

from typing import TYPE_CHECKING

from symevidence.distributions.base import PRIORS, Distribution, Prior, read_prior
from symevidence.lazy import offer

if TYPE_CHECKING:  # a type checker would take these for the files of the same names
    from symevidence.distributions.bernoulli import Bernoulli as bernoulli
    from symevidence.distributions.beta import Beta as beta
    from symevidence.distributions.binomial import Binomial as binomial
    from symevidence.distributions.cauchy import Cauchy as cauchy
    from symevidence.distributions.custom import Custom as custom
    from symevidence.distributions.dirichlet import Dirichlet as dirichlet
    from symevidence.distributions.exponential import Exponential as exponential
    from symevidence.distributions.gamma import Gamma as gamma
    from symevidence.distributions.geometric import Geometric as geometric
    from symevidence.distributions.hyper_g import HyperG as hyper_g
    from symevidence.distributions.inverse_gamma import InverseGamma as inverse_gamma
    from symevidence.distributions.kendall_beta import KendallBeta as kendall_beta
    from symevidence.distributions.laplace import Laplace as laplace
    from symevidence.distributions.logistic import Logistic as logistic
    from symevidence.distributions.lognormal import Lognormal as lognormal
    from symevidence.distributions.mixture import Mixture as mixture
    from symevidence.distributions.moment import Moment as moment
    from symevidence.distributions.multinomial import Multinomial as multinomial
    from symevidence.distributions.nakagami import Nakagami as nakagami
    from symevidence.distributions.normal import Normal as normal
    from symevidence.distributions.pareto import Pareto as pareto
    from symevidence.distributions.point import Point as point
    from symevidence.distributions.poisson import Poisson as poisson
    from symevidence.distributions.stretched_beta import StretchedBeta as stretched_beta
    from symevidence.distributions.student_t import StudentT as student_t
    from symevidence.distributions.truncated import Truncated as truncated
    from symevidence.distributions.uniform import Uniform as uniform
    from symevidence.distributions.weibull import Weibull as weibull
    from symevidence.priors.flat import Flat as flat
    from symevidence.priors.jeffreys import Jeffreys as jeffreys
    from symevidence.priors.jzs import Jzs as jzs
    from symevidence.priors.normal_inverse_gamma import NormalInverseGamma as normal_inverse_gamma
    from symevidence.priors.zellner_siow import ZellnerSiow as zellner_siow

__all__ = ["PRIORS", "Distribution", "Prior", "read_prior"]

offer(__name__, PRIORS)
