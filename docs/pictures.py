"""Redraw the manual's pictures from real output. This needs pdflatex, pdftoppm and chromium."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

IMAGES = Path(__file__).resolve().parent / "images"
SYMEVIDENCE = (sys.executable, "-m", "symevidence")
LARGEST = 1100  # pixels
PAPER = """\
We used paired t tests, with a Cauchy prior of scale 0.707.
Recall improved, t(49) = 2.50, p = .016, BF10 = 2.54.
Accuracy rose, t(49) = 3.10, p = .003, BF10 = 10.1.
Responses were also faster, t(49) = 0.80, p = .43, BF10 = 4.80.
"""


def save(drawn: Path, name: str, cut_below: float = 1) -> None:
    """Trimmed to what is drawn, and in few colours, to keep the file small."""
    image = Image.open(drawn).convert("RGB")
    image = image.crop((0, 0, image.width, round(image.height * cut_below)))
    image = ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), 30, "white")
    image.thumbnail((LARGEST, LARGEST), Image.Resampling.LANCZOS)
    image.quantize(64, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, capture_output=True, check=False)

        problem = ("--model", "binomial(n, k)", "--prior", "beta(a, b)", "--null", "p")
        run(*SYMEVIDENCE, "derive", "bf01", *problem, "-o", "coin.tex")
        run("pdflatex", "-interaction=batchmode", "coin.tex")
        run("pdftoppm", "-r", "160", "-png", "-singlefile", "coin.pdf", "coin")
        save(folder / "coin.png", "derivation.png", cut_below=0.85)  # above the page number

        (folder / "paper.txt").write_text(PAPER, encoding="utf-8")
        run(*SYMEVIDENCE, "scan", "paper.txt", "--report", "report.html")
        window = ("--window-size=640,900", "--force-device-scale-factor=1.5", "--hide-scrollbars")
        run("chromium", "--headless", "--no-sandbox", *window, "--screenshot=report.png", "report.html")
        save(folder / "report.png", "scan-report.png", cut_below=0.72)  # above the key to the verdicts

        test = ("--model", "t(t=2.5, n1=50)", "--prior", "cauchy(0, sqrt(2)/2)", "--null", "0")
        run(*SYMEVIDENCE, "plot", "posterior", *test, "-o", "posterior.png")
        save(folder / "posterior.png", "savage-dickey.png")

        scales = ("--model", "t(t=2.9, n1=50)", "--prior", "cauchy(0, r)", "--null", "0")
        curve = ("--quantity", "bf10", "--mark", "bf10 > 3", "--from", "0.01", "--to", "4")
        run(*SYMEVIDENCE, "plot", "curve", *scales, *curve, "-o", "curve.png")
        save(folder / "curve.png", "robustness.png")


if __name__ == "__main__":
    main()
