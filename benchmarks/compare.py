"""Time symevidence beside its peers, and print the tables of docs/benchmark.md.

uv run --group bench python benchmarks/compare.py [PART...]
"""

import argparse
from random import Random

import arrays
import growth
import named_tests
import neighbours
import peers
import reverse
import statements
import symbolic
import ways_in


def main() -> None:
    parts = {
        "peers": peers.compare,
        "arrays": arrays.compare,
        "neighbours": neighbours.compare,
        "named": named_tests.compare,
        "solve": reverse.compare,
        "statements": statements.compare,
        "digits": symbolic.many_digits,
        "derivations": lambda _: symbolic.derivations(),
        "ways-in": ways_in.overheads,
        "growth": growth.compare,
        "catalogue": lambda random: ways_in.catalogue(random, arguments.digits),
    }
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--digits", type=int, nargs="+", default=[15, 100], help="for the catalogue")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](Random(arguments.seed))


if __name__ == "__main__":
    main()
