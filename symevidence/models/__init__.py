"""Every model by its name, one to a file."""

from typing import TYPE_CHECKING

from symevidence.lazy import offer
from symevidence.models.base import MODELS, Model, read_model

if TYPE_CHECKING:  # a type checker would take these for the files of the same names
    from symevidence.models.anova import Anova as anova
    from symevidence.models.binomial import Binomial as binomial
    from symevidence.models.chi_square import ChiSquare as chi_square
    from symevidence.models.contingency import Contingency as contingency
    from symevidence.models.correlation import Correlation as correlation
    from symevidence.models.custom import Custom as custom
    from symevidence.models.estimate import Estimate as estimate
    from symevidence.models.exponential import Exponential as exponential
    from symevidence.models.f import F as f
    from symevidence.models.kendall import Kendall as kendall
    from symevidence.models.multinomial import Multinomial as multinomial
    from symevidence.models.negative_binomial import NegativeBinomial as negative_binomial
    from symevidence.models.normal import Normal as normal
    from symevidence.models.normal_unknown_sd import NormalUnknownSd as normal_unknown_sd
    from symevidence.models.normal_variance import NormalVariance as normal_variance
    from symevidence.models.p_value import PValue as p_value
    from symevidence.models.poisson import Poisson as poisson
    from symevidence.models.regression import Regression as regression
    from symevidence.models.t import T as t
    from symevidence.models.two_binomials import TwoBinomials as two_binomials
    from symevidence.models.uniform import Uniform as uniform

__all__ = ["MODELS", "Model", "read_model"]

offer(__name__, MODELS)
