"""Fuzz the plain-text, LaTeX and statements grammars, and the printers and the engine behind them.

    python benchmarks/fuzz_grammars.py --seconds 300

A finding is an exception that is not symevidence's own, or a text that takes over a second of processor
time, and one more for each 1,000 characters; statements, which are also derived and evaluated on a small work
budget, start from ten. The exit status is 1 if there is one. The same seed gives the same texts. Needs Linux.
"""

import argparse
import random
import re
import resource
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import sympy

from symevidence import evaluate
from symevidence.budget import SECOND, Budget, deadline
from symevidence.errors import SymevidenceError
from symevidence.parsing import parse_expression, parse_formula, parse_term
from symevidence.parsing.functions import FUNCTIONS
from symevidence.render import expression_latex, expression_text

MEMORY_BYTES = 2 * 2**30
SYMBOLS = sympy.symbols("x n k xbar pi_0 sd theta")
NUMBERS = ["0", "1", "2", "3", "24", "0.5", "1.96", ".001", "1000", "999999937", "0.123456789", "9" * 60]
PLAIN_ATOMS = [*NUMBERS, "1e9", "1e-90", "1e400", "7e19000", "-1", "pi", "inf", "x", "n", "k", "θ", "lambda"]
PLAIN_FORMS = ["@ + @", "@ - @", "@*@", "@/@", "@^@", "(@)^(@)", "(@)", "-@", "(@)!", "√(@)", "(@)²"] * 6
PLAIN_FORMS += [f"{name}({', '.join('@' * f.fewest)})" for name, f in FUNCTIONS.items()]
PLAIN_FORMS += ["root(@, x, @, @)", "integral(@, x, @, @)", "sum(@, k, @, @)", "exp(@*log(@))", "sqrt(@)"] * 2
PLAIN_FORMS += ["t(@, n1=@)", "[@, @]", "mixture(@, beta(@, @), '@')"]
LATEX_ATOMS = [
    *NUMBERS,
    "10^{90}",
    "x",
    "n",
    "k",
    "e",
    r"\bar{x}",
    r"\pi_0",
    r"\pi",
    "sd",
    r"\theta",
    r"\infty",
]
LATEX_FORMS = [
    "@ + @",
    "@ - @",
    "@ @",
    r"@ \cdot @",
    "@/(@)",
    "(@)^{@}",
    r"\frac{@}{@}",
    r"\left[@\right]",
] * 3
LATEX_FORMS += [
    r"\sqrt{@}",
    r"\sqrt[@]{@}",
    "e^{@}",
    r"\exp\{@\}",
    r"\log(@)",
    r"\ln @",
    r"\log_{@} @",
    "|@|",
]
LATEX_FORMS += [r"\Gamma(@)", r"\Phi(@)", "B(@, @)", r"\binom{@}{@}", "(@)!", r"{@ \over @}", r"\max(@, @)"]
LATEX_FORMS += [r"\int_{@}^{@} @ \, du", r"\sum_{j=@}^{@} @", "I_{@}(@, @)", "K_{@}(@)", "$BF_{01} = @$"]
# In a law, @ is any formula, # a positive one and % a probability.
LAWS = [
    "normal(@, #)",
    "normal(@, #)",
    "cauchy(@, #)",
    "gamma(#, #)",
    "beta(#, #)",
    "uniform(@, @)",
    "laplace(@, #)",
]
LAWS += ["exponential(#)", "lognormal(@, #)", "weibull(#, #)", "pareto(#, #)", "student_t(#, @, #)"]
LAWS += [
    "inverse_gamma(#, #)",
    "truncated(normal(@, #), @, @)",
    "custom(#*exp(-y*#), lo=0, hi=@)",
    "point(@)",
]
LAWS += ["mixture(%, normal(@, #), point(@))", "flat", "jeffreys"]
COUNT_LAWS = ["poisson(#)", "binomial(5, %)", "binomial(x, %)", "bernoulli(%)", "geometric(%)"]
COUNT_LAWS += ["multinomial(p)", "multinomial([%, 1 - %, 0])"]
PRIORS = {
    "a": ["normal(0, 1)", "flat", "cauchy(0, 0.707)", "uniform(-1, 2)"],
    "s": ["gamma(2, 1)", "jeffreys", "inverse_gamma(1, 0.15)", "uniform(0, 3)"],
    "q": ["beta(2, 3)", "flat", "uniform(0, 0.5)"],
    "p": ["dirichlet(1)", "dirichlet([1, 2, 3])", "jeffreys"],
}
STATED_ATOMS = {
    "@": ["a", "a", "a", "s", "x", "0", "1", "2.5", "-1", "a + s*x", "t"],
    "#": ["s", "s", "1", "2", "0.5", "exp(a)", "s*x", "sqrt(s)", "q"],
    "%": ["q", "q", "0.3", "q^2", "1/(1 + exp(-a))", "Phi(a*x)", "p[1]"],
}
ODD_ATOMS = [
    "y",
    "x[i]",
    "t[i]",
    "a[j]",
    "y[2]",
    "p",
    "inf",
    "pi",
    "0",
    "1e400",
    "1e-90",
    "[1, 2]",
    "n",
    "'a'",
]
NULLS = [
    "A = @",
    "A = 0",
    "A = 0.5",
    "A < @",
    "A > 0.5",
    "0 < A < @",
    "abs(A) < #",
    "@ < @",
    "p = [%, %, %]",
    "0",
]
LISTS = [
    "[1, 2, 3]",
    "[0, 1, 1]",
    "[0.4, 1.2, 2.5]",
    "[2, 2, 2]",
    "[0, 0, 0]",
    "[-1.5, 0, 4]",
    "[1]",
    "1",
    "3",
]
LISTS += ["[1, 2, 3]", "[0, 1, 0]", "0", "[1e-90, 1, 1e90]", "[]", "[1/3, u, 2]", "sqrt(2)"]
QUANTITIES = [
    "bf10",
    "bf10",
    "marginal",
    "posterior_mean",
    "posterior_sd",
    "posterior_null",
    "rb",
    "mle",
    "map",
]
QUANTITIES += ["credible_interval", "ev", "strength", "p_value"]
PARTING = " ¦ "
NOISE = [
    *"()[]{}^_\\$&#%=,.;|!'\"-e0 \n\0²₀é中٣",
    r"\left",
    r"\right.",
    r"\mathrm",
    r"\bar",
    r"\\",
    "**",
    "\ud800",
]


class Stall(BaseException):
    pass


def grow(rng: random.Random, atoms: Sequence[str], forms: Sequence[str], depth: int) -> str:
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(atoms)
    first, *rest = rng.choice(forms).split("@")
    return first + "".join(grow(rng, atoms, forms, depth - 1) + part for part in rest)


def draw(rng: random.Random, atoms: Sequence[str], forms: Sequence[str]) -> str:
    """A well-formed text, sometimes nested deep or repeated, and sometimes damaged."""
    text = grow(rng, atoms, forms, rng.randint(1, 4))
    if rng.random() < 0.05:
        first, *rest = rng.choice(forms).split("@")
        after = "".join(part + rng.choice(atoms) for part in rest[:-1]) + rest[-1]
        times = rng.choice((3, 5, 7, 20, 45, 2000))
        text = first * times + text + after * times
    return damaged(rng, text)


def damaged(rng: random.Random, text: str) -> str:
    for _ in range(rng.choice((0, 0, 0, 1, 3))):
        start = rng.randint(0, len(text))
        end = start + rng.choice((0, 1, 5))
        text = (
            text[:start]
            + rng.choice(["", rng.choice(NOISE), text[start:end] * rng.choice((2, 999))])
            + text[end:]
        )
    return text


def filled(rng: random.Random, template: str) -> str:
    """The template with a formula in each place: mostly one that suits it, and now and then any."""

    def formula(place: re.Match[str]) -> str:
        atoms = STATED_ATOMS[place[0]]
        if rng.random() < 0.9:
            return rng.choice(atoms)
        return grow(rng, atoms + ODD_ATOMS, PLAIN_FORMS, rng.randint(0, 2))

    return re.sub("[@#%]", formula, template)


def draw_problem(rng: random.Random) -> str:
    """The quantity, model, prior, null, `of` and data of a problem in statements, in one text."""

    def uses(name: str, text: str) -> bool:
        return re.search(rf"\b{name}\b", text) is not None

    model = filled(rng, f"{rng.choice(['y', 'y', 'y[i]'])} ~ {rng.choice(LAWS + COUNT_LAWS)}")
    if uses("t", model):
        model += filled(rng, rng.choice(["; t = @*@", "; t ~ normal(a, 1)", f"\nt[i] ~ {rng.choice(LAWS)}"]))
    names = [name for name in PRIORS if uses(name, model)] or ["a"]
    laws = (
        rng.choice(PRIORS[name]) if rng.random() < 0.85 else filled(rng, rng.choice(LAWS)) for name in names
    )
    prior = "; ".join(f"{name} ~ {law}" for name, law in zip(names, laws, strict=True))
    null = filled(rng, rng.choice(NULLS)).replace("A", rng.choice(names))
    subject = rng.choice([*names, *names, filled(rng, "@"), filled(rng, "#")])
    data = "; ".join(f"{name} = {rng.choice(LISTS)}" for name in "yx" if uses(name, model + prior))
    text = PARTING.join([rng.choice(QUANTITIES), model, prior, null, subject, data])
    return damaged(rng, text) if rng.random() < 0.5 else text


def evaluate_stated(text: str) -> object:
    quantity, model, prior, null, subject, data, *_ = [*text.split(PARTING), *[""] * 5]
    is_estimate = quantity in ("posterior_mean", "posterior_sd", "mle", "map", "credible_interval")
    asked = {"of": subject} if is_estimate else {"null": null}
    with Budget(SECOND / 5, "evaluate"):
        return evaluate(quantity, model, prior, data=data, digits=3, **asked)


def finding(read: Callable[[str], object], text: str, seconds: float = 1) -> str | None:
    seconds += len(text) // 1000
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        try:
            if isinstance(result := read(text), sympy.Expr):
                expression_text(result)
                expression_latex(result)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except SymevidenceError:
        pass
    except Stall as error:
        return f"over {seconds:g} s{place_of(error)}"
    except Exception as error:
        return f"{type(error).__name__}{place_of(error)}: {str(error)[:80]}"
    return None


def place_of(error: BaseException) -> str:
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "symevidence/" in frame.filename]
    return f" in {Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else ""


def stall(*_: object) -> None:
    raise Stall


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60, help="processor time for each grammar")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--grammar", choices=("plain", "latex", "statements"), help="only this one")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGVTALRM, stall)
    in_symbols = partial(parse_formula, symbols=SYMBOLS)
    grammars = {
        "plain": (
            partial(draw, atoms=PLAIN_ATOMS, forms=PLAIN_FORMS),
            [parse_term, parse_expression, in_symbols],
            1,
        ),
        "latex": (partial(draw, atoms=LATEX_ATOMS, forms=LATEX_FORMS), [in_symbols], 1),
        "statements": (draw_problem, [evaluate_stated], 10),
    }
    findings = 0
    for name in [options.grammar] if options.grammar else grammars:
        draw_text, readers, seconds = grammars[name]
        rng, texts, end = random.Random(options.seed), 0, time.process_time() + options.seconds
        while time.process_time() < end:
            text = draw_text(rng)
            texts += 1
            if found := finding(rng.choice(readers), text, seconds):
                findings += 1
                print(f"{name} text {texts}, {found}: {text!a}", flush=True)
        print(f"{name}: {texts:,} texts", flush=True)
    print(f"findings: {findings}")
    return int(findings > 0)


if __name__ == "__main__":
    # The timer here is the stricter, and inside one deadline no text has to wait for a thread of its own.
    with deadline("fuzz", 10**6):
        raise SystemExit(main())
