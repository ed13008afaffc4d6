"""Models, one family to a file. Each states the density of its statistic, and the ranges."""

from symevidence.models.base import MODELS, Model, read_model
from symevidence.models.binomial import Binomial as binomial
from symevidence.models.correlation import Correlation as correlation
from symevidence.models.custom import Custom as custom
from symevidence.models.exponential import Exponential as exponential
from symevidence.models.multinomial import Multinomial as multinomial
from symevidence.models.negative_binomial import NegativeBinomial as negative_binomial
from symevidence.models.normal import Normal as normal
from symevidence.models.normal_unknown_sd import NormalUnknownSd as normal_unknown_sd
from symevidence.models.normal_variance import NormalVariance as normal_variance
from symevidence.models.poisson import Poisson as poisson
from symevidence.models.regression import Regression as regression
from symevidence.models.t import T as t
from symevidence.models.two_binomials import TwoBinomials as two_binomials
from symevidence.models.uniform import Uniform as uniform

__all__ = [
    "MODELS",
    "Model",
    "binomial",
    "correlation",
    "custom",
    "exponential",
    "multinomial",
    "negative_binomial",
    "normal",
    "normal_unknown_sd",
    "normal_variance",
    "poisson",
    "read_model",
    "regression",
    "t",
    "two_binomials",
    "uniform",
]
