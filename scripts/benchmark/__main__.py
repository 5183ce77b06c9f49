"""Prints the tables of docs/performance.md, in Markdown: all of them, or the parts named."""

import argparse
import compileall
import platform
import re
import sys
import time
from pathlib import Path

import p2p_sequence
from scripts.benchmark.parts import PARTS

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"


def row(cells):
    return "| " + " | ".join(cells) + " |"


def write_into_page(cells):
    """In place of the page's row for the same work."""
    same_work = re.compile(f"^{re.escape(row(cells[:1]))}.*", re.MULTILINE)
    text, found = same_work.subn(lambda _: row(cells), PAGE.read_text(encoding="utf-8"))
    if found == 1:
        PAGE.write_text(text, encoding="utf-8")
    else:
        print(f"Not written: {PAGE.name} has {found} rows for that work.", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--once", action="store_true", help="take each measurement only once")
    parser.add_argument("--write", action="store_true", help=f"also put the rows in {PAGE.name}")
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
            heading = columns
            print("", row(columns), "|---" * len(columns) + "|", sep="\n")
        start = time.monotonic()
        for cells in rows(lambda usual: range(1 if arguments.once else usual)):
            print(row(cells), flush=True)
            if arguments.write:
                write_into_page(cells)
        took.append(f"{name} {time.monotonic() - start:.0f} s")
    print(f"\nThis took: {', '.join(took)}.", file=sys.stderr)


main()
