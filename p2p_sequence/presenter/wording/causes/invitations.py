"""Invitations that are mistyped, and tables that cannot be reached through a relay."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.network.causes import NobodyAtTheDoor, NoWayThrough, RelayUnreachable
from p2p_sequence.network.invitation import LENGTH, Mistyped, NoSuchWord, WrongLength
from p2p_sequence.presenter.wording.causes import Explanation, wording_of

_COPY_AGAIN = Phrase("Copy all of it again, with any address that follows the words.")


@wording_of.register
def _mistyped(_: Mistyped) -> Explanation:
    return Explanation(
        tr("That invitation is mistyped: a word is wrong or out of place, or its end is missing."),
        _COPY_AGAIN(),
    )


@wording_of.register
def _no_such_word(cause: NoSuchWord) -> Explanation:
    advice = tr('It may be "{like}".', like=cause.like) if cause.like else _COPY_AGAIN()
    return Explanation(
        tr('That invitation is mistyped: none has the word "{word}".', word=cause.word), advice
    )


@wording_of.register
def _wrong_length(cause: WrongLength) -> Explanation:
    text = tr(
        "That invitation is mistyped: it has {words} words, and should have {length}.",
        words=cause.words,
        length=LENGTH,
    )
    return Explanation(text, _COPY_AGAIN())


@wording_of.register
def _relay_unreachable(cause: RelayUnreachable) -> Explanation:
    return Explanation(
        tr("The relay {relay} cannot be reached.", relay=cause.relay),
        tr(
            "Check that this computer is on the internet. If it is, the relay is down or a "
            "firewall blocks it, and the host can name another with --relay."
        ),
    )


@wording_of.register
def _nobody_at_the_door(_: NobodyAtTheDoor) -> Explanation:
    return Explanation(
        tr("The invitation is typed correctly, but its table has closed, or its host is offline."),
        tr("Ask the host whether it is still open, or for a new invitation."),
    )


@wording_of.register
def _no_way_through(_: NoWayThrough) -> Explanation:
    return Explanation(
        tr("The relay answers, but does not put this computer through to the table."),
        tr("Try again. If that fails too, the host can name another relay with --relay."),
    )
