"""Why a charter or a log is refused, and why the table cannot do what was asked of it."""

from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.offences import describe_offence
from p2p_sequence.table.causes import BadCharter, BadLog, NotAllowed
from p2p_sequence.wire.record import RECORD_SIZE, BadRecord

_CHARTER_FLAWS = {
    "another version": "it is for another version of the protocol",
    "another board": "it is for another board",
    "no such table": "the rules have no such table",
    "wrong number of seats": "it has the wrong number of seats",
    "unsound key": "it has a key that anyone could sign for",
    "one key twice": "two players have one key",
    "one name twice": "two players have one name",
    "bot run by nobody": "a bot is run by nobody at the table",
    "seats and computers differ": "its seats and its computers do not match",
    "clock too short": "its turn clock is too short",
    "not seated as asked": "it does not seat you as you asked",
    "one person twice": "one person has two seats",
    "names read alike": "two names read alike",
    "host not in seat 0": "the host is not in the first seat",
    "guest runs a bot": "it has a guest run a bot",
    "not the lobby's table": "it is not the table that the lobby showed",
    "before any seat": "it came before any seat",
}
_RECORD_FLAWS = {
    "too large": f"it is larger than {RECORD_SIZE >> 20} MiB, which no record is",
    "no header": "it does not begin like a game record",
    "later format": "it is in record format {version}, which needs a later release",
    "frame too large": "it holds a frame that is too large",
    "cut short": "it has been cut short",
    "unreadable frame": "part of it is not a message that belongs there",
    "empty step": "it holds an empty step",
    "after the end": "it goes on after its end",
}
_REJECTIONS = {
    "encoding": "step {step} is unreadable",
    "signature": "a signature in step {step} is not genuine",
    "vote": "the vote in step {step} does not carry",
    "order": "step {step} is out of order",
    "not due": "step {step} holds something that was not due",
    "incomplete": "step {step} is incomplete",
    "unplayable": "its deal went wrong in a way that takes every player to bring about",
    "no proof": "its evidence of a cheat proves nothing",
    "aside": "it keeps a vote or a fork aside that proves nothing",
}
_NOT_ALLOWED = {
    "not my seat": "This computer does not hold that seat.",
    "needs version 2": "This game was begun at version 1, which cannot tell the others of that.",
    "too fast": "That is too many messages at once; wait a moment.",
    "no hints": "This table plays without hints.",
    "nobody to nudge": "Nobody else is thinking over a move.",
    "nothing to undo": "There is no turn to take back.",
    "out of the game": "This game is over for you.",
}


def charter_flaw(error: BadCharter) -> str:
    """In lower case and with no full stop, to follow a colon."""
    return _CHARTER_FLAWS[error.flaw]


def log_problem(error: BadLog) -> str:
    """In lower case and with no full stop, to follow a colon."""
    if isinstance(error.reason, BadRecord):
        return _RECORD_FLAWS[error.reason.flaw].format(version=error.reason.version)
    if isinstance(error.reason, BadCharter):
        return f"its charter is unusable: {charter_flaw(error.reason)}"
    if error.reason:
        return f"in step {error.step}, seat {error.seat} {describe_offence(error.reason)}"
    if error.code == "incomplete" and error.step is None:
        return "nobody has signed its charter"
    return _REJECTIONS[error.code].format(step=error.step)


@wording_of.register
def _bad_charter(error: BadCharter) -> Explanation:
    cause = f"The host offered a table that cannot be played at: {charter_flaw(error)}."
    return Explanation(cause, "Ask them to start a new one, or host it yourself.")


@wording_of.register
def _bad_log(error: BadLog) -> Explanation:
    return Explanation(f"This is not a valid record: {log_problem(error)}.")


@wording_of.register
def _not_allowed(error: NotAllowed) -> Explanation:
    return Explanation(_NOT_ALLOWED[error.reason])
