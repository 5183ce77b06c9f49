"""Stepping through a record line by line."""

from p2p_sequence.console.attachment import Attachment
from p2p_sequence.console.folding import say
from p2p_sequence.console.plain.typed_actions import QUIT, read_command
from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.presenter import readout
from p2p_sequence.presenter.model import Model, Replay
from p2p_sequence.presenter.wording import review
from p2p_sequence.presenter.wording.typed_words import command_named, words_to_type

_HELP = (
    Phrase("Enter or {next}: the next move. {back}: take one back. {all}: every move left."),
    Phrase("{start}, {end}, or a move's number: go there. {turns}: the turning points."),
    Phrase(
        "{advise}: what the hard bot would play next, and why. The end lists the costliest moves."
    ),
    Phrase("{hands}: everyone's cards; ? is a card that nobody showed. {quit}: leave."),
    *readout.BOARD_HELP,
)


def introduction(model: Model) -> list[str]:
    if model.table is None or model.replay is None:
        return [model.status.text]
    return [
        tr("A table of {table}.", table=model.table.description.removesuffix(".")),
        *(seat.description for seat in model.table.seats),
        *_hands(model),
        tr_n(
            "{count} move. Press Enter for it, or type {help}.",
            "{count} moves. Press Enter for the first, or type {help}.",
            model.replay.last,
            **words_to_type(),
        ),
    ]


async def obey(attachment: Attachment, line: str) -> bool:
    """Whether to stay. After a game, `quit` leads back to the table."""
    name, which = read_command(line)
    model, position = attachment.model, _position(attachment)
    if name in QUIT:
        attachment.act("back")
        return attachment.stage != "replay"
    match word := command_named(line.strip().removeprefix("/")):
        case "" | "next" | "n" | "all" if position.at == position.last:
            say(_result(model))
        case "" | "next" | "n":
            await _go_and_review(attachment, position.at + 1)
        case "back" | "b":
            await _go_and_review(attachment, position.at - 1)
        case "start" | "end":
            await _go_and_review(attachment, 0 if word == "start" else position.last)
        case "all":
            tell_the_rest(attachment)
            await _review(attachment)
        case _ if word.isdecimal() and len(word) < 10:
            await _go_and_review(attachment, int(word))
        case "hands" | "hand":
            say(*_hands(model))
        case "turns" if sheet := model.sheet("turning"):
            say(*sheet.sections[0].lines)
        case "advise" | "hint" | "why":
            attachment.act("advise")
            await attachment.until(lambda: not _position(attachment).thinking)
            say(advice.text if (advice := _position(attachment).advice) else "")
        case _ if name in readout.BOARD_COMMANDS and model.game:
            say(*readout.read_out(name, which, model.game))
        case _:
            say(*(each(**words_to_type()) for each in _HELP))
    return True


def tell_the_rest(attachment: Attachment) -> None:
    position = _position(attachment)
    for to in range(min(position.at + 1, position.last), position.last + 1):
        _go(attachment, to)


def _go(attachment: Attachment, to: int) -> None:
    attachment.act("go", value=str(to))
    position = _position(attachment)
    say(position.line)
    if position.at == position.last:
        say(_result(attachment.model))


async def _go_and_review(attachment: Attachment, to: int) -> None:
    _go(attachment, to)
    await _review(attachment)


async def _review(attachment: Attachment) -> None:
    if _position(attachment).costliest:
        say(f"{review.COSTLIEST()}:")
        await attachment.until(lambda: not _position(attachment).thinking)
        say(*_position(attachment).costliest)


def _position(attachment: Attachment) -> Replay:
    """A new game may have closed the replay meanwhile."""
    return attachment.model.replay or Replay(0, 0, "")


def _hands(model: Model) -> list[str]:
    return [
        tr(
            "{name} holds {cards}.",
            name=seat.name,
            cards=", ".join(card or "?" for card in seat.shown),
        )
        if seat.shown
        else tr("{name} holds nothing.", name=seat.name)
        for seat in (model.table.seats if model.table else ())
    ]


def _result(model: Model) -> str:
    return model.ending.result if model.ending else model.status.text
