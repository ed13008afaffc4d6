"""Roundabout LaTeX, as equation editors and journals write it, in its plain spelling.

Each replacement is padded to the length of what it replaces, so that messages can point into the text.
"""

import re

_END = "(?![A-Za-z])"
_BIG = rf"\\(?:sum|prod|int){_END}"
_GROUP = r"\{(?:[^{}]|\{[^{}]*\}){0,200}\}"
_ENTRY = r"(?:(?!\\\\|\\end|\\begin)[^&]){1,200}"
_COLUMNS = r"\{(?:\w|\*\{\d+\}\{\w\})\}"
_FILLER = r"(?:[ \t&]|\{\}|\\q?quad|\\[,;! ]|\\nonumber|\\notag|\\(?:left|right)\.)*"

# pattern, plain spelling
_TABLE = (
    # two entries, one above the other in round brackets
    (
        r"(?:(?P<round>(?:\\left|\\[bB]igg?l?)?\(\s*(?P<brace>\{\s*)?"
        rf"\\begin\{{(?:array\}}{_COLUMNS}|(?:small)?matrix\}}))|\\begin\{{pmatrix\}})"
        rf"(?P<n>{_ENTRY})\\\\(?P<k>{_ENTRY})(?:\\\\\s*)?\\end\{{\w+\}}(?(brace)\s*\}})"
        r"(?(round)\s*(?:\\right|\\[bB]igg?r?)?\))",
        r"\\binom{\g<n>}{\g<k>}",
    ),
    (r"\\genfrac(?:\{\(?\}\{\)?\}|\(\))\{0(?:\.0)?pt\}\{\d?\}", r"\\binom"),
    (r"(?:\\[a-z]+\s*\{)?(?:Scaled?-)?[Ii]nv-?\}?-?\s*\\chi\s*\^\s*(?:2|\{2\})", r"\\text{IC}"),
    # the sign at which a line breaks, printed on both lines
    (
        rf"([-−+/*×·]|\\(?:times|cdot|pm){_END})"
        rf"(?:{_FILLER}(?:\\\\(?:\[[^]]*\])?|\\cr|\r?\n)){{1,3}}{_FILLER}\1",
        r"\1",
    ),
    # a large operator in braces, or with its limits set on it
    (rf"\\mathop\s*({_BIG})", r"\1"),
    (rf"\\underset\s*({_GROUP})\s*\{{\s*\\overset\s*({_GROUP})\s*\{{\s*({_BIG})\s*\}}\s*\}}", r"\3_\1^\2"),
    (rf"(?:\\mathop\s*)?(?<!\\)\{{\s*({_BIG})\s*\}}", r"\1"),
    (r"(?<![\\_^])\{\s*([()](?:\^\w)?)\s*\}", r"\1"),
    (r"\\mathord\s*\{\s*\\left\s*/[^/]{0,200}?\\kern\s*-\s*\\nulldelimiterspace\s*\}", "/"),
    (r"\{\s*(?:\\,|\{\})?_(\d|\{\d\})\}\s*\{F_(\d|\{\d\})\}", r"{}_\1F_\2"),
    (r"\\(?:stackrel|overset)\s*\{-\}", r"\\bar"),
    (r"\\mathrm\{e\}\\mathrm\{x\}\\mathrm\{p\}", r"\\exp"),
    (r"\\mathrm\{l\}\\mathrm\{n\}", r"\\ln"),
    (r"\\mathrm\{l\}\\mathrm\{o\}\\mathrm\{g\}", r"\\log"),
)
_SPELLINGS = [(re.compile(pattern), plain) for pattern, plain in _TABLE]


def respelled(text: str) -> str:
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(lambda match: match.expand(plain).ljust(len(match[0])), text)  # noqa: B023
    return text
