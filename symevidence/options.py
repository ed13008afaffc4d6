"""The options that quantities take. This module is light, so that the command line can list them."""

from typing import NamedTuple


class Option(NamedTuple):
    name: str
    summary: str


OPTIONS = {
    option.name: option
    for option in (
        Option("prior_null", "Prior probability of a point null (default 1/2)."),
        Option("delta", "Width of the cell around the null."),
        Option("q", "The plausible region is where RB exceeds this (default 1)."),
        Option("level", "Content of a region (default 0.95), or its relative likelihood (default 1/8)."),
        Option(
            "at", "The true effect, or its design prior, for a power or a bias; or the point of a density."
        ),
        Option("reference", "FBST reference: flat (default), prior or a density."),
        Option("tolerance", "How far the likelihood may vary in Berger's bound (default 0.05)."),
        Option("over", "Class of priors: all (default), symmetric, unimodal_symmetric, normal or sellke."),
        Option("target", "Largest bias that a sample size may leave (default 0.05)."),
        Option("of", "The parameter, or expression, that an estimate, a region or a figure describes."),
        Option("dimensions", "Of the parameter space and of the null, as [m, h], for sev and ev_asymptotic."),
        Option("terms", "The fixed terms of an ANOVA's alternative, such as A + B (default all)."),
        Option("models", "Which models an inclusion Bayes factor compares: all (default) or matched."),
        Option(
            "threshold", "The Bayes factor that counts as evidence, for power and power_null (default 3)."
        ),
        Option(
            "null_prior", "Prior of what the null leaves free: an allele frequency, common rate or variance."
        ),
    )
}
