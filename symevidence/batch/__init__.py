"""Tables with one problem a row: files, rows of Python values, and DataFrames."""

from symevidence.batch.files import Summary, evaluate_file
from symevidence.batch.records import evaluate_rows

__all__ = ["Summary", "evaluate_file", "evaluate_rows"]
