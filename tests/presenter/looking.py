"""Short ways for a test to ask what a viewer sees, and to act as one."""

import pytest

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, phone
from tests.presenter.evenings import settle


def names(evening, viewer=OWNER):
    return {action.name for action in evening.actions(viewer)}


def told(evening, viewer=OWNER_IN_LINES, kind=None):
    """All the news as one text."""
    news = [each for each in evening.news(viewer) if kind in (None, each.kind)]
    return "\n".join(line for each in news for line in (each.text, *each.more) if line)


def heard(evening, kind, viewer=OWNER_IN_LINES):
    return [each for each in evening.news(viewer) if each.kind == kind]


def cards(evening, viewer=OWNER):
    return [held.card for held in evening.model(viewer).hand.cards]


def form(evening):
    """The fields of the open form, with their values."""
    return {each.subject: each.value for each in evening.actions(OWNER) if each.name == "set"}


def refusal(evening, viewer, name, *arguments, **more):
    with pytest.raises(Refused) as caught:
        evening.act(viewer, name, *arguments, **more)
    return caught.value


async def do(evening, viewer, name, value="", seat=None):
    """As a front end does: with the subject from the model, and after any question."""
    action = evening.model(viewer).action(name, seat)
    assert action, f"{name} is not among {names(evening, viewer)}"
    evening.act(viewer, name, action.subject, value, confirmed=True)
    await settle()


def awake(evening, name):
    viewer = phone(f"{name}'s secret")
    evening.attach(viewer, lambda: None)
    return viewer


async def seated_phone(evening, name):
    viewer = awake(evening, name)
    await do(evening, viewer, "sit", name)
    return viewer


def seat_names(evening, viewer=OWNER):
    return [seat.name for seat in evening.model(viewer).table.seats]


def wins(evening, viewer=OWNER):
    """The running score, by what each row is called."""
    return {row.who: row.wins for row in evening.model(viewer).table.score}
