"""What became of the claims: for the terminal, and as a typeset report."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from symevidence.claims import Outcome
from symevidence.errors import InputError, unknown_name
from symevidence.files import write_text

__all__ = ["write_report"]


def write_report(outcomes: Sequence[Outcome], path: str | PathLike[str]) -> None:
    """Write a .tex, .md or .html report. A file that is there is replaced only by a whole one."""
    # The terminal's table, which every `verify` prints, needs none of these.
    from symevidence.reports.content import Medium, compose
    from symevidence.reports.html import Html
    from symevidence.reports.markdown import Markdown
    from symevidence.reports.tex import Tex

    path = Path(path)
    media: dict[str, Medium] = {".tex": Tex(), ".md": Markdown(), ".html": Html()}
    if path.suffix.lower() not in media:
        raise unknown_name("kind of report", path.suffix, media)
    if path.resolve() in {outcome.source.resolve() for outcome in outcomes if outcome.source}:
        raise InputError(f"the report would overwrite the claims file {path}")
    text = compose(outcomes, media[path.suffix.lower()])
    write_text(path, text)
