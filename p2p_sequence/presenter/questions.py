"""The questions that stand between a person and a table."""

from collections.abc import Callable, Iterator, Sequence

from p2p_sequence.presenter.actions import Option
from p2p_sequence.presenter.model import Line, Model, Stage
from p2p_sequence.presenter.scene import Allowed, Asking, allow
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, menus
from p2p_sequence.presenter.wording.reports import describe_evening, describe_own_seat
from p2p_sequence.session.saved import SavedEvening
from p2p_sequence.wire.text import check_name, sendable

RETURN, START_AFRESH = "return", "new"


class Question(Asking[str | None]):
    """Its answer is None if they go back. `topic` is the subject of the `answer` action."""

    def __init__(
        self,
        topic: str,
        words: labels.Words,
        *,
        options: tuple[Option, ...] = (),
        typed: str = "",
        problem: str = "",
        check: Callable[[str], str] = str.strip,
    ) -> None:
        super().__init__()
        self._words = words
        self._problem = problem
        self._answer = allow(
            "answer",
            words,
            lambda value: self.answer(check(value)),
            place="main",
            subject=topic,
            takes="choice" if options else "text",
            options=options,
            value=typed,
        )

    def stage(self, viewer: Viewer) -> Stage:
        return "question"

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        yield self._answer
        yield allow("back", labels.BACK, lambda: self.answer(None), place="main")

    def picture(self, viewer: Viewer) -> Model:
        return Model(
            "question",
            str(self._words.label),
            guidance=Line(str(self._words.consequence)),
            notice=Line(self._problem, "warning"),
        )


def code_question(problem: str, typed: str) -> Question:
    return Question("code", menus.CODE, typed=typed, problem=problem)


def name_question(number: int, people: int) -> Question:
    words = menus.name_of_person(number, people)
    return Question(f"name {number}", words, check=lambda name: check_name(sendable(name)))


def seat_question(seats: Sequence[SavedEvening]) -> Question:
    in_order = sorted(seats, key=lambda saved: saved.game.seat if saved.game else 0)
    options = tuple(Option(saved.id, describe_own_seat(saved)) for saved in in_order)
    return Question("seat", menus.WHICH_SEAT, options=options)


def return_question(saved: SavedEvening, hosting: bool) -> Question:
    back, afresh = menus.return_or_not(saved.in_a_game, hosting)
    options = Option(RETURN, back), Option(START_AFRESH, afresh)
    return Question("return", menus.interrupted(describe_evening(saved)), options=options)
