"""Limits and theorems about evidence, derived by the engine for any numbers or symbols.

Each function loads on first use. Those in `RESULTS` return a Formula, and a claim can name them.
"""

from symevidence.lazy import on_first_use

RESULTS = {
    name: module
    for module, names in {
        "counting": "broad crime_rb event_evidence switching_wins word_likelihood word_stem_probability",
        "large_samples": "bias_cutoff bias_limit ev_asymptotic_error interval_limit lindley_limit",
        "point_nulls": "mixture_bayes_factor point_null_error posterior_odds predictive_irrelevance",
        "berger": "berger_constant berger_margin berger_threshold",
        "invariance": "changed_density changed_mass prior_mean_rb reparameterised",
        "frequentist": "mean_variance mixture_coverage mixture_cutoff two_stage_error",
    }.items()
    for name in names.split()
}
_MODULES = {
    **RESULTS,
    "derive_result": "registry",
    "identical": "formulas",
    "jeffreys_grade": "scale",
    "limit_of": "formulas",
    "mixture_region": "frequentist",
}

__all__ = sorted(_MODULES)
__getattr__ = on_first_use(__name__, _MODULES)


def __dir__() -> list[str]:
    return [*__all__, "RESULTS"]
