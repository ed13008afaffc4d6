"""Fuzz the reader of printed formulas with whole texts: left sides, chains, definitions and prose.

    python benchmarks/fuzz_formulas.py --seconds 600

Each text is read, and its left side is worked out for some quantity. A finding is as for `fuzz_grammars.py`.
"""

import argparse
import random
import resource
import signal
import time
from functools import partial

from fuzz_grammars import LATEX_ATOMS, LATEX_FORMS, MEMORY_BYTES, SYMBOLS, draw, finding, grow, stall

from symevidence.budget import deadline
from symevidence.claims import Claim
from symevidence.claims.left_side import LeftSide, usual_name
from symevidence.evidence import QUANTITIES
from symevidence.parsing.latex import Purpose, read_formula


def listed(forms: str) -> list[str]:
    return [form.strip() for form in forms.split(" ; ")]


ATOMS = [*LATEX_ATOMS, "x", "n", "w", "w", "2e-1", "1{,}961", "1·5", "x_i", "x_{(n)}", "z_{0.975}", r"\ldots"]
FORMS = LATEX_FORMS + (
    listed(r"""√@ ; \sum_i @ ; \prod_{j=1}^{@} @ ; \prod @ ; \int @ dx ; \int_0^{@} @ d\sigma^2
    ; x_1 + \cdots + @ ; (@)_{@}
    ; \mathrm{Beta}(@ \mid @, @) ; N(@ | @, @) ; \mathrm{Gamma}(@;@, @) ; t_{@}(@)
    ; {}_2F_1(@, @;@;@) ; P(Z > @) ; h(@)
    ; \mathbb{1}(@ < @) ; \begin{cases} @ & @ > @ \\ @ & \text{otherwise} \end{cases}
    ; \underbrace{@}_{@} ; [@, @]
    ; @ \pm @ ; @ \wedge @ ; z_{@/2} ; \mathrm{Pareto}(@ | @, @) ; B(@;@, @) ; @^{(@)} ; \max_i @""")
)
LETTERS = [
    *"xnkD0",
    r"\theta",
    r"\theta_0",
    "H_0",
    "H_1",
    r"\theta > 0",
    r"\theta = \theta_0",
    r"\sigma^2",
    "",
]
NAMES = listed(r"""B_{01} ; BF_{10}(@) ; BF[@:@] ; p(@ | @) ; P(@ | @, @) ; \pi(@) ; m_0(@) ; E(@ | @)
    ; \mathrm{Var}(@) ; \hat\mu
    ; K ; \underline{B} ; \mathrm{LBF} ; \tau_n^2 ; \text{Bayes factor} ; B^{@}_{@} ; f_{@}(@;@)
    ; P(|@| \ge @)""")
AROUND_NAMES = listed(r"""@ ; @ ; \log @ ; 2\ln @ ; 1 - @ ; \frac{@}{@} ; @ @ ; @ + @ ; @^2 ; \sqrt{@}
    ; \int @ d\theta ; e^{@} ; 1/@
    ; \sup_\theta @ ; \lim_{n \to \infty} @ ; \arg\max_x @""")
SIGNS = ["=", "=", "=", r"\approx", r"\le", ">", r"\propto", r"\to", r"\sim"]
CLAUSES = listed(r"""w = @ ; w = @ = @ ; h(u) = u + @ ; 1/w^2 = @ ; n = @ ; @ = @ ; @ > @
    ; k = 0, 1, \ldots, @ ; n \in \mathbb{N}
    ; @ \in \{@, @\} ; @ \in (@, @] ; n \to \infty ; @ \text{ is the size} ; \text{ for large } @
    ; (3) ; @""")
JOINTS = [", ", r", \quad ", r" \text{ where } ", r" \text{ if } ", " and ", r" \\ ", r" \Rightarrow "]
PROBLEM = {"model": "normal(n, xbar, sd)", "prior": "normal(0, k)", "null": "0", "formula": "0"}


def printed_formula(rng: random.Random) -> str:
    names = [grow(rng, LETTERS, NAMES, 1) or "K" for _ in range(4)]
    forms = [grow(rng, names, AROUND_NAMES, 2) for _ in range(rng.choice((0, 1, 1, 2)))]
    forms += [draw(rng, ATOMS, FORMS) if rng.random() < 0.5 else grow(rng, ATOMS, FORMS, 1)]
    forms += [grow(rng, ATOMS, FORMS, 1)] * (rng.random() < 0.2)
    text = forms[0] + "".join(f" {rng.choice(SIGNS)} {form}" for form in forms[1:])
    for _ in range(rng.choice((0, 0, 1, 2, 3))):
        first, *rest = rng.choice(CLAUSES).split("@")
        text += rng.choice(JOINTS) + first + "".join(grow(rng, ATOMS, FORMS, 1) + part for part in rest)
    cut = rng.randrange(len(text) + 1)
    return text if rng.random() < 0.85 else text[:cut] + text[cut + rng.randint(1, 6) :]


def read(quantity: str, has_list: bool, text: str) -> object:
    purpose = Purpose(usual_name(quantity), "theta" if quantity.endswith("density") else None)
    printed = read_formula(text, SYMBOLS, lists=SYMBOLS[:has_list], purpose=purpose)
    side = LeftSide.of(printed.subjects, Claim.from_mapping(PROBLEM | {"quantity": quantity}), SYMBOLS)
    return side.solved(printed.links[-1]).readings[0].expr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=60, help="of processor time")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGVTALRM, stall)
    rng, texts, findings, end = random.Random(options.seed), 0, 0, time.process_time() + options.seconds
    while time.process_time() < end:
        text, quantity, has_list = printed_formula(rng), rng.choice(list(QUANTITIES)), rng.random() < 0.3
        texts += 1
        if found := finding(partial(read, quantity, has_list), text):
            findings += 1
            print(f"text {texts}, {quantity}, {has_list=}, {found}: {text!a}", flush=True)
    print(f"{texts:,} texts, findings: {findings}")
    return int(findings > 0)


if __name__ == "__main__":
    with deadline("fuzz", 10**6):  # for the reason given in fuzz_grammars.py
        raise SystemExit(main())
