"""The one place that turns an error into advice."""

import errno
import json
import os
import sys

from p2p_sequence.cli.exits import DEBUG, FAILED, WRONG_USAGE, UsageError, debugging
from p2p_sequence.cli.streams import discard
from p2p_sequence.console.folding import fitted
from p2p_sequence.errors import Failure
from p2p_sequence.language import tr
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import plain_text
from p2p_sequence.presenter.wording.verbatim import joined


def report(error: Exception, as_json: bool) -> int:
    """Tell the user what went wrong and what to do, and return the exit status."""
    if debugging():
        sys.excepthook(type(error), error, error.__traceback__)
    message, unwritable = _advice(error), False
    try:
        if as_json:
            print(json.dumps({"event": "error", "message": plain_text(message)}))
        sys.stdout.flush()
    except OSError:
        unwritable = True
        discard(sys.stdout)
    # Whoever closed the pipe, such as `head`, has all that they wanted.
    if not _is_closed_pipe(error, unwritable):
        tell(message)
    return WRONG_USAGE if isinstance(error, UsageError) else FAILED


def tell(*sentences: str) -> None:
    """Write a line to stderr, which a terminal that has hung up no longer accepts."""
    try:
        print(fitted(joined(*sentences), sys.stderr), file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def _is_closed_pipe(error: Exception, unwritable: bool) -> bool:
    """Windows reports one as EINVAL. Unbuffered, it leaves nothing for a flush to fail on."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None:
        return unwritable or (os.name == "nt" and not sys.stdout.isatty())
    return isinstance(error, BrokenPipeError)


def _advice(error: Exception) -> str:
    if isinstance(error, Failure):
        return joined(*explain(error))
    if isinstance(error, UsageError):
        return str(error)
    if isinstance(error, ImportError):
        return tr(
            "Part of the program is missing ({error}). Install p2p-sequence again.", error=error
        )
    if isinstance(error, OSError) and error.strerror:
        reason, advice = error.strerror, tr("Put that right, then try again.")
        if error.filename:
            return joined(
                tr(
                    'The system reported "{reason}" for {filename}.',
                    reason=reason,
                    filename=error.filename,
                ),
                advice,
            )
        return joined(tr('The system reported "{reason}".', reason=reason), advice)
    fault = f"{type(error).__name__}: {str(error)[:200]}"
    return tr(
        "p2p-sequence met a fault of its own ({fault}). Return to any game with "
        "`p2p-sequence resume`; set {variable}=1 for details to report.",
        fault=fault,
        variable=DEBUG,
    )
