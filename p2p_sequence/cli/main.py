"""The entry point. Commands are imported only once the arguments are read, so `--help` is quick."""

import sys

from p2p_sequence.cli.arguments import parse
from p2p_sequence.cli.exits import INTERRUPTED
from p2p_sequence.cli.streams import prepare_streams


def run() -> None:
    sys.exit(main(sys.argv[1:]))


def main(argv: list[str]) -> int:
    """Run one command and return its exit status."""
    prepare_streams()
    try:
        try:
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
