"""Exit statuses."""

import os

DONE = 0
FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

DEBUG = "P2P_SEQUENCE_DEBUG"


class UsageError(Exception):
    """The command line is wrong. The message gives the cause, then what to do."""


def debugging() -> bool:
    return bool(os.environ.get(DEBUG))
