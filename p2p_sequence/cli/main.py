"""The entry point. Commands are imported only once the arguments are read, so `--help` is quick."""

import sys
from contextlib import nullcontext

from p2p_sequence.cli.arguments import parse, read_ahead
from p2p_sequence.cli.exits import INTERRUPTED
from p2p_sequence.cli.streams import prepare_streams
from p2p_sequence.filesystem import data_dir_of
from p2p_sequence.language import ENGLISH, choice, set_computers_language, speaking


def run() -> None:
    sys.exit(main(sys.argv[1:]))


def main(argv: list[str]) -> int:
    """Run one command and return its exit status."""
    prepare_streams()
    # What a program reads is always in English. Its pages are still read by people.
    with speaking(ENGLISH) if "--json" in argv else nullcontext():
        return _guarded(argv)


def _guarded(argv: list[str]) -> int:
    try:
        try:
            data_dir = data_dir_of(read_ahead(argv, "--data-dir"))
            chosen = read_ahead(argv, "--language") or choice.recall(data_dir)
            set_computers_language(choice.for_this_computer(chosen))
            given = parse(argv)
            from p2p_sequence.cli.dispatch import execute

            return execute(given)
        finally:
            # A write that fails while Python shuts down would be reported with a traceback.
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:  # noqa: BLE001 - the last resort: a user never sees a traceback
        from p2p_sequence.cli.advice import report

        return report(error, as_json="--json" in argv)
