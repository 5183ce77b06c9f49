"""What each line typed at a table does: it reads out part of the model, or sends an action."""

import math

from p2p_sequence.console.folding import say
from p2p_sequence.console.plain import typed_actions
from p2p_sequence.console.plain.choice_of_language import choose_language
from p2p_sequence.console.plain.help import help_lines, present
from p2p_sequence.console.plain.printer import Printer, sheet_lines
from p2p_sequence.console.plain.typed_actions import ON_MY_TURN, READ_OUT, SHEETS, TypedCommand
from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.presenter import parser, readout
from p2p_sequence.presenter.actions import Action, Refused
from p2p_sequence.presenter.model import Model
from p2p_sequence.presenter.wording import moves, refusals
from p2p_sequence.presenter.wording.typed_words import word_for, words_to_type
from p2p_sequence.presenter.wording.verbatim import Verbatim

_TALK = Phrase("That is neither a move, such as 7H d6, nor a command. Type {help} for the list.")


def _how_things_stand(model: Model) -> list[str]:
    """What a screen keeps in view."""
    lines = [model.status.text] if model.status.text else []
    if clock := model.clock:
        left = tr_n(
            "The turn has {count} second left.",
            "The turn has {count} seconds left.",
            math.ceil(clock.left),
        )
        lines.append(f"{left} {clock.text}")
    if way_in := model.invitation:
        lines.insert(
            0,
            tr(
                "A phone can open {address} and give the code {code}",
                address=way_in.address,
                code=way_in.code,
            ),
        )
    return lines


class Commands:
    def __init__(self, printer: Printer, piped: bool) -> None:
        self._printer = printer
        self._attachment = printer.attachment
        self._piped = piped
        self._asked_about: dict[str, str] = {}
        """For each action's name, the subject of the last request to confirm it."""

    async def obey(self, command: TypedCommand) -> None:
        attachment, (name, rest) = self._attachment, command
        # Nobody hands a pipe the keyboard, so it needs no Enter between two people's turns.
        hand_needed = self._piped and name in (*ON_MY_TURN, "hand")
        if attachment.offers("uncover") and (hand_needed or not (name or rest)):
            attachment.act("uncover")
        if name == "help":
            say(*help_lines(attachment.model, self._printer.hints))
        elif name == "language":
            choose_language(attachment.evening, rest)
        elif name in SHEETS:
            self._read_sheet(SHEETS[name])
        elif name in READ_OUT:
            say(*self._read_out(name, rest))
        elif name == "options":
            self._list_options()
        elif name == "move":
            attachment.act("move", value=rest)
        elif name in ("swap", "remove"):
            self._arrange(name, rest)
        elif name:
            await self._act(name, rest)
        elif rest:
            say(_TALK(**words_to_type()))

    def _read_sheet(self, name: str) -> None:
        attachment = self._attachment
        sheet = attachment.history() if name == "history" else attachment.model.sheet(name)
        if sheet is None:
            raise Refused(
                refusals.NOT_NOW() if attachment.model.table else refusals.NOT_AT_A_TABLE()
            )
        say(*sheet_lines(sheet))
        if name == "table":
            say(*_how_things_stand(attachment.model))

    def _read_out(self, name: str, which: str) -> list[str]:
        model = self._attachment.model
        if model.game is None or model.stage not in ("game", "closing"):
            raise Refused(refusals.NOT_STARTED())
        if name == "last":
            made = model.moves[-1].n if model.moves else 0
            latest = self._printer.moves[:made][-model.game.settings.players :]
            return latest or [tr("Nobody has moved yet.")]
        if name != "hand":
            match = model.table.match if model.table and name == "score" else None
            return [*readout.read_out(name, which, model.game), *([match.text] if match else [])]
        if model.hand is None:
            raise Refused(refusals.NO_SEAT())
        if model.hand.covered:
            raise Refused(refusals.COVERED())
        return [moves.describe_hand([held.card for held in model.hand.cards])]

    def _list_options(self) -> None:
        view = self._attachment.model.view
        if view and self._attachment.offers("move"):
            say(*moves.describe_turn(view))
        else:
            self._attachment.act("move")  # It is refused, with the reason.

    async def _act(self, name: str, rest: str) -> None:
        attachment = self._attachment
        named = [action for action in attachment.actions if action.name == name]
        if not named:
            attachment.act(name)  # It is refused, with the reason.
        action, rest = typed_actions.pick(named, rest)
        if action.takes != "nothing":
            value = typed_actions.chosen(action, rest) if action.takes == "choice" else rest
            attachment.act(name, action.subject, value or action.value, confirmed=True)
            if action.place == "form":
                say(
                    *(
                        f"{each.label}: {present(each)}."
                        for each in attachment.actions
                        if each.place == "form"
                    )
                )
        elif rest and not typed_actions.is_yes(rest):
            say(_TALK(**words_to_type()))
        elif self._do(action, sure=bool(rest)):
            await self._see_it_through(name)

    async def _see_it_through(self, name: str) -> None:
        attachment = self._attachment
        if name == "hint":
            await attachment.until(lambda: (hint := attachment.model.hint) is None or hint.move)
        elif name == "unvote":
            say(tr("You are not voting to go on without anyone."))
        elif name == "resign" and self._piped:
            # The end of a pipe must not close the evening before the table has heard.
            await attachment.until(lambda: attachment.stage != "game" or not attachment.model.me)
        elif name == "replay" and self._piped:
            # The record is checked first, and a warning says if it could not be.
            printer, warnings = self._printer, self._printer.warnings
            await attachment.until(
                lambda: attachment.stage != "closing" or printer.warnings > warnings
            )

    def _do(self, action: Action, sure: bool) -> bool:
        """Act, or else ask to confirm.

        A pipe cannot answer, so its line is its confirmation. So are `bots` and `hint`: their
        questions guard against a stray key, and nobody types either word by accident.
        """
        # What it is about may have changed since the question, as when a seat changes hands.
        sure = sure and self._asked_about.get(action.name, action.subject) == action.subject
        deliberate = action.name != "resign" if self._piped else action.name in ("bots", "hint")
        if action.confirm and not (deliberate or sure):
            self._asked_about[action.name] = action.subject
            again = f"{typed_actions.spelled(action, self._attachment.actions)} {word_for('yes')}"
            text = " ".join(
                (
                    action.confirm.title,
                    action.confirm.text,
                    tr("To do it, type: {command}", command=again),
                )
            )
            say(Verbatim(text, again))
            return False
        self._asked_about.pop(action.name, None)
        self._attachment.act(action.name, action.subject, confirmed=True)
        return True

    def _arrange(self, name: str, rest: str) -> None:
        """`swap 2 3` and `remove 2`, which may name seats that have no such action.

        In a game the same words begin a move: `swap 7S`, `remove e5`.
        """
        attachment, words = self._attachment, parser.tidy(rest).split()
        table = attachment.model.table
        if table is None or attachment.stage != "lobby":
            if parser.looks_like_move(line := f"{name} {rest}"):
                attachment.act("move", value=line)
            else:
                attachment.act(name)  # It is refused, with the reason.
            return
        wanted = ["2", "3"] if name == "swap" else ["2"]
        example = " ".join((word_for(name), *wanted))
        sure = bool(words) and typed_actions.is_yes(words[-1])
        numbered = {str(seat.number + 1): seat for seat in table.seats}
        seats = [numbered.get(word) for word in words[: len(words) - sure]]
        if len(seats) != len(wanted) or None in seats:
            raise Refused(
                tr(
                    "Give seat numbers from 2 to {last}, as in: {example}.",
                    last=len(numbered),
                    example=example,
                )
            )
        numbers = [seat.number for seat in seats if seat]
        action = attachment.model.action(name, numbers[0])
        if action and name == "remove":
            self._do(action, sure=sure)
        elif action and any(option.value == str(numbers[1]) for option in action.options):
            attachment.act(name, action.subject, str(numbers[1]))
        elif all(seat and seat.kind == "empty" for seat in seats):
            both = tr("Both seats are empty, so there is nothing to swap.")
            raise Refused(both if name == "swap" else tr("That seat is empty."))
        elif 0 in numbers or attachment.offers(name):
            raise Refused(
                tr(
                    "That cannot be done with those seats. Name others, as in: {example}.",
                    example=example,
                )
            )
        else:
            attachment.act(name)  # It is refused, with the reason.
