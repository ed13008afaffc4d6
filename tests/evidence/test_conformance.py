"""Every model, prior, kind of null and quantity: a value that brute force confirms, or a reason."""

import re
from dataclasses import replace
from itertools import product
from math import sqrt

import pytest

import symevidence as se
from symevidence.evidence import QUANTITIES
from tests.evidence.brute_force import Problem
from tests.evidence.catalogue import MODELS, PRIORS
from tests.evidence.joint_catalogue import EXAMPLES

WITHOUT_PRIOR = {"mle", "likelihood_region", "ev_asymptotic", "p_value", "berger_bound", "min_bf01"}
WITHOUT_PRIOR |= {"likelihood", "profile_likelihood"}
WITHOUT_NULL = {"marginal", "mle", "map", "mrbe", "plausible_region", "plausible_content", "rb_region"}
WITHOUT_NULL |= {"hpd_region", "likelihood_region", "likelihood", "profile_likelihood", "prior_density"}
WITHOUT_NULL |= {"posterior_density", "rb_at", "surprise", "prior_conflict"}
WITHOUT_NULL |= {"posterior_mean", "posterior_sd", "posterior_quantile", "credible_interval"}
# These have tests of their own, against BayesFactor or by hand.
ELSEWHERE = {"sample_size", "bf_inclusion", "bic_bf01", "bic_bf10", "max_bf10", "min_posterior_null"}
# Brute force takes seconds for these, so they are in a smaller share.
SLOW = {"power", "power_null", "prior_conflict"}
# For chi_square and f these are within the work budget only under gamma priors, as the manual says.
OVER_OUTCOMES = {"power", "power_null", "bias_against", "bias_in_favor"}
NULLS = [("point", "two-sided"), ("point", "greater"), ("point", "less"), ("interval", "two-sided")]


def name(example):
    return example.text.partition("(")[0]


def refusals(model, prior, kind):
    """The words of each refusal that is allowed, with whether this problem gives cause for it."""
    is_open = name(prior) in ("flat", "jeffreys")
    lo, hi = model.space
    return {
        "outside the parameter space": not is_open and (prior.lo < lo or prior.hi > hi),
        "improper": is_open,
        "Fisher information": name(prior) == "jeffreys" and model.information is None,
        "prior for regression": name(prior) == "zellner_siow" and name(model) != "regression",
        "point mass": bool(prior.atoms),
        "no mass": name(prior) == "point" or prior.lo >= model.point or name(model) == "regression",
        "outside the support": not prior.lo <= model.point <= prior.hi or name(prior) == "point",
        "for a point null": kind == "interval",
        "sharp null": kind == "interval",
        "regression": name(model) == "regression",
        "modes of the predictive density": not isinstance(model.outcomes, range),
        "only single": not isinstance(model.outcomes, range),
        "towards inf could not": name(model) == "normal_variance",
        "no data give such strong evidence": True,
        "distribution of other data": name(model) == "custom",
    }


def numbers(result):
    return [float(end) for pair in result for end in pair] if hasattr(result, "__iter__") else [float(result)]


def test_the_catalogues_have_every_family():
    texts = " ".join(f"{example.model} {example.prior}" for example in EXAMPLES)
    used = set(re.findall(r"\w+(?=\()", texts))
    assert set(se.models.MODELS) <= {*map(name, MODELS), *used}
    assert set(se.priors.PRIORS) <= {*map(name, PRIORS), *used}


@pytest.mark.parametrize("prior", PRIORS, ids=name)
@pytest.mark.parametrize("model", MODELS, ids=name)
def test_conformance(model, prior, share):
    given = prior
    if name(prior) == "jeffreys" and model.information:
        prior = replace(prior, density=lambda x: sqrt(model.information(x)))
    faults, checked = [], 0
    expected = {null: Problem(model, prior, getattr(model, null[0]), null[1]) for null in NULLS}
    for index, (quantity, (kind, side)) in enumerate(product(QUANTITIES, NULLS)):
        if quantity in ELSEWHERE or (quantity in WITHOUT_NULL and kind == "interval"):
            continue
        if quantity in WITHOUT_PRIOR:
            if prior.text != "flat":
                continue
        elif not share(index // len(NULLS) + index, MODELS.index(model), prior.text):
            continue
        if quantity in OVER_OUTCOMES and name(model) in ("chi_square", "f") and name(prior) != "gamma":
            continue
        if quantity in SLOW and not share(index, PRIORS.index(given), model.text):
            continue
        options = {"at": model.at} if "at" in QUANTITIES[quantity].options else {}
        checked += 1
        try:
            got = se.evaluate(
                quantity, model.text, prior.text, getattr(model, kind), side, digits=12, **options
            )
        except se.SymevidenceError as error:
            if not any(
                cause and words in str(error) for words, cause in refusals(model, prior, kind).items()
            ):
                faults.append(f"{quantity}, {kind}, {side}: {error}")
            continue
        wanted = numbers(getattr(expected[kind, side], quantity)())
        if numbers(got) != pytest.approx(wanted, rel=2e-5, abs=2e-7):
            faults.append(f"{quantity}, {kind}, {side}: {got} is not {wanted}")
    assert checked
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.model)
def test_conformance_in_several_parameters(example):
    problem = {"model": example.model, "prior": example.prior, "null": example.null, "data": example.data}
    for quantity, (wanted, options, tolerance) in example.expected().items():
        got = se.evaluate(quantity, **problem, digits=7, **options)
        assert float(got) == pytest.approx(wanted, rel=tolerance), quantity
