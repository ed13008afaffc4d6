"""How the scanner does on a folder of real papers: what it judges, what it flags, and what it would catch.

    python benchmarks/scan_folder.py FOLDER [--no-plants] [--no-times]

Errors are planted one at a time in the confirmed Bayes factors of t tests and correlations. Each is
written to the digits of the original, and the whole paper is then judged afresh. Whether a flag on a paper's
own number is a false alarm has to be read from the paper, so those are listed.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from decimal import Context, Decimal
from pathlib import Path
from statistics import median

from symevidence.claims.outcome import FLAGGED
from symevidence.errors import SymevidenceError
from symevidence.limits import DEFAULT_DIGITS
from symevidence.parsing.printed import parse_printed
from symevidence.scan.formats import papers_in, read_document
from symevidence.scan.review import VERDICTS
from symevidence.scan.search import Search
from symevidence.scan.text.reader import read_paper
from symevidence.scan.verdicts import Judge

PLANTED_IN = ("t test", "correlation", "raw-effect test")
SLIPS = {"×1.2": lambda x: x * Decimal("1.2"), "×2": lambda x: 2 * x, "inverted": lambda x: 1 / x}


def planted(finding, slip):
    """The finding with a wrong number, or None if the slip would not show in its digits."""
    number, is_reciprocal = finding.claimed
    printed = parse_printed(number)
    if printed.relation != "=" or not printed.unit or printed.value <= 0 or finding.label.scales != ("",):
        return None
    if slip == "inverted":
        wrong = Context(max(printed.digits, 2)).plus(SLIPS[slip](printed.value))
    else:
        wrong = SLIPS[slip](printed.value).quantize(printed.unit, context=Context(400))
    if wrong == printed.value:
        return None
    text = "1/" * is_reciprocal + f"{wrong:g}"
    return replace(finding, value=replace(finding.value, number=text))


def measure(file, plants):
    """The outcomes of a paper, and for each slip whether each plant was flagged."""
    paper, search = read_paper(file, read_document(file).lines), Search()
    findings = paper.findings
    judge = Judge(paper, {}, DEFAULT_DIGITS, search)
    outcomes = [judge.outcome(finding) for finding in findings]
    caught = []
    for finding, outcome in zip(findings, outcomes, strict=True):
        if not (plants and finding.is_factor and outcome.verdict in ("holds", "consistent")):
            continue
        for slip in SLIPS if outcome.test in PLANTED_IN and not finding.result.test("F") else ():
            if wrong := planted(finding, slip):
                paper.findings = [wrong if other is finding else other for other in findings]
                caught.append((slip, Judge(paper, {}, DEFAULT_DIGITS, search).outcome(wrong), outcome))
    return outcomes, caught


def seconds(file):
    """Processor time of the whole command, start-up included."""
    before = os.times()
    subprocess.run([sys.executable, "-m", "symevidence", "scan", file], capture_output=True, check=False)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-plants", action="store_true")
    parser.add_argument("--no-times", action="store_true")
    parser.add_argument("--missed", action="store_true", help="list the planted errors that were not flagged")
    options = parser.parse_args()

    files = papers_in([options.folder])
    verdicts, reasons, plants = Counter(), Counter(), Counter()
    for file in files:
        try:
            outcomes, caught = measure(file, not options.no_plants)
        except SymevidenceError as error:
            print(f"unreadable  {error}")
            continue
        for outcome in outcomes:
            verdicts[outcome.is_factor, outcome.verdict] += 1
            reasons[outcome.reason] += outcome.is_factor
            if outcome.verdict in FLAGGED:
                print(
                    f"{outcome.verdict}  {file.name}, {outcome.where}: {outcome.label}. {outcome.diagnosis}"
                )
        for slip, outcome, original in caught:
            plants[slip, outcome.verdict in FLAGGED] += 1
            if options.missed and outcome.verdict not in FLAGGED:
                print(f"missed {slip}  {file.name}: {original.label} as {outcome.label}. {outcome.diagnosis}")

    print(f"\n{len(files)} papers")
    for is_factor, name in ((True, "Bayes factors"), (False, "p-values")):
        counts = {verdict: verdicts[is_factor, verdict] for verdict in VERDICTS}
        found = sum(counts.values())
        shown = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        print(f"{name}: {found} found, {found - counts['undecided']} judged; {shown}")
    print("Bayes factors by reason:", ", ".join(f"{n} {reason}" for reason, n in reasons.most_common() if n))
    for slip in SLIPS if plants else ():
        total = plants[slip, True] + plants[slip, False]
        share = plants[slip, True] / max(total, 1)
        print(f"planted {slip}: {plants[slip, True]} of {total} flagged ({share:.0%})")
    if not options.no_times:
        times = [seconds(file) for file in files]
        print(f"seconds for a paper: median {median(times):.2f}, most {max(times):.2f}")


if __name__ == "__main__":
    main()
