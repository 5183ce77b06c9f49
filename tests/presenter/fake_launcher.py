"""Real evenings over the fake session, for the tests of the presenter and of every front end."""

import asyncio
import random
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.storage.causes import NoSuchGame
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Player
from tests.presenter.fake_session import ADDRESS, FakeSession

HAND = ("7H", "2S", "JD", "JS", "QC", "10D", "AS", "5C")
TWO = Settings.choose()
PATIENCE = 30


class FakeNearby:
    def __init__(self):
        self.tables, self.going, self.trouble, self.near_miss = [], [], None, None
        self.finder = SimpleNamespace(games=[])
        self.on_change = lambda: None

    def show(self, *, games=None, **found):
        """Set `tables`, `games` to watch, my games `going`, `trouble` or `near_miss`."""
        vars(self).update(found)
        if games is not None:
            self.finder.games = games
        self.on_change()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        self.on_change = lambda: None


class FakeStore:
    def __init__(self, sessions):
        self.saved, self.typed_addresses, self.name = [], [], "ada"
        self._sessions, self.level = sessions, None

    def games(self):
        played = [each for each in reversed(self._sessions) if each.game_id]
        return [*map(_as_saved, played), *self.saved]

    def addresses(self):
        return self.typed_addresses

    def last_level(self):
        return self.level

    def last_name(self):
        return self.name

    def remember_name(self, name):
        self.name = name


class FakeLauncher:
    """`script` goes to each `FakeSession`. The first sessions raise the `failures`, in turn."""

    def __init__(self, settings=TWO, failures=(), saved=(), **script):
        self.settings, self.failures, self.script = settings, list(failures), script
        self.sessions, self.calls = [], []
        self.store, self.around = FakeStore(self.sessions), FakeNearby()
        self.store.saved, self.setup = list(saved), None

    @property
    def session(self):
        return self.sessions[-1]

    def nearby(self, options, on_change):
        self.around.on_change = on_change
        return self.around

    def last_setup(self):
        return self.setup

    def audit(self, wanted):
        return next(each for each in reversed(self.sessions) if each.open).audit

    def seats_to_resume(self, wanted):
        games = [g for g in self.store.games() if g.unfinished and g.id.startswith(wanted or "")]
        if not games:
            raise NoSuchGame("none unfinished", Path("unused"))
        return [game for game in games if game.table == games[0].table]

    def host(self, options, setup, bots):
        self.setup = setup
        return self._open(("host", setup, bots), options, setup, bots=bots)

    def solo(self, options, setup):
        self.setup = setup
        return self._open(("solo", setup), options, setup, solo=True)

    def join(self, options, where):
        return self._open(("join", where), options, Setup(self.settings), hosting=False)

    def watch(self, options, where):
        return self._open(("watch", where), options, Setup(self.settings), hosting=False)

    def resume(self, options, game):
        return self._open(("resume", game), options, Setup(self.settings))

    def _open(self, call, options, setup, **how):
        failure = self.failures.pop(0) if self.failures else None
        self.calls.append(call)
        self.sessions.append(FakeSession(options, setup, failure=failure, **how, **self.script))
        return self.session


def fake_evening(command="host", players=2, *, rules="house", serve=None, options=None, **more):
    """An evening that is not yet running, and its launcher.

    `options` is a dict of the fields of `Options`. `more` holds the fields of `Opening`, and the
    arguments of `FakeLauncher` and `FakeSession`. A person's table of teams waits for `begin`.
    """
    settings = Settings.choose(players, rules=rules)
    fields = {name: more.pop(name) for name in Opening._fields if name in more}
    opening = Opening(command, settings if command in ("host", "solo") else None, **fields)
    attended = opening.reader != "program" and not (options or {}).get("auto")
    launcher = FakeLauncher(settings, **more)
    chosen = Options(Path("unused"), **{"attended": attended, **(options or {})})
    return Evening(opening, chosen, serve, launcher), launcher


@asynccontextmanager
async def running(evening):
    """Gives the task, once the evening has got as far as it can by itself."""
    task = asyncio.ensure_future(evening.run())
    await settle()
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.exception()


async def settle():
    """Let everything run that waits for no timer and no thread."""
    for _ in range(30):
        await asyncio.sleep(0)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return found


def listing(name="bob", settings=TWO, taken=1, locked=False, table=None):
    return Listing(name, settings, taken, locked, ((ADDRESS, 47474),), name.encode(), table)


def saved_game(seat=0, table=b"\xcd" * 32, verdict=None):
    players = (Player("ada"), Player("bob", computer=1))
    notes = Notes(1e9, moves=12, verdict=verdict)
    name = f"{table.hex()[:12]}-{seat}"
    return SavedGame(name, table, seat, players, (b"a", b"b"), TWO, notes, None)


def first_legal_moves(seat=0, seed=1):
    """This seat's moves in the fake's game of two, if both always make their first legal move."""
    table, moves = OpenGame(TWO, 1, random.Random(seed).shuffle), []
    while not table.game.result:
        if table.game.mover == seat:
            moves.append(str(table.view.legal[0]))
        table.play(table.view.legal[0])
    return moves


async def played_out(players=2, seed=1):
    """The audit of such a game."""
    evening, launcher = fake_evening(players=players, reader="program", seed=seed)
    async with running(evening):
        launcher.session.play_out()
    return launcher.session.audit


def _as_saved(session):
    audit, ended = session.audit, session.ended
    notes = Notes(1e9, moves=len(audit.moves), verdict=ended and ended.verdict, left=session.left)
    seat, record = session.table.seats[0], ended and ended.record
    parts = (audit.table, seat, audit.players, audit.keys, audit.settings, notes, record)
    return SavedGame(session.game_id, *parts)
