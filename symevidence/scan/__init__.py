"""Papers: their Bayes factors and p-values found, tied to their tests and checked."""

from symevidence.scan.scanner import claims_text, scan

__all__ = ["claims_text", "scan"]
