"""Fuzz the scanner, under a memory cap: python benchmarks/fuzz_scanner.py --seconds 600

A finding is a crash, a slow run, time that grows faster than the text, a right result that is dropped or
accused, or a claims file on which `verify` disagrees. Each is printed with the seed that repeats it.
Every case draws its format from all that the scanner reads. The seconds are processor time.
"""

import argparse
import html
import itertools
import random
import resource
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
from lxml import etree

from symevidence.claims import verify
from symevidence.errors import InputError
from symevidence.scan import claims_text, scan
from symevidence.scan.formats import read_document
from symevidence.scan.text.reader import read_paper

MEMORY_BYTES = 2 << 30
SLOW_SECONDS = 5  # for one number
SLOW_MICROSECONDS = 50  # for one character

# The values are those of R's BayesFactor package, and of pingouin.
RIGHT = [
    "t(48) = 2.50, p = .016, BF10 = 2.55",
    "t(38) = 3.50, p = .001, d = 1.11, BF₁₀ = 26.7",
    "t(30) = −1.10, p = .28, BF01 = 3.01",
    "t(48) = 6.10, p < .001, BF10 = 8.4 × 10^4",
    "r(58) = −.31, p = .016, BF10 = 2.75",
    "F(2, 97) = 12.13, p < .001, R² = .20, BF10 = 1,039",
    "BF10 = 203, t(48) = 4.20, p < .001",
    "F(2, 57) = 4.20, p = .020, BF10 = 2.83",
]
JOINTS = ["; ", ". Then ", ", and in the other group ", ") and (", "\n\n", "\n", ", whereas ", ".\n- "]
WORDS = r"""
    t( F( r( ) ( [ ] { } $ \ \\ & | % ^ _ * ~ = < > ≤ , ; . - − + × e / √ 0 1 2 10 01 48 .5 999 1e99
    ns : -to- ± τ Q( dz SE ΔBIC BH(0,2) of <table> <td <msup> \begin{tabular} \input{paper} participants
    BF BF10 BF+0 log ln p z χ² R² n1 N df CI Cauchy prior scale normal( default Welch one-sided and
    <tr> </td> <sup> \frac{ \def\a{\a\a} \a \newcommand{ \multicolumn{99}{c}{ ⁵ ∞ ٣ &#0; 1,000
"""
PIECES = [
    *WORDS.split(),
    *("Bayes factor ", " was ", " ", " ", "\n", "\t", "t(48) = 2.5, ", "p = .5, ", "BF10 = 2, ", "d = 1, "),
    *("t\tdf\tBF10\n", "t df p BF10\n", "Cauchy prior with scale ", "t(48) = 2.5, p = .5. "),
    *("rather than ", ", but we ", "et al. used ", " for t tests, ", "correlations ", "half-Cauchy "),
    *("interval null ", "[-0.1, 0.1] ", "chance was ", "25% ", "12 of 40 ", "binomial test ", "Beta(1, 1) "),
]
PLAIN = ["paper.txt", "paper.md", "paper.tex"]
TREES = ["paper.html", "jats.xml", "tei.xml", "paper.docx"]
NAMES = [*PLAIN, *TREES, "paper.pdf"]
FRAMES = {
    "paper.html": "<html><body>{}</body></html>",
    "jats.xml": "<article><body><sec>{}</sec></body></article>",
    "tei.xml": '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div>{}</div></body></text></TEI>',
}
MARKUP_ELEMENTS = """
    p sup sub table tr td th row cell caption head note fn pre math msup msubsup mfrac mfenced msqrt mi
    alternatives tex-math xref a br label h1 body ref-list table-wrap
"""
WORD_ELEMENTS = "p r t tbl tr tc tcPr gridSpan sym rPr rStyle vanish vertAlign del txbxContent body"
TABLES = [["table", "tr", "td"], ["table", "row", "cell"], ["tbl", "tr", "tc", "tcPr", "gridSpan"]]
ATTRIBUTES = ["colspan", "rowspan", "cols", "rows", "rend", "separators", "open", "val", "char"]
VALUES = ["", "0", "-1", "2", "9999", "1e9", "sup", "superscript", "F02D", "٣"]
FORMATS_TRIED: Counter[str] = Counter()


def pdf(text: str) -> bytes:
    """Pages of 50 lines, in which what follows a ^ is raised. The font has the Windows code page."""
    lines = [text[at : at + 2000] for text in text.split("\n") for at in range(0, len(text) + 1, 2000)]
    pages = [lines[at : at + 50] for at in range(0, len(lines), 50)]
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        drawn = (
            " 4 Ts ".join(f"<{piece.encode('cp1252', 'replace').hex()}> Tj" for piece in line.split("^"))
            for line in page
        )
        stream = f"BT /F 10 Tf 14 TL 50 750 Td {' 0 Ts T* '.join(drawn)} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F {font} >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


def word(text: str) -> bytes:
    document, content = docx.Document(), BytesIO()
    paragraphs = text.split("\n\n")
    for paragraph in [*paragraphs[:20], " ".join(paragraphs[20:])]:  # python-docx is slow to add thousands
        document.add_paragraph(paragraph.replace("\n", " "))
    document.save(content)
    return content.getvalue()


def encoded(name: str, text: str) -> bytes:
    if name in FRAMES:
        return FRAMES[name].format("".join(f"<p>{html.escape(p)}</p>" for p in text.split("\n\n"))).encode()
    return {"paper.pdf": pdf, "paper.docx": word}.get(name, str.encode)(text)


def written(folder: Path, draw: random.Random, text: str, names: list[str] = NAMES) -> Path:
    file = folder / draw.choice(names)
    file.write_bytes(encoded(file.name, text))
    FORMATS_TRIED[file.name] += 1
    return file


def read(file: Path) -> None:
    read_paper(file, read_document(file).lines)


def neighbours(folder: Path, draw: random.Random) -> None:
    """Right results, run together and broken across lines, stay right."""
    results = draw.choices(RIGHT, k=4)
    text = "".join(result + draw.choice(JOINTS) for result in results)
    text = "".join("\n" if character == " " and draw.random() < 0.1 else character for character in text)
    verdicts = [outcome.verdict for outcome in scan(written(folder, draw, text, PLAIN + TREES))]
    assert len(verdicts) == 2 * len(results) and "fails" not in verdicts, (text, verdicts)


def mutated(folder: Path, draw: random.Random) -> None:
    pieces = list(draw.choice(JOINTS).join(draw.choices(RIGHT, k=2)))
    for _ in range(draw.randint(1, 8)):
        at = draw.randrange(len(pieces))
        pieces[at : at + draw.randint(0, 2)] = [draw.choice(PIECES)]
    text, started = "".join(pieces), time.process_time()
    errors: list[Exception] = []
    outcomes = scan(written(folder, draw, text), on_unreadable=errors.append)
    assert all(isinstance(error, InputError) for error in errors), (text, errors)
    assert time.process_time() - started < SLOW_SECONDS * max(len(outcomes), 1), (text, "slow")
    if outcomes:
        claims = folder / "claims.toml"
        claims.write_text(claims_text(outcomes), encoding="utf-8")
        assert [o.verdict for o in verify(claims)] == [o.verdict for o in outcomes], (text, "verify differs")


def repeated(folder: Path, draw: random.Random) -> None:
    """A long run of a few pieces is where a pattern would backtrack."""
    start, unit = ("".join(draw.choices(PIECES, k=draw.randint(1, 3))) for _ in range(2))
    text = start + unit * (40_000 // len(unit))
    file, started = written(folder, draw, text), time.process_time()
    with suppress(InputError):  # as HTML that is nested too deeply
        read(file)
    assert time.process_time() - started < SLOW_MICROSECONDS * 1e-6 * len(text), (start, unit, "slow")


def read_or_refused(file: Path) -> None:
    started = time.process_time()
    try:
        read(file)
    except InputError as error:
        assert file.name in str(error), error
    assert time.process_time() - started < SLOW_SECONDS, (file.name, "slow")


def damaged(folder: Path, draw: random.Random) -> None:
    """Bytes are changed, most often near the end, where an archive and a PDF keep their index."""
    file = written(folder, draw, "\n\n".join(draw.choices(RIGHT, k=3)))
    content = bytearray(file.read_bytes())
    for _ in range(draw.randint(1, 4)):
        at = -draw.randrange(1, min(draw.choice([1200, len(content)]), len(content)))
        content[at] = draw.choice([draw.randrange(256), draw.choice(b"0123456789-")])
    file.write_bytes(content[: draw.choice([None, None, None, draw.randrange(len(content))])])
    read_or_refused(file)


def rearranged(folder: Path, draw: random.Random) -> None:
    """Well-formed markup, with elements and attributes where no writer would put them."""
    file = written(folder, draw, "\n\n".join(draw.choices(RIGHT, k=3)), TREES)
    if file.suffix != ".docx":
        file.write_bytes(shuffled(draw, file.read_bytes(), MARKUP_ELEMENTS, ""))
    else:
        with ZipFile(BytesIO(file.read_bytes())) as before, ZipFile(file, "w") as after:
            for name in before.namelist():
                part = before.read(name)
                is_text = name == "word/document.xml"
                after.writestr(
                    name, shuffled(draw, part, WORD_ELEMENTS, docx.oxml.ns.qn("w:")) if is_text else part
                )
    read_or_refused(file)


def shuffled(draw: random.Random, markup: bytes, names: str, namespace: str) -> bytes:
    root = etree.fromstring(markup)
    for _ in range(draw.randint(1, 12)):
        elements = list(root.iter())[1:]
        inner = draw.choice(elements)
        for name in draw.choice([draw.choices(names.split(), k=2), *TABLES]):
            inner = etree.SubElement(inner, namespace + name)
            inner.text = draw.choice([None, draw.choice(PIECES), draw.choice(RIGHT)])
            inner.set(namespace + draw.choice(ATTRIBUTES), draw.choice(VALUES))
        if draw.random() < 0.3:
            inner.append(deepcopy(draw.choice(elements[-10:])))
    return etree.tostring(root)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("ignore", UserWarning)
    deadline, findings = time.process_time() + options.seconds, 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in itertools.count(options.seed):
            draw = random.Random(seed)
            case = draw.choice(
                [neighbours, mutated, mutated, repeated, damaged, damaged, rearranged, rearranged]
            )
            try:
                case(Path(folder), draw)
            except Exception as error:
                findings += 1
                print(f"seed {seed}, {case.__name__}: {error!r}", flush=True)
                traceback.print_exc()
            if time.process_time() > deadline:
                break
    print(", ".join(f"{name}: {count}" for name, count in sorted(FORMATS_TRIED.items())))
    print(f"{seed + 1 - options.seed} cases, {findings} findings")
    return min(findings, 1)


if __name__ == "__main__":
    raise SystemExit(main())
