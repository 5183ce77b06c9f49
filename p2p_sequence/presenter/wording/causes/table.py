"""Why a charter or a log is refused, and why the table cannot do what was asked of it."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.offences import describe_offence
from p2p_sequence.table.causes import BadCharter, BadLog, NotAllowed
from p2p_sequence.wire.record import RECORD_SIZE, BadRecord

_CHARTER_FLAWS = {
    "another version": Phrase("it is for another version of the protocol"),
    "another board": Phrase("it is for another board"),
    "no such table": Phrase("the rules have no such table"),
    "wrong number of seats": Phrase("it has the wrong number of seats"),
    "unsound key": Phrase("it has a key that anyone could sign for"),
    "one key twice": Phrase("two players have one key"),
    "one name twice": Phrase("two players have one name"),
    "bot run by nobody": Phrase("a bot is run by nobody at the table"),
    "seats and computers differ": Phrase("its seats and its computers do not match"),
    "clock too short": Phrase("its turn clock is too short"),
    "not seated as asked": Phrase("it does not seat you as you asked"),
    "one person twice": Phrase("one person has two seats"),
    "names read alike": Phrase("two names read alike"),
    "host not in seat 0": Phrase("the host is not in the first seat"),
    "guest runs a bot": Phrase("it has a guest run a bot"),
    "not the lobby's table": Phrase("it is not the table that the lobby showed"),
    "before any seat": Phrase("it came before any seat"),
}
_RECORD_FLAWS = {
    "too large": Phrase("it is larger than {largest} MiB, which no record is"),
    "no header": Phrase("it does not begin like a game record"),
    "later format": Phrase("it is in record format {version}, which needs a later release"),
    "frame too large": Phrase("it holds a frame that is too large"),
    "cut short": Phrase("it has been cut short"),
    "unreadable frame": Phrase("part of it is not a message that belongs there"),
    "empty step": Phrase("it holds an empty step"),
    "after the end": Phrase("it goes on after its end"),
}
_REJECTIONS = {
    "encoding": Phrase("step {step} is unreadable"),
    "signature": Phrase("a signature in step {step} is not genuine"),
    "vote": Phrase("the vote in step {step} does not carry"),
    "order": Phrase("step {step} is out of order"),
    "not due": Phrase("step {step} holds something that was not due"),
    "incomplete": Phrase("step {step} is incomplete"),
    "unplayable": Phrase("its deal went wrong in a way that takes every player to bring about"),
    "no proof": Phrase("its evidence of a cheat proves nothing"),
    "aside": Phrase("it keeps a vote or a fork aside that proves nothing"),
}
_NOT_ALLOWED = {
    "not my seat": Phrase("This computer does not hold that seat."),
    "needs version 2": Phrase(
        "This game was begun at version 1, which cannot tell the others of that."
    ),
    "too fast": Phrase("That is too many messages at once; wait a moment."),
    "no hints": Phrase("There are no hints at this table."),
    "nobody to nudge": Phrase("Nobody else is thinking over a move."),
    "nothing to undo": Phrase("There is no turn to take back."),
    "out of the game": Phrase("This game is over for you."),
}


def charter_flaw(error: BadCharter) -> str:
    """In lower case and with no full stop, to follow a colon."""
    return _CHARTER_FLAWS[error.flaw]()


def log_problem(error: BadLog) -> str:
    """In lower case and with no full stop, to follow a colon."""
    if isinstance(error.reason, BadRecord):
        return _RECORD_FLAWS[error.reason.flaw](
            version=error.reason.version, largest=RECORD_SIZE >> 20
        )
    if isinstance(error.reason, BadCharter):
        return tr("its charter is unusable: {problem}", problem=charter_flaw(error.reason))
    if error.reason:
        offence = describe_offence(error.reason, tr("seat {seat}", seat=error.seat))
        return tr("in step {step}, {offence}", step=error.step, offence=offence)
    if error.code == "incomplete" and error.step is None:
        return tr("nobody has signed its charter")
    return _REJECTIONS[error.code](step=error.step)


@wording_of.register
def _bad_charter(error: BadCharter) -> Explanation:
    return Explanation(
        tr(
            "The host offered a game that cannot be trusted: {problem}.",
            problem=charter_flaw(error),
        ),
        tr("Nothing was signed; ask someone else to host."),
    )


@wording_of.register
def _bad_log(error: BadLog) -> Explanation:
    return Explanation(tr("This is not a valid record: {problem}.", problem=log_problem(error)))


@wording_of.register
def _not_allowed(error: NotAllowed) -> Explanation:
    return Explanation.of(_NOT_ALLOWED[error.reason])
