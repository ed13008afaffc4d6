"""What a scan found, for an editor: in the terminal, and as a report to pass on."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from symevidence.errors import unknown_name
from symevidence.files import write_text
from symevidence.scan import Review
from symevidence.scan.stamps import stamped

__all__ = ["write_scan_report"]

SUFFIXES = (".html", ".htm", ".md")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise unknown_name("kind of report", path.suffix, SUFFIXES)


def write_scan_report(reviews: Sequence[Review], path: str | PathLike[str]) -> None:
    """Write an .html or .md report. A file that is there is replaced only by a whole one."""
    from symevidence.reports.scan.page import html_page, markdown_page

    check_suffix(path := Path(path))
    if path.suffix.lower() == ".md":
        text = stamped(markdown_page(reviews), "<!-- {} -->")
    else:
        text = stamped(html_page(reviews), "<!DOCTYPE html><!-- {} -->")
    write_text(path, text)
