"""The presenter's sheets, with the help that only this screen can give: its keys and its marks."""

from collections.abc import Callable, Sequence

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.toolkit.dialogs import Passage, Reader
from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.model import Sheet
from p2p_sequence.presenter.wording.headings import WHO_KNOWS

_PLAYING_KEYS = (
    Phrase("Mouse   Click a card or a space to aim. Click the space again to play."),
    Phrase("Arrows  ←→ choose a card, ↑↓ go to the board, Enter plays, Esc goes back."),
    Phrase("Tab     Goes round your moves. Enter plays the one that is shown."),
    Phrase("Typing  7h d6, or just d6, then Enter. Tab completes it."),
    Phrase("Dead    Choose a dead card and press Enter to swap it, then play as usual."),
    Phrase("!       A hint.     /  Chat.     *  The cards under chips.     +  Phones."),
    Phrase("Esc     The menu, which has everything else that you can do."),
)
_REPLAY_KEYS = (
    Phrase("←→ go back and forth by one move, and ↑↓ by ten. Home and End go to the ends."),
    Phrase("n and p, or Tab and Shift-Tab, go between the turning points, marked ! below."),
    Phrase("! shows what the hard bot would play from the hand that moves next, and why."),
    Phrase("* shows the cards under the chips."),
)
_MARKS = (
    Phrase("·7♥   you hold this card        [7♥]  where the chosen card can go"),
    Phrase(">7♥<  the space you aim at      (●)   another player's last move"),
    Phrase("═●═   locked in a sequence       ★    a corner, which counts for all"),
    Phrase("*●*   the winning line"),
)


def passages(sheet: Sheet | None) -> list[Passage]:
    return [(section.heading, section.lines) for section in sheet.sections] if sheet else []


def read_sheet(controls: Controls, name: str) -> None:
    if sheet := controls.model.sheet(name):
        _read(controls, sheet.title, lambda: passages(controls.model.sheet(name)))


def read_history(controls: Controls) -> None:
    _read(controls, controls.history().title, lambda: passages(controls.history()))


def read_help(controls: Controls) -> None:
    def whole() -> list[Passage]:
        rules, table = map(passages, map(controls.model.sheet, ("rules", "table")))
        trust = [(WHO_KNOWS(), [controls.model.trust])] if controls.model.trust else []
        return [
            *rules,
            (tr("Keys"), _read_out(_PLAYING_KEYS)),
            (tr("Marks"), _read_out(_MARKS)),
            *table,
            *trust,
        ]

    _read(controls, tr("How to play"), whole)


def read_trust(controls: Controls) -> None:
    _read(controls, WHO_KNOWS(), lambda: [("", [controls.model.trust])])


def read_result(controls: Controls) -> None:
    def whole() -> list[Passage]:
        return passages(controls.model.sheet("result")) + passages(controls.history())

    _read(controls, tr("The game in full"), whole)


def read_replay_help(controls: Controls) -> None:
    def whole() -> list[Passage]:
        sheets = controls.model.sheets
        return [
            (tr("Keys"), _read_out(_REPLAY_KEYS)),
            *(each for sheet in sheets for each in passages(sheet)),
        ]

    _read(controls, tr("Replay"), whole)


def _read_out(lines: Sequence[Phrase]) -> list[str]:
    return [line() for line in lines]


def _read(controls: Controls, title: str, text: Callable[[], Sequence[Passage]]) -> None:
    controls.shell.open(Reader(controls.shell, title, text))
