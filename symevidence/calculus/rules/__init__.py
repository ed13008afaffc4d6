"""Integration rules. Each recognises one kernel, or declines; none knows of any model or prior."""

from symevidence.calculus.rules import (
    common_effect,
    confluent,
    gaussian,
    moments,
    noncentral_moments,
    powers,
    scale_mixtures,
    transforms,
    tricomi,
)
from symevidence.calculus.rules.base import Closed, Rule, Task

RULES: tuple[Rule, ...] = (
    powers.power,
    gaussian.gaussian,
    powers.beta_kernel,
    powers.gamma_kernel,
    powers.student,
    moments.student_moments,
    moments.beta_ordering,
    moments.gamma_ordering,
    moments.normal_ordering,
    gaussian.voigt,
    gaussian.noncentral,
    powers.noncentral_kernel,
    noncentral_moments.noncentral_moments,
    transforms.bessel,
    transforms.euler,
    tricomi.tricomi,
    confluent.beta_prime,
    confluent.gamma_mixture,
    transforms.fisher,
    scale_mixtures.g_mixture,
    scale_mixtures.cauchy_mixture,
    common_effect.common_effect,
    powers.growing_exponential,
)

__all__ = ["RULES", "Closed", "Rule", "Task"]
