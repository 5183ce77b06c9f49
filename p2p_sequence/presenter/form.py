"""The form for a new table, and for the host's changes to one that is open."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from p2p_sequence.bots.levels import LEVELS
from p2p_sequence.presenter.actions import Option
from p2p_sequence.presenter.model import Line, Model, Stage
from p2p_sequence.presenter.pictures import sheets
from p2p_sequence.presenter.scene import Allowed, Asking, Context, allow
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, menus
from p2p_sequence.rules.settings import MAX_TARGET, RULE_SETS, SEATINGS, Settings
from p2p_sequence.session.options import LEEWAY, SIZE, Setup, recall_setup

T = TypeVar("T")
FormUse: TypeAlias = Literal["solo", "host", "change"]

CLOCKS = (15, 30, 60, 120)
MATCHES = (1, 3, 5, 7)
ANY_SIZE = "any"
_ON_OFF = (True, False)
_FIELDS: dict[FormUse, tuple[str, ...]] = {
    "solo": ("players", "rules", "target", "level", "people", "best_of", "clock"),
    "host": (
        *("players", "rules", "target", "bots", "level", "locked", "people"),
        *("best_of", "clock", "hints", "stand_ins"),
    ),
    "change": ("players", "rules", "target", "best_of", "clock", "hints", "stand_ins"),
}


class FormValues(NamedTuple):
    setup: Setup
    level: str = "normal"
    people: int = 1
    bots: int = 0
    locked: bool = False


def first_plan(context: Context) -> FormValues:
    """As the last table was."""
    level = context.store.last_level()
    return FormValues(
        recall_setup(context.store) or replace(Setup.usual(Settings.choose()), leeway=LEEWAY),
        level if level and level in LEVELS else context.options.level,
    )


class SetupForm(Asking[FormValues | None]):
    def __init__(
        self,
        use: FormUse,
        plan: FormValues,
        apply: Callable[[FormValues], None] = lambda plan: None,
        *,
        solo: bool,
    ) -> None:
        """If `apply` raises, the form stays open."""
        super().__init__()
        self._use = use
        self._solo = solo
        self._plan = plan._replace(setup=plan.setup.having_chosen(*SIZE)) if solo else plan
        self._apply = apply

    def stage(self, viewer: Viewer) -> Stage:
        return "setup"

    def picture(self, viewer: Viewer) -> Model:
        return Model(
            "setup",
            str(menus.FORM_TITLES[self._use]),
            guidance=Line("" if self._solo else menus.about_size(self._plan.setup), "faint"),
            sheets=(sheets.rules(self._plan.setup.settings, viewer.suits),),
        )

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        yield allow("start", menus.FORM_BUTTONS[self._use], self._start, place="main")
        fields = {field.action.subject: field for field in self._fields()}
        yield from (fields[name] for name in _FIELDS[self._use])
        yield allow("back", labels.BACK, partial(self.answer, None), place="main")

    def _start(self) -> None:
        self._apply(self._plan)
        self.answer(self._plan)

    def _fields(self) -> Iterator[Allowed]:
        plan, setup, settings = self._plan, self._plan.setup, self._plan.setup.settings
        players, teams, field = settings.players, settings.teams, self._field

        def with_setup(setup: Setup) -> FormValues:
            return plan._replace(setup=setup)

        def with_size(size: tuple[int, int] | str) -> FormValues:
            if isinstance(size, str):
                return with_setup(replace(setup, leeway=setup.leeway | SIZE))
            return with_setup(setup.having_chosen(*SIZE).changed(*size, settings.rules))

        def with_target(target: int) -> FormValues:
            chosen = setup.having_chosen("target")
            return with_setup(replace(chosen, settings=replace(settings, target=target)))

        def with_custom(name: str, value: object) -> FormValues:
            customs = replace(setup.customs, **{name: value})
            return with_setup(replace(setup.having_chosen(name), customs=customs))

        sizes: list[tuple[int, int] | str] = [*SEATINGS] if self._solo else [ANY_SIZE, *SEATINGS]
        yield field("players", ANY_SIZE if setup.grows else (players, teams), sizes, with_size)
        yield field(
            "rules",
            settings.rules,
            RULE_SETS,
            lambda rules: with_setup(setup.changed(players, teams, rules)),
        )
        yield field("target", settings.target, range(1, MAX_TARGET + 1), with_target)
        most = setup.most_seats
        yield field("people", plan.people, range(1, most + 1), lambda n: plan._replace(people=n))
        spare = range(most - plan.people + 1)
        yield field("bots", plan.bots, spare, lambda bots: plan._replace(bots=bots))
        yield field("level", plan.level, LEVELS, lambda level: plan._replace(level=level))
        yield field("locked", plan.locked, (False, True), lambda on: plan._replace(locked=on))
        lengths = sorted({*MATCHES, setup.best_of})
        yield field(
            "best_of", setup.best_of, lengths, lambda n: with_setup(replace(setup, best_of=n))
        )
        customs = setup.customs
        clocks = (None, *sorted({*CLOCKS, customs.clock or CLOCKS[0]}))
        for name, values in (("clock", clocks), ("hints", _ON_OFF), ("stand_ins", _ON_OFF)):
            yield field(name, getattr(customs, name), values, partial(with_custom, name))

    def _field(
        self, name: str, present: T, values: Iterable[T], changed: Callable[[T], FormValues]
    ) -> Allowed:
        by_text = {_written(value): value for value in values}

        def choose(text: str) -> None:
            plan = changed(by_text[text])
            people = min(plan.people, plan.setup.most_seats)
            bots = min(plan.bots, plan.setup.most_seats - people)
            self._plan = plan._replace(people=people, bots=bots)

        label, describe = menus.FIELDS[name], partial(menus.field_value, name)
        options = tuple(Option(text, describe(value)) for text, value in by_text.items())
        fields = {"subject": name, "options": options, "value": _written(present)}
        return allow("set", labels.Words(label), choose, place="form", takes="choice", **fields)


def _written(value: object) -> str:
    """As a person would type it: `4/2` for four players in two teams, `yes`, `none`, `30`."""
    if isinstance(value, tuple):
        return "/".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).lower()
