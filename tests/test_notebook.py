"""The example notebook runs, each cell displays, and the saved outputs are today's."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parent.parent / "docs" / "example.ipynb"
REFRESH = "run `jupyter execute --inplace docs/example.ipynb`"
DISPLAYS = {
    "formula": ("text/latex", r"\int_{0}^{\infty}"),
    "value": ("text/latex", "$6.23400565716910843113369129134$"),
    "region": ("text/latex", "[0.1061, 0.6729]"),
    "figure": ("image/png", "iVBOR"),  # a PNG's signature, in base 64
    "curve": ("image/png", "iVBOR"),
    "derivation": ("text/markdown", r"\Gamma(a)"),
    "scan": ("text/html", "BF01 in place of BF10"),
    "claim": ("text/html", "fails"),
    "anova": ("text/html", "<td>41.2</td>"),
}


def shown(notebook):
    """What each cell displays, which must be one thing: no warning, and no second copy of a figure."""
    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert {len(each) for each in outputs.values()} == {1}
    return {name: outputs[name][0].data[kind] for name, (kind, _) in DISPLAYS.items()}


def test_the_notebook_displays_what_it_was_saved_with(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    saved = shown(notebook)
    fresh = shown(NotebookClient(notebook, timeout=120).execute(cwd=tmp_path))
    for name, (kind, expected) in DISPLAYS.items():
        assert expected in fresh[name] and expected in saved[name], name
        assert kind == "image/png" or fresh[name] == saved[name], f"{name}: {REFRESH}"
