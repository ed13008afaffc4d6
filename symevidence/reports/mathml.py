"""Our LaTeX as MathML, spaced as TeX would space it."""

import re
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# What the converter does not know, or sets in italics.
_REWRITES = (
    (r"\\mathrm(\{[A-Za-z]\})", r"\\text\1"),
    (r"\\arg\b", r"\\text{arg}"),
    (r"\\\\\[\dex\]", r"\\\\"),
)
_UPRIGHT = re.compile("[Α-Ω∞]")
_NAMED_FUNCTION = re.compile("[a-z]{3,}")
_BEFORE_A_SIGN = tuple("([{,;=<>≤≥≠→∈")
_SIDE_SPACES = {"/": "0", "(": "0", ")": "0", "!": "0", ":": "0.28em"}


@lru_cache(maxsize=4096)
def mathml(latex: str) -> str:
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    root = convert_to_element(latex)
    del root.attrib["xmlns"], root.attrib["display"]
    for node in root.iter():
        _mend(node)
    for node in root.iter():
        for before, sign in pairwise(node):
            if sign.text == "−" and before.text in _BEFORE_A_SIGN:
                sign.set("form", "prefix")
    # The converter's own serialiser leaves < and & unescaped.
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _mend(node: Element) -> None:
    if node.text is None:
        return
    node.text = unescape(node.text).replace("\\_", "_")
    if _UPRIGHT.fullmatch(node.text):
        node.tag, node.attrib = "mi", {"mathvariant": "normal"}
    elif node.tag in ("mi", "mo") and _NAMED_FUNCTION.fullmatch(node.text):
        node.tag, node.attrib = "mo", {"lspace": "0.17em", "rspace": "0"}
    elif node.tag != "mtext" and node.text in _SIDE_SPACES:
        node.tag = "mo"
        node.attrib |= dict.fromkeys(("lspace", "rspace"), _SIDE_SPACES[node.text])
