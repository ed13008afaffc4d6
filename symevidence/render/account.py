"""A whole derivation for a reader: the problem, the steps, the result with its names, and the numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from textwrap import fill

from sympy import Basic

from symevidence.render import derivation
from symevidence.render.derivation import Passage, Prose, Step, sentence_of
from symevidence.render.layout import ARTICLE_WIDTH
from symevidence.render.markdown import escape_markdown, numbered_markdown, passage_markdown
from symevidence.render.text import expression_text

_typeset = lru_cache(maxsize=256)(derivation.typeset)  # a report states one result for many claims


@dataclass(frozen=True)
class Account:
    """`definitions` are those that `expr` needs. `numbers` were given, and `values` follow from them."""

    title: str
    opening: Sequence[tuple[str, Prose]]
    steps: Sequence[Step]
    label: Basic
    expr: Basic
    definitions: Sequence[tuple[Basic, Basic]] = ()
    conditions: Sequence[Basic] = ()
    numbers: Sequence[Basic] = ()
    values: Sequence[Basic] = ()

    def formulas(self) -> Iterator[Basic]:
        yield from (side for step in self.steps for side in (step.before, step.after, *step.conditions))
        yield from (self.expr, *self.conditions, *self.numbers)

    def mapped(self, change: Callable[[Basic], Basic]) -> "Account":
        """With every formula after the opening changed."""

        def each(formulas: Sequence[Basic]) -> tuple[Basic, ...]:
            return tuple(map(change, formulas))

        steps = [
            replace(s, before=change(s.before), after=change(s.after), conditions=each(s.conditions))  # type: ignore[type-var]
            for s in self.steps
        ]
        definitions = [(change(name), change(meaning)) for name, meaning in self.definitions]
        parts = map(each, (self.conditions, self.numbers, self.values))
        return Account(
            self.title, self.opening, steps, change(self.label), change(self.expr), definitions, *parts
        )

    def _numbers_put_in(self) -> Prose:
        """A sentence such as: With t = 2.3 and n = 50, this gives nu = 49 and BF = 1.69."""
        if not self.values:
            return ("Here ", *_listed(self.numbers), ".") if self.numbers else ()
        lead = ("With ", *_listed(self.numbers), ", this gives ") if self.numbers else ("This gives ",)
        return *lead, *_listed(self.values), "."

    def text(self) -> str:
        opening = [_filled(f"{heading}: ", prose) for heading, prose in self.opening]
        body = derivation.derivation_text(
            self.label, self.expr, self.steps, self.conditions, self.definitions
        )
        closing = _filled("", self._numbers_put_in())
        return "\n\n".join(filter(None, [self.title, "\n".join(opening), body, closing]))

    def passages(self, line_width: float, first: int = 0) -> list[Passage]:
        """The steps from the `first` on, and then the numbers, for any medium that shows LaTeX math."""
        steps, conditions, definitions = (
            tuple(self.steps[first:]),
            tuple(self.conditions),
            tuple(self.definitions),
        )
        shown = _typeset(self.label, self.expr, steps, conditions, line_width, definitions)  # type: ignore[arg-type]
        return [*shown, Passage(prose)] if (prose := self._numbers_put_in()) else [*shown]

    def latex(self, line_width: float = ARTICLE_WIDTH) -> str:
        """A body for any document that loads amsmath. No line is wider than `line_width` ems."""
        opening = [rf"\textit{{{heading}.}} {Passage(prose).latex()}" for heading, prose in self.opening]
        return derivation.body_latex(self.passages(line_width), opening)

    def document(self) -> str:
        return derivation.document(self.latex(derivation.DOCUMENT_WIDTH), self.title)

    def markdown(self) -> str:
        opening = [f"*{heading}.* {passage_markdown(Passage(prose))}" for heading, prose in self.opening]
        steps = numbered_markdown(self.passages(derivation.DOCUMENT_WIDTH))
        return "\n\n".join(
            filter(None, [self.title and f"**{escape_markdown(self.title)}**", *opening, steps])
        )

    __str__ = text
    _repr_markdown_ = markdown


def _listed(formulas: Sequence[Basic]) -> Iterator[str | Basic]:
    for index, formula in enumerate(formulas):
        yield from (" and " if index == len(formulas) - 1 else ", ",) * bool(index)
        yield formula


def _filled(heading: str, prose: Prose) -> str:
    """No formula is broken across lines."""
    line = heading + sentence_of(prose, str, lambda formula: expression_text(formula).replace(" ", "\0"))
    wrapped = fill(
        line, derivation.TEXT_COLUMNS, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return wrapped.replace("\0", " ")
