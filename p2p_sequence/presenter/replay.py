"""Stepping through a recorded game with the hands open. Each viewer has a position of their own.

Position `n` is the table after `n` moves. The bots' opinions are worked out in a thread when they
are first wanted, and are then shared by all the viewers.
"""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from p2p_sequence.bots.odds import turning_points
from p2p_sequence.bots.review import Decision, Opinion, costliest, second_opinion
from p2p_sequence.presenter import model
from p2p_sequence.presenter.model import Hand, Held, Hint, Line, Model, Section, Sheet, Stage
from p2p_sequence.presenter.pictures import parts, sheets
from p2p_sequence.presenter.scene import Allowed, Context, Scene, allow
from p2p_sequence.presenter.viewer import OWNER, Viewer
from p2p_sequence.presenter.wording import labels, moves, review
from p2p_sequence.presenter.wording.phrases import describe_ending, what_was_verified
from p2p_sequence.presenter.wording.seating import Sitter
from p2p_sequence.table.events import Audit, Frame

UNSHOWN = "?"


class Replaying(Scene):
    def __init__(self, context: Context, audit: Audit, on_back: Callable[[Viewer], None]) -> None:
        self._context = context
        self._audit = audit
        self._on_back = on_back
        self._last = max(0, len(audit.frames) - 1)
        swings = turning_points([frame.game for frame in audit.frames]) if audit.moves else {}
        self._swings = {index + 1: swing for index, swing in swings.items()}
        self._positions: dict[Viewer, int] = {}
        self._advised: set[Viewer] = set()
        """Those who have asked for advice at the position where they are."""
        self._opinions: dict[int, Opinion | None] = {}
        """By position. None while it is being worked out."""
        self._costliest: dict[int, Opinion] | None = None
        self._reviewing = False
        self._thinker = asyncio.Lock()

    def stage(self, viewer: Viewer) -> Stage:
        return "replay"

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        def number(name: str, words: labels.Words, to: Callable[[int], int]) -> Allowed:
            def go(value: str) -> None:
                self._go(viewer, to(int(value)))

            return allow(name, words, go, place="hidden", takes="number")

        at = self._positions.get(viewer, 0)
        yield number("go", labels.GO, lambda position: position)
        yield number("step", labels.STEP, lambda steps: at + steps)
        yield number("turning", labels.TURNING, partial(self._turning_point, at))
        if at < self._last:
            yield allow("advise", labels.ADVISE, partial(self._advise, viewer, at), place="main")
        yield allow("back", labels.BACK, partial(self._back, viewer), place="main")

    def why_not(self, viewer: Viewer, name: str) -> str:
        return review.NOTHING_TO_ADVISE() if name == "advise" else super().why_not(viewer, name)

    def _go(self, viewer: Viewer, position: int) -> None:
        at = self._positions[viewer] = max(0, min(position, self._last))
        self._advised.discard(viewer)
        if at == self._last and not self._reviewing:
            self._reviewing = True
            self._context.tasks.spawn(self._review())

    def _turning_point(self, at: int, direction: int) -> int:
        if direction < 0:
            return max((each for each in self._swings if each < at), default=0)
        return min((each for each in self._swings if each > at), default=self._last)

    def _back(self, viewer: Viewer) -> None:
        self._positions.pop(viewer, None)
        self._advised.discard(viewer)
        self._on_back(viewer)

    def _advise(self, viewer: Viewer, at: int) -> None:
        self._advised.add(viewer)
        if at not in self._opinions:
            self._opinions[at] = None
            self._context.tasks.spawn(self._think(at))

    async def _think(self, at: int) -> None:
        async with self._thinker:
            self._opinions[at] = await asyncio.to_thread(second_opinion, self._decision(at))
        self._context.changed()

    async def _review(self) -> None:
        decisions = [self._decision(at) for at in range(self._last)]
        async with self._thinker:
            self._costliest = await asyncio.to_thread(costliest, decisions)
        self._context.changed()

    def _decision(self, at: int) -> Decision:
        frame, moved = self._audit.frames[at], self._audit.moves[at]
        return Decision(frame.game, frame.hands[moved.seat], moved.move)

    # The picture.

    def picture(self, viewer: Viewer) -> Model:
        audit, at, suits = self._audit, self._positions.get(viewer, 0), viewer.suits
        title = review.title(at, len(audit.moves))
        if not audit.frames:
            replay = model.Replay(0, 0, review.NEVER_DEALT())
            return Model("replay", title, Line(review.NEVER_DEALT()), replay=replay)
        frame, history = audit.frames[at], audit.moves[:at]
        latest = tuple(
            parts.played(moved, audit.credits.mover(moved).name, suits)
            for moved in history[-parts.LATEST_MOVES :]
        )
        ending = model.Summary(
            describe_ending(audit.verdict, audit.credits, audit.settings),
            describe_ending(audit.verdict, audit.credits, audit.settings, brief=True),
            tuple(what_was_verified(audit.verdict, audit.players)),
            audit.verdict.is_only_claimed(audit.players, audit.settings),
        )
        replay = self._position(viewer, at)
        return Model(
            "replay",
            title,
            status=Line(latest[-1].text if latest else review.DEALT()),
            guidance=Line(ending.brief, "good") if at == self._last else self._remark(viewer, at),
            table=self._table(frame, at),
            board=parts.board(frame.game, history[-1:]),
            hand=self._next_hand(frame),
            moves=latest,
            ending=ending if at == self._last else None,
            replay=replay,
            sheets=(
                self._about_the_record(ending, replay),
                self._turning_points(suits),
                sheets.rules(audit.settings, suits),
                sheets.discards(frame.game.discards, suits),
            ),
            game=frame.game,
        )

    def _position(self, viewer: Viewer, at: int) -> model.Replay:
        suits, advice = viewer.suits, None
        if viewer in self._advised:
            moved, opinion = self._audit.moves[at], self._opinions[at]
            advice = Hint(moves.THINKING())
            if opinion:
                text = review.advice(opinion, moved, self._audit.credits.mover(moved).name, suits)
                advice = Hint(text, str(opinion.move))
        at_the_end = at == self._last and self._reviewing
        return model.Replay(
            at,
            self._last,
            self._line(at, suits) if at else review.START(),
            tuple(self._swings),
            advice,
            self._costliest_lines(suits) if at_the_end else (),
            thinking=(at_the_end and self._costliest is None) or bool(advice and not advice.move),
        )

    def _line(self, at: int, suits: bool) -> str:
        moved, hands = self._audit.moves[at - 1], self._audit.frames[at - 1].hands
        name = self._audit.credits.mover(moved).name
        return review.move_line(moved, name, hands[moved.seat], at in self._swings, suits)

    def _remark(self, viewer: Viewer, at: int) -> Line:
        audit = self._audit
        whose = review.moves_next(audit.credits.mover(audit.moves[at]).name)
        if swing := self._swings.get(at):
            team = audit.settings.team(audit.moves[at - 1].seat)
            turning = review.turning_point(team, swing)
            # A page has no list of the hands beside the board to say whose this one is.
            return Line(f"{turning} {whose}" if viewer != OWNER else turning, "warning")
        return Line(whose, "faint")

    def _costliest_lines(self, suits: bool) -> tuple[str, ...]:
        if self._costliest is None:
            return (review.WORKING(),)
        found = [(self._audit.moves[index], opinion) for index, opinion in self._costliest.items()]
        lines = (
            review.costly(opinion, moved, self._audit.credits.mover(moved).name, suits)
            for moved, opinion in sorted(found, key=lambda each: each[0].seat)
        )
        return tuple(lines) or (review.NOTHING_COSTLY(),)

    def _table(self, frame: Frame, at: int) -> model.Table:
        audit = self._audit
        seats = [
            parts.seat(
                number,
                audit.settings,
                Sitter(player.name, player.kind, audit.computers[player.computer]),
                shared_keyboard=False,
                state="left" if number in frame.game.absent else "",
                moving=frame.move is not None and frame.move.seat == number,
                shown=frame.hands[number],
            )
            for number, player in enumerate(audit.credits.after(at))
        ]
        return parts.table(audit.settings, seats, frame.game)

    def _next_hand(self, frame: Frame) -> Hand | None:
        if frame.move is None:
            return None
        cards = []
        for card in frame.hands[frame.move.seat]:
            dead = card is not None and frame.game.chips.is_dead(card)
            text = "" if card else review.UNSHOWN_CARDS()
            cards.append(Held(card or UNSHOWN, text, moves.card_tag(card or "", dead), dead))
        return Hand(tuple(cards), title=review.hand_of(self._audit.credits.mover(frame.move).name))

    def _about_the_record(self, ending: model.Summary, replay: model.Replay) -> Sheet:
        sections = [Section(review.THIS_RECORD(), (*ending.checked, review.UNSHOWN_CARDS()))]
        if replay.costliest:
            sections.insert(0, Section(review.COSTLIEST(), replay.costliest))
        return Sheet("result", review.THIS_RECORD(), tuple(sections))

    def _turning_points(self, suits: bool) -> Sheet:
        lines = tuple(self._line(at, suits) for at in self._swings) or (review.NO_TURNING_POINT(),)
        return Sheet("turning", review.TURNING_POINTS(), (Section(review.TURNING_POINTS(), lines),))
