"""Time symevidence beside its peers, and print the tables of docs/benchmark.md.

uv run --group bench python benchmarks/compare.py [PART...]
"""

import argparse
from pkgutil import resolve_name
from random import Random

# Each is imported when it runs, as the peers take seconds to load, and new processes import this file again.
PARTS = {
    "peers": "peers:compare",
    "arrays": "arrays:compare",
    "neighbours": "neighbours:compare",
    "named": "named_tests:compare",
    "solve": "reverse:compare",
    "statements": "statements:compare",
    "digits": "symbolic:many_digits",
    "derivations": "symbolic:derivations",
    "ways-in": "ways_in:overheads",
    "growth": "growth:compare",
    "catalogue": "ways_in:catalogue",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--digits", type=int, nargs="+", default=[15, 100], help="for the catalogue")
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        options = [arguments.digits] if name == "catalogue" else []
        resolve_name(PARTS[name])(Random(arguments.seed), *options)


if __name__ == "__main__":
    main()
