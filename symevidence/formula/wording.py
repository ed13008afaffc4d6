"""A problem in words, and the letters that the field uses for its parts."""

import re
from collections.abc import Callable
from typing import TypeGuard

from sympy import Basic, Expr, Pow, Symbol

from symevidence.calculus.families import Family, as_text
from symevidence.distributions.normal import Normal
from symevidence.distributions.statements import Statement, Statements, rewritten
from symevidence.evidence import QUANTITIES
from symevidence.models.base import Model
from symevidence.models.several import Recipe, SeveralParameters
from symevidence.parsing.statements import parse_formula_of_names
from symevidence.problem.problem import Problem
from symevidence.problem.relations import Relations
from symevidence.render import expression_latex, expression_text
from symevidence.render.derivation import Prose
from symevidence.render.escape import escape_latex
from symevidence.render.latex import inline_latex
from symevidence.special import Label
from symevidence.special.samples import Element, element_at

Show = Callable[[Basic], Basic]

_TITLES = {
    "bf01": "Bayes factor for the null hypothesis",
    "bf10": "Bayes factor against the null hypothesis",
    "log_bf01": "logarithm of the Bayes factor for the null hypothesis",
    "log_bf10": "logarithm of the Bayes factor against the null hypothesis",
    "log10_bf01": "common logarithm of the Bayes factor for the null hypothesis",
    "log10_bf10": "common logarithm of the Bayes factor against the null hypothesis",
    "min_bf01": "least Bayes factor for the null hypothesis",
    "max_bf10": "greatest Bayes factor against the null hypothesis",
    "min_posterior_null": "least posterior probability of the null hypothesis",
    "bic_bf01": "BIC approximation to the Bayes factor for the null hypothesis",
    "bic_bf10": "BIC approximation to the Bayes factor against the null hypothesis",
    "bf_inclusion": "inclusion Bayes factor",
    "berger_bound": "Berger bound on the width of a point null",
    "ev": "e-value in favour of the null hypothesis",
    "ev_against": "e-value against the null hypothesis",
    "ev_asymptotic": "asymptotic e-value",
    "sev": "standardised e-value",
    "hpd_region": "region of highest posterior density",
    "map": "posterior mode",
    "marginal": "marginal likelihood",
    "mle": "maximum likelihood estimate",
    "mrbe": "maximum relative belief estimate",
    "p_value": "p-value",
    "posterior_above": "posterior probability above the null value",
    "posterior_below": "posterior probability below the null value",
    "posterior_inside": "posterior probability of the null interval",
    "posterior_null": "posterior probability of the null hypothesis",
    "posterior_sd": "posterior standard deviation",
    "power_null": "probability of evidence for the null hypothesis",
    "rb": "relative belief ratio",
    "rb_at": "relative belief ratio",
    "rb_region": "relative belief region",
    "strength": "strength of the evidence",
    "strength_directional": "directional strength of the evidence",
}
_PRIORS = {
    "normal": ("normal", "mean=mu sd=tau"),
    "cauchy": ("Cauchy", "loc=mu scale=r"),
    "student_t": ("Student t", "df=kappa loc=mu scale=gamma"),
    "laplace": ("Laplace", "loc=mu scale=b"),
    "moment": ("moment", "loc=mu scale=tau"),
    "gamma": ("gamma", "shape=a rate=b"),
    "inverse_gamma": ("inverse gamma", "shape=a scale=b"),
    "pareto": ("Pareto", "shape=a scale=b"),
    "uniform": ("uniform", "lo=a hi=b"),
    "truncated": ("truncated", "lo=l hi=u"),
    "dirichlet": ("Dirichlet", "alphas=a"),
    "jzs": ("JZS", "fixed=r random=r_s"),
    "kendall_beta": ("Kendall beta", ""),
    "hyper_g": ("hyper-g", ""),
    "jeffreys": ("Jeffreys", ""),
    "zellner_siow": ("Zellner-Siow", ""),
    "normal_inverse_gamma": ("normal-inverse-gamma", "mean=mu_0 kappa=kappa_0 shape=a_0 scale=b_0"),
}
_FIELD = r"\{(\w+)\}"
_SIDES = {"greater": "the one-sided alternative above it", "less": "the one-sided alternative below it"}
_CLASSES = {
    "all": "all priors",
    "symmetric": "priors that are symmetric about the null",
    "unimodal_symmetric": "symmetric priors that fall away from the null",
    "normal": "normal priors centred on the null, of any variance",
}
_SUMMARIES = {
    "posterior_mean": "E",
    "posterior_sd": "SD",
    "posterior_quantile": "Q",
    "credible_interval": "C",
}
_CONCLUSIONS = {
    "posterior_quantile": "The value below which the posterior has the given probability.",
    "credible_interval": "The interval that has the given posterior probability, and equal tails.",
}
_OPTION_LETTERS = {"prior_null": "pi_0", "level": "gamma", "delta": "epsilon", "tolerance": "epsilon"}


def letter_for(argument: str, slot: Symbol, owner: Family | None, problem: Problem) -> str:
    """The usual symbol for an argument that was given as a number."""
    if owner is None:
        lefts = [
            item.left.name for item in getattr(problem.null, "items", ()) if isinstance(item.left, Symbol)
        ]
        if argument == "null" and lefts:
            return f"{lefts[0].partition('_')[0]}_0"
        own = {"null": f"{problem.model.parameter.name}_0", "at": f"{problem.model.parameter.name}_1"}
        return (own | _OPTION_LETTERS).get(argument, argument)
    if owner is problem.model and argument == "n1" and owner.arguments.get("n2") is None:
        return "n"
    letters = owner.wording.letters if isinstance(owner, Model) else _PRIORS.get(owner.name, ("", ""))[1]
    letter = dict(pair.split("=") for pair in letters.split()).get(argument, argument)
    value: object = owner.arguments.get(argument)
    entries = value if _is_mapping(value) else ()
    return next((f"{letter}_{key.replace('*', '')}" for key, item in entries if item == slot), letter)


def _is_mapping(value: object) -> TypeGuard[tuple[tuple[str, object], ...]]:
    return type(value) is tuple and all(type(pair) is tuple and type(pair[0]) is str for pair in value)


def title_of(quantity: str, problem: Problem | None) -> str:
    if limit := re.fullmatch(r"lim\((.*)\) (.*)", quantity):
        return f"{title_of(limit[2], None)}, in the limit as {limit[1].replace('->', 'tends to')}"
    if expansion := re.fullmatch(r"(.*) as (.* -> .*)", quantity):
        return f"{title_of(expansion[1], None)}, as {expansion[2].replace('->', 'tends to')}"
    title = f"The {_TITLES.get(quantity, quantity.replace('_', ' '))}"
    if problem is None or not problem.model.wording.subject:
        return title
    title += f": {problem.model.wording.subject}"
    if problem.prior is None or isinstance(problem.prior, Statements):
        return title
    if problem.prior.studies:
        return f"{title}, after an earlier study"
    prior = _prior_name(problem.prior)
    return f"{title}, under {'an' if prior[0] in 'aeio' else 'a'} {prior} prior"


def subject_of(problem: Problem, quantity: str) -> Expr | None:
    """What an estimate or a region describes, where it is named or is the only parameter."""
    if "of" not in QUANTITIES[quantity].options or problem.model.wording.tests_terms:
        return None
    if "of" in problem.options:
        return parse_formula_of_names(problem.options["of"])
    if isinstance(problem.model, Statements):
        parameters = problem.structure.parameters
        return Symbol(parameters[0].name) if len(parameters) == 1 and problem.null is None else None
    return None if isinstance(problem.model, SeveralParameters) else Symbol(problem.model.parameter.name)


def label_for(label: Label, subject: Expr | None) -> Label:
    """The name of the result, with what it describes in the place of a dot or of theta."""
    if subject is None:
        return label
    latex, text = inline_latex(subject), expression_text(subject)
    if label.text in _SUMMARIES:
        head = label.latex.partition("(")[0]
        return Label(rf"{head}({latex} \mid x)", f"{_SUMMARIES[label.text]}({text} | x)")
    if label.latex.startswith(r"\hat\theta"):
        hat = rf"\hat{{{latex}}}" if subject.is_Symbol else rf"\widehat{{{latex}}}"
        return Label(label.latex.replace(r"\hat\theta", f"{{{hat}}}"), label.text)
    return label


def conclusion(quantity: str, reason: str) -> str:
    """The last step's sentence. The manual's summary of a quantity may speak of its options by name."""
    return _CONCLUSIONS.get(quantity, reason)


def _prior_name(prior: Family) -> str:
    return _PRIORS.get(prior.name, (prior.name.replace("_", " "),))[0]


def opening(problem: Problem, show: Show) -> list[tuple[str, Prose]]:
    """The model, the prior, the hypotheses and the options. `show` writes a formula for the reader."""
    parameter = show(problem.model.parameter)
    lines = [("Model", _model(problem.model, parameter, show))]
    if problem.prior is not None:
        lines.append(("Prior", _prior(problem, problem.prior.original, parameter, show)))
        lines += [("Earlier data", _model(study.model, parameter, show)) for study in problem.prior.studies]
    if problem.null is not None:
        lines.append(("Hypotheses", _hypotheses(problem, parameter, show)))
    given = dict(problem.options)
    if given.get("over") in _CLASSES:
        lines.append(("Priors", (f"The bound is over {_CLASSES[given.pop('over')]}.",)))
    if "of" in given and not problem.model.wording.tests_terms:
        lines.append(("Of interest", (show(parse_formula_of_names(given.pop("of"))), ".")))
    options = [(f"{name.replace('_', ' ')} ", _part(value, show)) for name, value in given.items()]
    if options:
        lines.append(("Options", (*(piece for pair in options for piece in (", ", *pair)), ".")[1:]))
    return lines


def _has_one_parameter(problem: Problem) -> bool:
    return not (isinstance(problem.model, SeveralParameters) or problem.model.wording.tests_terms)


def _model(model: Model, parameter: Basic, show: Show) -> Prose:
    if isinstance(model, Statements):
        is_sample = any(item.indexed for item in model.items)
        return *_law(model, None, show)[:-1], ", independently." if is_sample else "."
    known, given = model.wording, {name: _part(value, show) for name, value in model.arguments.items()}
    others = {"_": parameter, "call": _part(model, show, named=True)}
    others |= {name.name: show(name) for name in getattr(model, "parameters", ())}

    def filled(sentence: str) -> Prose:
        pieces = enumerate(re.split(_FIELD, sentence))
        return tuple((others | given)[piece] if index % 2 else piece for index, piece in pieces if piece)

    if known.for_several and type(model.arguments.get(model.statistic or "")) is tuple:
        return filled(known.for_several)
    forms = [(sentence, set(given)) for sentence in known.sentences]
    if known.for_one and given.get(model.size or "") == 1:
        forms.insert(0, (known.for_one, given.keys() - {model.size}))
    fitting = (form for form, names in forms if set(re.findall(_FIELD, form)) - others.keys() == names)
    return filled(next(fitting, "{call}."))


def prior_in_statements(problem: Problem) -> Statements | None:
    """The prior of each parameter, if it was given so, or as one prior that stands for such statements."""
    model, prior = problem.model, problem.original_prior
    if isinstance(model, Recipe) and prior is not None and not isinstance(prior, Statements):
        laws = model.priors(prior)
        return None if prior in laws.values() else Statements.giving(laws)
    return prior if isinstance(prior, Statements) else None


def _prior(problem: Problem, prior: Family, parameter: Basic, show: Show) -> Prose:
    prior = prior_in_statements(problem) or prior
    ending = "." if problem.alternative == "two-sided" else ", cut to the side of the alternative."
    return *_law(prior, parameter if _has_one_parameter(problem) else None, show)[:-1], ending


def _law(law: Family, parameter: Basic | None, show: Show) -> Prose:
    """theta ~ beta(a, b), or each statement of a model in statements."""
    statements = map(_indexed, law.items) if isinstance(law, Statements) else [(parameter, law)]
    pieces: list[str | Basic] = []
    for left, right in statements:
        sign = (r"\sim", "~") if isinstance(right, Family) else ("=", "=")
        pieces += [
            "; ",
            _joined([_part(left, show), sign, _part(right, show)]) if left else _part(right, show),
        ]
    return *pieces[1:], "."


def indices_in(model: Model) -> dict[str, str]:
    """The index with which each list was written, where that is not i."""
    items = model.items if isinstance(model, Statements) else ()
    return {name: s.index for s in items for name in s.indexed if s.index and s.index != "i"}


def _indexed(statement: Statement) -> tuple[Basic, object]:
    """Its two sides, with an index on each name that was written with one."""

    def indexed(expr: Expr) -> Expr:
        bare = expr.xreplace({element: element.column for element in expr.atoms(Element)})
        return bare.xreplace(
            {
                x: element_at(x, statement.index or "i")
                for x in bare.free_symbols
                if x.name in statement.indexed
            }
        )

    return indexed(statement.name), rewritten(statement.law, indexed)


def _hypotheses(problem: Problem, parameter: Basic, show: Show) -> Prose:
    null, (first, second) = problem.null, (Label(f"H_{{{k}}}\\colon", f"H{k}:") for k in (0, 1))
    side = {"greater": (">", ">"), "less": ("<", "<")}.get(problem.alternative, (r"\neq", "!="))

    def sharp(left: Basic, right: Basic, sign: tuple[str, str]) -> Prose:
        return (
            _joined([first, left, ("=", "="), right]),
            " against ",
            _joined([second, left, sign, right]),
            ".",
        )

    if problem.model.wording.tests_terms:
        if not isinstance(null, Expr):
            return _joined([first, _part(null, show)]), ", against the model that keeps those terms."
        terms = problem.options.get("terms", "all of them")
        return _joined([first, _part("no fixed terms", show)]), f", against {terms}."
    if isinstance(null, Expr):
        return sharp(parameter, show(null), (">", ">") if null == problem.model.only_null else side)
    rest = {"greater": "values above", "less": "values below"}.get(problem.alternative, "the rest")
    if type(null) is tuple and _has_one_parameter(problem):
        lo, hi = map(show, null)
        return _joined([first, lo, (r"\leq", "<="), parameter, (r"\leq", "<="), hi]), f" against {rest}."
    if isinstance(null, Relations) and null.is_sharp and len(null.items) == 1:
        left, right = (_part(end, show) for end in (null.items[0].left, null.items[0].right))
        if not (isinstance(left, Label) or isinstance(right, Label)):
            return sharp(left, right, side)
    if isinstance(null, Relations):
        parts = [
            part
            for left, sign, right in null.items
            for part in ((r",\;", ","), _part(left, show), (sign, sign), _part(right, show))
        ]
        rest = _SIDES.get(problem.alternative, "no such constraint" if null.is_sharp else "its complement")
        return _joined([first, *parts[1:]]), f", against {rest}."
    rest = _SIDES.get(problem.alternative, "no such constraint")
    return _joined([first, _part(null, show)]), f", against {rest}."


def _part(value: object, show: Show, named: bool = False) -> Basic:
    """An argument of any kind. A distribution's are named where conventions differ."""
    if isinstance(value, Basic):
        return show(value)
    if value and _is_mapping(value):
        keyed = ((rf"\text{{{escape_latex(key)}}}\colon", f"{key}:") for key, _ in value)
        return _call(
            "", [_joined([key, _part(item, show)]) for key, (_, item) in zip(keyed, value, strict=True)]
        )
    if type(value) is tuple:
        return _call("", [_part(item, show) for item in value])
    if isinstance(value, Statements):
        return _joined(
            [(part, part) if isinstance(part, str) else part for part in _law(value, None, show)[:-1]]
        )
    if not isinstance(value, Family):
        text = as_text(value).replace("_", " ")
        return Label(rf"\text{{{escape_latex(text)}}}", text)
    if isinstance(value, Normal):
        mean, sd = (show(argument) for argument in value.arguments.values())
        is_root = sd.is_Pow or any(factor.is_Pow for factor in sd.args)
        variance = sd**2 if is_root or sd == 1 else Pow(sd, 2, evaluate=False)
        return _call("N", [mean, variance])
    parts = []
    for name, argument in value.arguments.items():
        shown = _part(argument, show)
        is_plain = (not named and name not in ("sd", "rate")) or shown == Symbol(name)
        parts.append(
            shown if is_plain else _joined([(rf"\text{{{escape_latex(name)}}}", name), ("=", "="), shown])
        )
    return _call(value.name if named else _prior_name(value), parts)


def _call(name: str, parts: list[Basic]) -> Label:
    latex, text = (", ".join(map(write, parts)) for write in (expression_latex, expression_text))
    head = rf"\text{{{escape_latex(name)}}}" * bool(name)
    return Label(f"{head}({latex})", f"{name}({text})") if parts else Label(head, name)


def _joined(parts: list[Basic | tuple[str, str]]) -> Label:
    pairs = [
        part if type(part) is tuple else (expression_latex(part), expression_text(part)) for part in parts
    ]
    return Label(
        " ".join(latex for latex, _ in pairs),
        " ".join(text for _, text in pairs).replace(" ,", ",").replace(" ;  ", "; "),
    )
