"""Random formulas are typeset as different authors would, read back, and compared with mpmath's value."""

import re
from dataclasses import dataclass
from random import Random

import mpmath
import pytest
import sympy

from symevidence.claims import Claim, verify_claim
from symevidence.errors import SymevidenceError
from symevidence.formula.given import GivenFormula, stated
from symevidence.parsing import read_formula

LETTERS = {
    "n": ("n", "n", "13/7"),
    "k": ("k", "k", "5/9"),
    "sigma": (r"\sigma", "σ", "8/5"),
    "xbar": (r"\bar{x}", "x̄", "7/11"),
    "theta_0": (r"\theta_0", "θ₀", "3/8"),
}
POINT = {name: value for name, (*_, value) in LETTERS.items()}
FUNCTIONS = {
    "exp": mpmath.exp,
    "log": mpmath.log,
    "sqrt": mpmath.sqrt,
    "abs": abs,
    "gamma": mpmath.gamma,
    "factorial": mpmath.factorial,
    "Phi": mpmath.ncdf,
    "-": lambda x: -x,
}
OPERATIONS = {
    "+": lambda a, b: a + b,
    "minus": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "beta": mpmath.beta,
    "max": max,
}
SUM, PRODUCT, POWER, ATOM = range(4)


def tree(random, depth):
    if not depth or random.random() < 0.15:
        return random.choice([*LETTERS, *LETTERS, "1", "2", "3", "10", "0.25", "pi"])
    if random.random() < 0.3:
        return random.choice(list(FUNCTIONS)), tree(random, depth - 1)
    operation = random.choice([*OPERATIONS, "*", "*", "/", "+"])
    return (
        operation,
        tree(random, depth - 1),
        tree(random, min(depth - 1, 1) if operation == "^" else depth - 1),
    )


def value(node):
    """Raises ArithmeticError or ValueError unless every part is real and of ordinary size."""
    if isinstance(node, str):
        return +mpmath.pi if node == "pi" else mpmath.mpf(POINT.get(node, node))
    parts = [value(part) for part in node[1:]]
    found = (FUNCTIONS | OPERATIONS)[node[0]](*parts)
    is_signed = (
        node[0] in ("^", "beta", "gamma", "factorial") and min(parts[: 1 if node[0] == "^" else 2]) < 0
    )
    if is_signed or not isinstance(found, mpmath.mpf) or not 1e-4 < abs(found) < 1e4:
        raise ArithmeticError
    return found


def plain(node):
    if isinstance(node, str):
        return node
    head, *parts = node[0], *map(plain, node[1:])
    return (
        f"{head}({', '.join(parts)})"
        if head not in ("+", "minus", "*", "/", "^")
        else (f"(({parts[0]}) {head.replace('minus', '-')} ({parts[1]}))")
    )


@dataclass
class Style:
    """It uses no more brackets than its author thinks are needed."""

    random: Random
    brackets: tuple[tuple[str, str], ...]
    times: tuple[str, ...]
    fractions: tuple[str, ...]
    is_tex: bool = True

    def bracketed(self, text):
        left, right = self.random.choice(self.brackets)
        return f"{left}{text}{right}"

    def at(self, node, level):
        text, own = self.set(node)
        return text if own >= level else self.bracketed(text)

    def script(self, node):
        text = self.at(node, SUM)
        if not self.is_tex:
            return {"2": "²", "3": "³"}.get(text, f"^{self.at(node, ATOM)}")
        return f"^{text} " if len(text) == 1 and self.random.random() < 0.5 else f"^{{{text}}}"

    def call(self, name, *parts):
        return name + f"({', '.join(self.at(part, SUM) for part in parts)})"

    def set(self, node):
        choose, slash = self.random.choice, "\\" * self.is_tex
        match node:
            case "pi":
                return (r"\pi " if self.is_tex else "π"), ATOM
            case str():
                return (LETTERS[node][not self.is_tex] + " " * self.is_tex if node in LETTERS else node), ATOM
            case ("+" | "minus" as sign, a, b):
                return f"{self.at(a, SUM)} {'+' if sign == '+' else '-'} {self.at(b, PRODUCT)}", SUM
            case ("-", a):
                return f"-{self.at(a, PRODUCT)}", SUM
            case ("*", a, b):
                left, right, sign = self.at(a, PRODUCT), self.at(b, POWER), choose(self.times)
                is_unclear = right[0].isdigit() or "/" in left or "|" in left + right
                return f"{left}{self.times[0] if is_unclear else sign}{right}", PRODUCT
            case ("/", a, b) if (fraction := choose(self.fractions)) != "/":
                return fraction % (self.at(a, SUM), self.at(b, SUM)), POWER
            case ("/", a, b):
                return f"{self.at(a, PRODUCT)}/{self.at(b, POWER)}", PRODUCT
            case ("^", a, b):
                return self.at(a, ATOM).rstrip() + self.script(b), POWER
            case ("exp", a):
                return choose([f"e{self.script(a)}", f"{slash}exp{self.bracketed(self.at(a, SUM))}"]), POWER
            case ("log", a):
                return slash + choose(["log", "ln"]) + self.bracketed(self.at(a, SUM)), POWER
            case ("sqrt", a) if self.is_tex:
                return choose([rf"\sqrt{{{self.at(a, SUM)}}}", f"{self.at(a, ATOM)}^{{1/2}}"]), POWER
            case ("sqrt", a):
                return "√" + self.bracketed(self.at(a, SUM)), POWER
            case ("abs", a):
                forms = [r"\left|%s\right|", r"\lvert %s\rvert "] * self.is_tex or ["abs(%s)"]
                return choose([*forms, "|%s|"] if "abs" not in str(a) else forms) % self.at(a, SUM), ATOM
            case ("factorial", a):
                return self.at(a, ATOM) + "! ", POWER
        names = {
            "gamma": (r"\Gamma", "Γ"),
            "Phi": (r"\Phi", "Φ"),
            "beta": (r"\mathrm{B}", "B"),
            "max": (r"\max", "max"),
        }
        return self.call(names[node[0]][not self.is_tex], *node[1:]), ATOM


SIZED = (r"\left(", r"\right)"), (r"\left[", r"\right]"), (r"\left\{", r"\right\}"), (r"\Bigl(", r"\Bigr)")
STYLES = {
    "displayed": (SIZED, (r" \cdot ", r"\,", " "), (r"\frac{%s}{%s}", r"\dfrac{%s}{%s}")),
    "in a line": ((("(", ")"), ("[", "]"), (r"\{", r"\}")), (r" \times ", ""), ("/",)),
    "plain TeX": ((("(", ")"), (r"\big(", r"\big)")), (r"\cdot ", r"\;", ""), (r"{%s \over %s}", "/")),
    "pasted": ((("(", ")"),), ("·", " ", "×"), ("/",), False),
}


def formulas(style, seed, count):
    random = Random(f"{style} {seed}")
    author = Style(random, *STYLES[style])
    while count:
        node = tree(random, random.randint(2, 4))
        try:
            right = value(node)
        except (ArithmeticError, ValueError, TypeError):
            continue
        count -= 1
        text = author.at(node, SUM)
        yield node, f"${text}$" if author.is_tex else text, right, author


def values_read(text):
    for reading in read_formula(text, sympy.symbols(list(LETTERS))).links[0].readings:
        formula = GivenFormula([stated(reading.expr)])
        try:
            yield float(formula.evaluate(12, **{x.name: POINT[x.name] for x in formula.symbols}))
        except SymevidenceError:
            yield None


def mutated(node, random):
    """One letter, number or operation is another."""
    if isinstance(node, str):
        return random.choice([other for other in (*LETTERS, "2", "3") if other != node])
    if random.random() < 0.3:
        return random.choice([x for x in (FUNCTIONS, OPERATIONS)[len(node) - 2] if x != node[0]]), *node[1:]
    at = random.randrange(1, len(node))
    return *node[:at], mutated(node[at], random), *node[at + 1 :]


@pytest.mark.parametrize("style", STYLES)
def test_the_usual_reading_is_what_the_author_meant(style, seed=0, count=40):
    for _, text, right, _ in formulas(style, seed, count):
        assert next(values_read(text)) == pytest.approx(float(right), rel=1e-9), text


@pytest.mark.parametrize("style", STYLES)
def test_a_formula_never_fails_and_its_mutant_never_holds(style, seed=1, count=4):
    for node, text, right, author in formulas(style, seed, count):
        near = [
            f"{x} {sign} {POINT[x]}{step}"
            for x in LETTERS
            for sign, step in ((">", "-1/100"), ("<", "+1/100"))
        ]
        claim = {"expression": plain(node), "assume": near}
        assert (
            verify_claim(Claim.from_mapping(claim | {"formula": text}), diagnose=False).verdict != "fails"
        ), text
        wrong = mutated(node, author.random)
        try:
            if mpmath.almosteq(value(wrong), right, 1e-9):
                continue
        except (ArithmeticError, ValueError, TypeError):
            continue
        text = f"${author.at(wrong, SUM)}$" if author.is_tex else author.at(wrong, SUM)
        outcome = verify_claim(Claim.from_mapping(claim | {"formula": text}), diagnose=False)
        assert outcome.verdict != "holds" or re.search("This takes .*`", outcome.diagnosis), text
