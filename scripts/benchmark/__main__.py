"""Prints the tables of docs/performance.md, in Markdown: all of them, or the parts named."""

import argparse
import compileall
import platform
import sys
import time

import p2p_sequence
from scripts.benchmark.parts import PARTS


def row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--once", action="store_true", help="take each measurement only once")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}; choose from {', '.join(PARTS)}")

    # An installation has its modules compiled already.
    compileall.compile_dir(p2p_sequence.__path__[0], quiet=1)
    print(f"Python {platform.python_version()} on {platform.machine()}")
    heading, took = None, []
    for name, (columns, rows) in PARTS.items():
        if arguments.parts and name not in arguments.parts:
            continue
        if columns != heading:
            print()
            row(heading := columns)
            print("|---" * len(columns) + "|")
        start = time.monotonic()
        for cells in rows(lambda usual: range(1 if arguments.once else usual)):
            row(cells)
        took.append(f"{name} {time.monotonic() - start:.0f} s")
    print(f"\nThis took: {', '.join(took)}.", file=sys.stderr)


main()
