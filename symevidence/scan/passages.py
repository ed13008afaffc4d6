"""Lines joined into passages, so that a result may run over several."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from symevidence.scan.lines import CELL, Line
from symevidence.scan.tables import Tables

_ITEM = re.compile(r"(?:[-•] (?![\d.])|#+ |\d\d?[.)] [A-Za-z])")
_UNFINISHED = re.compile(r"(?:[,=<>≤≥×(]|BF\S{0,3})$")
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bal)(?<!\bcf)(?<!\b[Ff]ig)(?<!\bExp)(?<!\be\.g)(?<!\bi\.e)(?<!\badj)"
    r"[.!?][\"”')\]]{0,2}(?:\^\d{1,3})?\s(?=[\"“(]?(?:[A-Z]|[a-z] ?\())"
)
_QUOTED_LENGTH = 250  # on either side of a number


@dataclass(frozen=True)
class Passage:
    """A paragraph, or a row of a table."""

    lines: tuple[Line, ...]
    unsure_layout: bool = False

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def sentences(self) -> list[str]:
        ends = [*self._sentence_starts[1:], len(self.text)]
        return [self.text[a:b].replace("\n", " ") for a, b in zip(self._sentence_starts, ends, strict=True)]

    def place(self, position: int) -> str:
        return self.lines[bisect_right(self._line_ends, position)].place

    def sentence_at(self, position: int) -> int:
        return bisect_right(self._sentence_starts, position) - 1

    def quote(self, position: int) -> str:
        """The sentence, or as much of a very long one as stands around `position`."""
        number = self.sentence_at(position)
        sentence, at = self.sentences[number], position - self._sentence_starts[number]
        start, end = max(at - _QUOTED_LENGTH, 0), at + _QUOTED_LENGTH
        return "…" * (start > 0) + sentence[start:end].strip() + "…" * (end < len(sentence))

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line.text) + 1 for line in self.lines))

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text))]


def passages(lines: Iterable[Line]) -> Iterator[Passage]:
    paragraph: list[Line] = []
    tables = Tables()
    for line in lines:
        text = line.text.replace(CELL, " ").strip()
        continues = bool(paragraph and _UNFINISHED.search(paragraph[-1].text[-8:]))
        row = tables.row(line.text)
        if paragraph and (row or ((not text or _ITEM.match(text)) and not continues)):
            yield Passage(tuple(paragraph))
            paragraph = []
        if row:
            yield Passage((Line(row[0], line.place),), unsure_layout=not row[1])
        elif text:
            paragraph.append(Line(" ".join(text.split()), line.place))
    if paragraph:
        yield Passage(tuple(paragraph))
