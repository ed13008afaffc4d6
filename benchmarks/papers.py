"""Generated papers, in which one Bayes factor in ten is wrong."""

import textwrap
from pathlib import Path
from random import Random

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import symevidence as se

RESULTS_A_PAGE, WRONG_SHARE = 10, 0.1
PROSE = "Participants saw each list twice, and we compared what they recalled in the two conditions. " * 3
CAUCHY = "cauchy(0, sqrt(2)/2)"


def _result(draw: Random) -> tuple[str, dict[str, object], float]:
    """A test as a paper gives it, the problem, and the Bayes factor that is printed."""
    n1, n2, t = draw.randint(15, 150), draw.randint(15, 150), draw.uniform(-4.5, 4.5)
    r = t / (t * t + n1 - 2) ** 0.5
    text, model, prior = draw.choice(
        [
            (f"t({n1 - 1}) = {t:.2f}", f"t({t:.4f}, {n1})", CAUCHY),
            (f"t({n1 + n2 - 2}) = {t:.2f}, n1 = {n1}, n2 = {n2}", f"t({t:.4f}, {n1}, {n2})", CAUCHY),
            (f"r({n1 - 2}) = {r:.2f}", f"correlation({r:.5f}, {n1})", "stretched_beta(1)"),
        ]
    )
    problem = {"quantity": "bf10", "model": model, "prior": prior, "null": 0}
    return text, problem, float(se.evaluate(**problem)) * (30 if draw.random() < WRONG_SHARE else 1)


def _page(draw: Random) -> str:
    sentences = []
    for text, problem, factor in (_result(draw) for _ in range(RESULTS_A_PAGE)):
        p = float(se.evaluate("p_value", problem["model"], null=0))
        sentences.append(
            f"{PROSE}We found {text}, p {'< .001' if p < 0.001 else f'= {p:.3f}'}, BF10 = {factor:.2f}."
        )
    return textwrap.fill(" ".join(sentences), 95)


def write_pdf(path: Path, pages: int, draw: Random) -> Path:
    with rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}), PdfPages(path) as document:
        for _ in range(pages):
            figure = Figure(figsize=(8.3, 11.7))
            figure.text(0.08, 0.95, _page(draw), va="top", size=9)
            document.savefig(figure)
    return path


def write_folder(path: Path, papers: int, draw: Random) -> Path:
    """Each paper is one page of text."""
    path.mkdir()
    for number in range(papers):
        (path / f"{number}.txt").write_text(_page(draw), encoding="utf-8")
    return path
