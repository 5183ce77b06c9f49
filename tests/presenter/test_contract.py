"""What the presenter relies on, checked on the real session and on the fake that stands for it."""

import asyncio
import inspect
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes
from p2p_sequence.session import events as told
from p2p_sequence.session.api import Launcher, Session
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.table import events
from p2p_sequence.table.causes import NotAllowed
from tests.presenter.fake_launcher import FakeLauncher, until
from tests.presenter.fake_session import FakeSession

ADA, CY = LocalPlayer("a", "", "keyboard"), LocalPlayer("c", "cy", "phone")
TWO, FOUR = Setup(Settings.choose()), Setup(Settings.choose(4))


class Sitter:
    """Runs a session, and keeps what it tells."""

    def __init__(self, session):
        self.session, self.heard = session, []
        self.task = asyncio.ensure_future(session.run(self.heard.append))

    def of(self, kind):
        return [event for event in self.heard if isinstance(event, kind)]

    async def turn(self):
        table = await until(lambda: (t := self.session.table) and (t.view or t.verdict) and t)
        if table.view:
            await until(lambda: events.Turn(table.view) in self.heard)
        return table.view

    async def move(self):
        view, made = await self.turn(), len(self.of(events.Moved))
        if view:
            self.session.play(view.seat, view.legal[0])
            await until(lambda: len(self.of(events.Moved)) > made)
        return view

    async def close(self):
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)
        await self.session.close()


@pytest.fixture(params=["fake", "real"])
async def sit(request, tmp_path):
    launcher = FakeLauncher(guests=[]) if request.param == "fake" else LiveLauncher(tmp_path)
    options = Options(tmp_path, "ada", port=0, bind="127.0.0.1", discovery=False, attended=True)
    async with AsyncExitStack() as stack:

        async def open_table(way, setup, players=(ADA, CY), **changes):
            chosen = replace(options, players=players, **changes)
            session = (
                launcher.host(chosen, setup, 0) if way == "host" else launcher.solo(chosen, setup)
            )
            sitter = Sitter(session)
            stack.push_async_callback(sitter.close)
            await until(lambda: len(sitter.of(told.Seated)) == len(players))
            return sitter, session

        yield open_table


@pytest.mark.parametrize(("protocol", "fake"), [(Session, FakeSession), (Launcher, FakeLauncher)])
def test_the_fake_takes_the_protocols_arguments(protocol, fake):
    methods = inspect.getmembers(protocol, inspect.isfunction)
    for name, method in (each for each in methods if not each[0].startswith("_")):
        faked = getattr(fake, name)
        assert [*inspect.signature(faked).parameters] == [*inspect.signature(method).parameters]
        assert inspect.iscoroutinefunction(faked) == inspect.iscoroutinefunction(method)


def seats(session):
    return [seat and (seat.name if seat.kind != "bot" else "bot") for seat in session.lobby.seats]


async def test_the_lobby(sit):
    sitter, session = await sit("host", FOUR, arranges_teams=True)
    assert (session.table, session.game_id, session.solo) == (None, None, False)
    assert len(sitter.of(told.Listening)) == 1 and seats(session) == ["ada", "cy", None, None]
    assert session.lobby.hosting and session.lobby.waits_for_host and session.lobby.ready
    for request, cause in (
        (lambda: session.swap_seats(-4, 1), causes.NoSuchSeat),
        (lambda: session.swap_seats(0, 2), causes.HostsSeat),
        (lambda: session.remove(9), causes.NoSuchSeat),
        (lambda: session.remove(3), causes.EmptySeat),
        (lambda: session.sit("c", "cy", "phone"), causes.AlreadySeated),
        (lambda: session.stand("nobody"), causes.NotSeated),
        (session.begin, causes.SeatsEmpty),
    ):
        with pytest.raises(cause):
            request()
    session.change_team("c")
    session.rename("c", "di")
    session.say("c", "hello")
    session.fill_with_bots()
    await until(lambda: sitter.of(told.Remarked) and sitter.of(told.Renamed))
    assert seats(session) == ["ada", "bot", "di", "bot"]
    assert sitter.of(told.Remarked) == [told.Remarked("di", "hello", mine=True)]
    session.sit("e", "eve", "phone")
    await until(lambda: any(each.in_place_of for each in sitter.of(told.Arrived)))
    with pytest.raises(causes.TooManyPeople):
        session.change_setup(TWO)
    session.begin()
    await until(lambda: sitter.of(events.Started))
    assert session.lobby is None and session.table.seats == (0, 1, 2, 3)
    assert sorted(player.id for player in session.seated.values()) == ["a", "c", "e"]


async def test_a_game_and_the_lobby_after_it(sit):
    sitter, session = await sit("solo", TWO)
    view = await sitter.turn()
    assert session.solo and session.game_id and not session.can_undo
    with pytest.raises(IllegalMove):
        session.play(1 - view.seat, view.legal[0])
    while await sitter.move():
        pass
    await until(lambda: session.lobby)
    kinds = [type(each) for each in sitter.heard if not isinstance(each, told.Changed)]
    assert [*dict.fromkeys(kinds)][:2] == [told.Seated, events.Started]
    assert set(kinds) == {
        *(told.Seated, events.Started, events.Turn, events.Moved, events.Drew),
        *(events.Decided, told.Ended),
    }
    assert session.ended.verdict.result == session.table.verdict.result
    assert session.table.moves == tuple(sitter.of(events.Moved))
    assert len(session.score.games) == 1 and not session.lobby.ready and not sitter.task.done()
    assert seats(session) == ["ada", "cy"] and set(session.seated) == {0, 1}
    session.ready(True)
    await until(lambda: len(sitter.of(events.Started)) == 2)
    assert (session.lobby, session.ended, session.table.moves) == (None, None, ())


async def test_a_turn_taken_back_and_seats_that_change_hands(sit):
    sitter, session = await sit("solo", TWO)
    view = await sitter.move()
    await sitter.turn()
    session.undo()
    await until(lambda: sitter.of(events.TakenBack))
    assert await sitter.turn() == view and sitter.of(events.TakenBack)[0].moves == 0

    waiting = 1 - view.seat
    player = session.seated[waiting]
    session.rest(player.id, True)
    assert session.seated[waiting].resting
    session.rest(player.id, False)
    session.stand(player.id)
    assert waiting not in session.seated
    session.hand_over(waiting, LocalPlayer("e", "eve", "phone"))
    session.say("e", "hello")
    await until(lambda: sitter.of(events.Said))
    changes = [(c.after.name == player.name, c.after.kind) for c in sitter.of(events.PlayerChanged)]
    assert changes == [(True, "bot"), (True, player.kind), (False, "bot"), (False, "phone")]
    assert sitter.of(events.Said) == [events.Said(waiting, "hello")]

    session.resign()
    with pytest.raises(causes.GaveUp):
        await sitter.task
    assert sitter.of(events.Left)


async def test_a_table_without_hints_refuses_one(sit):
    sitter, session = await sit("host", replace(TWO, hints=False))
    view = await sitter.turn()
    with pytest.raises(NotAllowed):
        await session.hint(view.seat)
    assert not session.table.customs.hints and not sitter.of(events.HintTaken)


async def test_an_unattended_session_ends_with_its_game(sit):
    program = (replace(ADA, kind="program"), LocalPlayer("b", "", "program"))
    sitter, session = await sit("solo", TWO, program, attended=False, auto="easy")
    assert await sitter.task == session.ended == sitter.of(told.Ended)[0]
    assert [player.name for player in session.table.players] == ["ada", "ada 2"]
    assert len(sitter.of(events.Turn)) == len(session.table.moves)
