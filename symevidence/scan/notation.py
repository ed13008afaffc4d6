"""One spelling for each sign, whatever the typesetting: BF₁₀ is BF10, and 10⁻⁵ is 10^-5."""

import re
import unicodedata

_BEFORE_FOLDING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+": r"^\g<0>",
        r"(?<=\d)[\u2009\u202f\u00a0'’](?=\d{3}(?!\d))": ",",
        r"\x1b\[[\d;]{0,20}m": "",  # a terminal's colours
        r" ¼ ": " = ",  # as some publishers' fonts encode it
    }.items()
]
_CHARACTERS = str.maketrans(
    dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\u2061\ufeff\ufffe\x02_\u0302\u0304ˆ", "")
    | {"⁄": "/", "∗": "*", "⋅": "·", "∙": "·", "✕": "×", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥"}
    | {"≪": "<", "≫": ">", "≃": "≈", "≅": "≈", "’": "'", "∆": "Δ"}
)
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_AFTER_FOLDING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"[^\S\t]+": " ",
        r" ?\t ?": "\t",
        r"(?<=10)\*\*(?=[-+]?\d)": "^",
        r"(?<=\d) ?\* ?(?=10)": " × ",
        r"^ ?\* ": "• ",
        r"\*": "",
        r"\^([-+]?\d{1,9})\^": r"^\1",
        r"(?<![\d.])(\d{1,9})·(?=\d)(?!10[-^])": r"\1.",
        r"([=<>] ?0?\.) (?=\d)": r"\1",
        r"--": "-",
        r"<=": "≤",
        r">=": "≥",
    }.items()
]


def plain(text: str) -> str:
    for pattern, replacement in _BEFORE_FOLDING:
        text = pattern.sub(replacement, text)
    text = unicodedata.normalize("NFKC", text).translate(_CHARACTERS)
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    for pattern, replacement in _AFTER_FOLDING:
        text = pattern.sub(replacement, text)
    return text.strip(" ")
