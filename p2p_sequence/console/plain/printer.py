"""Prints the news as it comes, and after it what can be typed about it."""

import sys

from p2p_sequence.console.attachment import Attachment
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain import replay
from p2p_sequence.console.plain.erasing import erase_terminal
from p2p_sequence.console.plain.help import action_lines, first_advice
from p2p_sequence.console.plain.questions import question_lines
from p2p_sequence.console.plain.typed_actions import spelled
from p2p_sequence.language import Phrase, tr
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import Sheet
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.wording.typed_words import words_to_type
from p2p_sequence.presenter.wording.verbatim import joined

_WHILE_OFFERED = {
    "begin": Phrase("Type {begin} to start the game."),
    "ready": Phrase("Type {ready} when you are."),
    "vote": Phrase("You can wait, or type {vote}."),
    "take_back": Phrase("Type {take_back} to play again yourself."),
    "take_seat": Phrase("Type {take_seat} to play a bot's seat."),
}
"""Said once each time that an action comes on offer, since nothing else would tell of it."""


def sheet_lines(sheet: Sheet) -> list[str]:
    if len(sheet.sections) == 1:
        return list(sheet.sections[0].lines)
    headed = ((each.heading and f"{each.heading}:", *each.lines) for each in sheet.sections)
    return [line for lines in headed for line in lines if line]


class Printer:
    """Without `lines` nobody types, so nothing is said about typing."""

    def __init__(self, evening: Evening, lines: Lines | None) -> None:
        self.attachment = Attachment(evening, self._print, self._look)
        self.moves: list[str] = []
        """This game's, as they were told."""
        self.hints = True
        self.warnings = 0
        self.offered_tables = False
        self._prompts = lines is not None
        self._at_a_terminal = bool(lines and lines.interactive)
        self._on_a_screen = self._at_a_terminal and sys.stdout.isatty()
        self._step: tuple[str, str] = ("", "")
        self._offered: set[str] = set()

    def _print(self, item: News) -> None:
        self._hide_the_hand()
        text = item.text
        if item.kind == "warning":
            self.warnings += 1
            text = joined(tr("Warning:"), text)
        elif item.kind == "start":
            self.hints = bool(item.facts["hints"])
        elif item.kind == "move":
            self.moves[int(str(item.facts["n"])) - 1 :] = [text]
        elif item.kind == "table" and self._prompts:
            text = f"{item.facts['subject']}. {text}"
        elif item.kind == "choose":
            self.offered_tables = True
        if item.calls and self._on_a_screen:
            print("\a", end="")
        say(*filter(None, (text, *item.more)))
        if self._prompts:
            say(*filter(None, [self._what_to_type(item)]))

    def _what_to_type(self, item: News) -> str:
        offers = self.attachment.offers
        match item.kind:
            case "choose":
                return tr("Type a number to choose.")
            case "new_lobby" if offers("bots"):
                return tr(
                    "Type {bots} to fill the empty seats with bots, or {help}.", **words_to_type()
                )
            case "new_lobby" if offers("team"):
                return tr("Type {team} to change teams, or {help}.", **words_to_type())
            case "new_lobby" if self.attachment.stage == "lobby":
                return tr("Type {help} for what you can do here.", **words_to_type())
            case "rules":
                return first_advice(self.attachment.model, self.hints)
            case "turn" if item.view is None:
                return tr("Press Enter to see the hand.")
            case "prompt":
                return self._how_to_answer(str(item.facts["subject"]))
            case "end" if offers("rematch") and self._is_mid_match():
                return tr(
                    "Type {rematch} for the next game of the match, or {quit}.", **words_to_type()
                )
            case "end" if offers("rematch"):
                return tr("Type {rematch} to play again, or {quit}.", **words_to_type())
            case "end":
                return tr("Type {help} for what you can do now, or {quit}.", **words_to_type())
            case "rematch" if offers("rematch"):
                return tr("Type {rematch} to play it.", **words_to_type())
        return ""

    def _is_mid_match(self) -> bool:
        table = self.attachment.model.table
        return bool(table and table.match and not table.match.over)

    def _how_to_answer(self, subject: str) -> str:
        actions = self.attachment.actions
        answers = [spelled(each, actions) for each in actions if each.subject == subject]
        return tr("Type {choices}.", choices=listed(answers, "or")) if answers else ""

    def _hide_the_hand(self) -> None:
        if self._on_a_screen and "cover" in self._offered and not self.attachment.offers("cover"):
            self._offered.discard("cover")
            erase_terminal()

    def _look(self) -> None:
        if not self._prompts:
            return
        self._hide_the_hand()
        attachment = self.attachment
        stage, actions = attachment.stage, attachment.actions
        step = (stage, actions[0].subject if stage == "question" else "")
        if step != self._step:
            self._step = step
            say(*self._introduction(stage))
        offered = {action.name for action in actions}
        new = (words for name, words in _WHILE_OFFERED.items() if name in offered - self._offered)
        say(*(words(**words_to_type()) for words in new))
        self._offered = offered

    def _introduction(self, stage: str) -> list[str]:
        match stage:
            case "finding" if self._at_a_terminal:
                return [
                    tr(
                        "Looking for a table. You can also type its address, or {quit}.",
                        **words_to_type(),
                    )
                ]
            case "finding":
                return [tr("Looking for a table.")]
            case "question":
                return question_lines(self.attachment.model)
            case "setup":
                return [self.attachment.model.title, *action_lines(self.attachment.actions)]
            case "replay":
                return replay.introduction(self.attachment.model)
        return []
