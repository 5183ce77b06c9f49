"""Real evenings in the world in memory, for the tests of the presenter and of every front end.

A `Computer` is an `Evening` on a machine of its own. `Town.begin` opens ada's, gathers others at
her table, and gives a `Company` through which a test has them act. Unless told otherwise ada hosts
from seat 0 and moves first, bob, cy, di and so on fill the table, and nobody moves until told to.
A host with no teams to arrange begins the first game as soon as it can, unless `eager` is false.

This is the only file of these tests that knows how an evening is put together.
"""

import asyncio
import json
import math
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from p2p_sequence.console.json.objects import event_of
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import OWNER, OWNER_IN_LINES, SHARED_SCREEN, Viewer
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Customs, Options, Setup, usual_customs
from p2p_sequence.session.thinker import Thinker
from p2p_sequence.storage.resolver import open_record
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Audit, Said, Snapshot
from p2p_sequence.table.peer import Peer
from tests.memory.deals import Deal, Dealer, usual_move
from tests.memory.machines import THIS_MACHINE, Machine, SimulatedLoop
from tests.memory.world import World

HAND = ("7H", "2S", "JD", "JS", "QC", "10D", "AS", "5C")
NEARLY = {"hand": ("5S",), "chips": ("b1 c1 d1",)}
"""At a table of two, `e1` wins."""
HINTED = {"hand": ("7H", "2S"), "chips": ("i1 i2 i3 i4",), "target": 2}
"""At a table of two, the hint is `7H i5`, which completes a sequence and does not win."""
GUESTS = ("bob", "cy", "di", "eve", "fay", "gus", "hal", "ivy", "jo", "kim", "lee", "max")
PATIENCE = 20
"""Seconds of real time. Simulated time costs little, and so a test is given more of it."""


def asked_for(
    folder: Path,
    command: str,
    players: int = 2,
    *,
    teams: int | None = None,
    rules: str = "house",
    target: int | None = None,
    bots: int = 0,
    seats: int = 1,
    clock: int | None = None,
    hints: bool = True,
    stand_ins: bool | None = None,
    where: str | None = None,
    audit: Audit | None = None,
    web: bool = False,
    reader: str = "person",
    grows: bool = False,
    best_of: int = 1,
    **options,
) -> tuple[Opening, Options]:
    """What the command line would make of these. The rest are fields of `Options`."""
    attended = reader != "program" and not options.get("auto")
    settings = Settings.choose(players, teams, rules, target)
    usual = attended and usual_customs(settings).stand_ins
    chosen = {"players": not grows, "teams": teams, "target": target}
    chosen["stand_ins"] = stand_ins is not None or not attended
    customs = Customs(usual if stand_ins is None else stand_ins, clock, hints)
    setup = Setup(
        settings, customs, frozenset(name for name in chosen if not chosen[name]), best_of
    )
    opening = Opening(
        command,
        setup if command in ("host", "solo") else None,
        bots=bots,
        where=where,
        audit=audit,
        seats=seats,
        web=web,
        reader=reader,
    )
    return opening, Options(folder, **{"attended": attended, **options})


def _is_simulated() -> bool:
    return isinstance(asyncio.get_running_loop(), SimulatedLoop)


async def settle() -> None:
    """Long enough for word to cross the LAN and be shown, and too short for a bot to move."""
    await asyncio.sleep(0.15 if _is_simulated() else 0.02)


async def until(condition: Callable[[], object], patience: float | None = None):
    """Gives what the condition gave, once that is true."""
    loop, pause = asyncio.get_running_loop(), 0.005
    deadline = loop.time() + (patience or (200 if _is_simulated() else PATIENCE))
    while not (found := condition()):
        assert loop.time() < deadline, "what the test waited for never happened"
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.1 if _is_simulated() else 0.02)
    return found


class Computer(Evening):
    """Whoever calls `run` or `act`, the work is done on this computer's machine."""

    def __init__(self, town: "Town", machine: Machine, folder: Path, command, serve, asked) -> None:
        eager = asked.pop("eager", not asked.get("grows"))
        super().__init__(*asked_for(folder, command, **asked), serve)
        if eager:
            self.attach(
                OWNER, lambda: asyncio.get_running_loop().call_soon(self._begin_unless_arranging)
            )
        self.name, self.machine, self.folder = asked.get("name"), machine, folder
        self.store = Store(folder)
        self.task: asyncio.Task | None = None
        """Set by `start`. A front end runs the evening in a task of its own."""
        self.has_ended = False
        self.viewers = {OWNER: None}
        """The owner, and every phone that has ever attached."""
        self._town = town

    async def run(self) -> None:
        token = THIS_MACHINE.set(self.machine)
        try:
            await super().run()
        finally:
            self.has_ended = True
            THIS_MACHINE.reset(token)

    def act(self, *arguments, **more) -> None:
        token = THIS_MACHINE.set(self.machine)
        try:
            super().act(*arguments, **more)
        finally:
            THIS_MACHINE.reset(token)

    def attach(self, viewer: Viewer, on_change):
        if viewer.role == "phone":
            self.viewers[viewer] = None
        return super().attach(viewer, on_change)

    def _begin_unless_arranging(self) -> None:
        if self.has_ended or self.table_stage != "lobby" or self._context.scene.view.table:
            return
        table = self.model(SHARED_SCREEN).table
        people = sum(seat.kind not in ("bot", "empty") for seat in table.seats)
        arranges = len(table.seats) > len(table.teams) and people > 1
        if self._context.scene.view.lobby.waits_for_host and not arranges:
            with suppress(Refused):
                self.act(OWNER, "begin", confirmed=True)

    def start(self) -> "Computer":
        self.task = self._town.spawn(self.run())
        return self

    # What can be seen of it.

    def events(self, kind: str, viewer: Viewer = OWNER_IN_LINES) -> list[dict]:
        """The lines of this kind that `--json` would print, without the field `event`."""
        lines = (event_of(each) for each in self.news(viewer) if each.kind == kind)
        return [
            {name: value for name, value in json.loads(json.dumps(line)).items() if name != "event"}
            for line in filter(None, lines)
        ]

    @property
    def address(self) -> str:
        """What to type after `join`. Empty until it listens."""
        listening = self.events("listening")
        return f"{self.machine.address}:{listening[-1]['port']}" if listening else ""

    @property
    def code(self) -> str | None:
        listening = self.events("listening")
        return listening[-1].get("code") if listening else None

    @property
    def table_stage(self) -> str:
        """The table's own stage, whatever form or replay the owner has opened over it."""
        return self.stage(SHARED_SCREEN)

    @property
    def sits_in_a_lobby(self) -> bool:
        """Also behind the last game's ending."""
        lobby = self._context.scene._sitting.view.lobby if self.table_stage == "closing" else None
        return lobby is not None and lobby.connected

    @property
    def snapshot(self) -> Snapshot:
        """Its latest game as its peer knows it, with every hand that it holds."""
        return self._town.peers[self.machine].snapshot()

    def hand(self, seat: int) -> list[str]:
        return list(self.snapshot.hands[seat])

    @property
    def seat_names(self) -> list[str]:
        """In the lobby or the game, with "" for an empty seat."""
        return [seat.name for seat in self.model(SHARED_SCREEN).table.seats]

    @property
    def open_ports(self) -> list[int]:
        ports = self._town.world.lan.listeners.values()
        return [port.port for port in ports if port.machine is self.machine and port.open]

    @property
    def is_closed(self) -> bool:
        """The evening is over, and has let go of its port and its saved games."""
        held = any(self.store.is_open(game.id) for game in self.store.games())
        return self.has_ended and not (self.open_ports or held)

    def audit(self) -> Audit:
        """Of the last game that ended here."""
        return open_record(self.store, None)

    # What its people do.

    async def do(self, name: str, value: str = "", seat: int | None = None, viewer=OWNER) -> None:
        """As soon as the action is offered. Returns when the others have heard of it."""
        action = await until(lambda: self.model(viewer).action(name, seat))
        self.act(viewer, name, action.subject, value, confirmed=True)
        await settle()

    async def say_unchecked(self, text: str) -> None:
        """In a game. No link would carry such text, so it is put into what the peers report."""
        with patch("p2p_sequence.table.company.Said", lambda seat, _: Said(seat, text)):
            await self.do("say", "anything")

    async def reaches(self, *stages: str, viewer: Viewer = OWNER) -> None:
        await until(lambda: self.stage(viewer) in stages)

    def move_if_due(self, written: str | None = None, phones_too: bool = True) -> bool:
        """Make this move, or the usual one, if it is the turn of somebody here."""
        for viewer in self.viewers if phones_too else [OWNER]:
            offered = {action.name for action in self.actions(viewer)}
            if "uncover" in offered and self.model(viewer).me.my_turn:
                self.act(viewer, "uncover")
            elif "move" not in offered:
                continue
            self.act(viewer, "move", value=written or str(usual_move(self.model(viewer).view)))
            return True
        return False

    def keep_moving(self, phones_too: bool = True) -> None:
        """From now on, its people make the usual move whenever it is their turn."""
        changed = asyncio.Event()
        self.attach(OWNER, changed.set)

        async def move():
            while True:
                changed.clear()
                self.move_if_due(phones_too=phones_too)
                await changed.wait()

        self._town.spawn(move())

    # What befalls it.

    def go_offline(self) -> None:
        """Nothing is closed, so the others find out only by its silence, in about ten seconds."""
        self.machine.offline_until = math.inf

    def go_offline_when(self, condition: Callable[[], object]) -> None:
        """At the very moment, so that it can be caught in the middle of a shuffle."""

        def look():
            if condition():
                detach()
                self.go_offline()

        detach = self.attach(OWNER, look)

    def go_online(self) -> None:
        self.machine.offline_until = 0

    async def crash(self) -> None:
        """As by `kill -9`: its links break at once, and it neither saves nor says any more."""
        self._town.world.lan.close_all_on(self.machine)
        # An evening that is cancelled tidies up, so the files are copied before it can.
        as_left = self._town.new_folder()
        shutil.copytree(self.folder, as_left, ignore=shutil.ignore_patterns("*.lock"))
        self.folder, self.store = as_left, Store(as_left)
        await self.interrupt()

    async def interrupt(self) -> None:
        """As by Ctrl-C."""
        self.task.cancel()
        await asyncio.wait([self.task])

    def again(self, command: str = "resume", **asked) -> "Computer":
        """Another run of the program, on the same machine and data folder. It is not started."""
        asked = {"name": self.name, "machine": self.machine, "folder": self.folder, **asked}
        return self._town.computer(command, **asked)


class Company:
    """The computers at one table, as seen by a test that is about one of them, `mine`."""

    def __init__(self, town: "Town", mine: Computer, host: Computer | None, others_move: bool):
        self.mine, self.host = mine, host or mine
        self.others: dict[str, Computer] = {}
        self._town, self._others_move = town, others_move
        self._gathering: asyncio.Task | None = None
        if host:
            self.add(host)

    def __getitem__(self, name: str) -> Computer:
        return self.others[name]

    @property
    def computers(self) -> list[Computer]:
        """Those that are running and on the network."""
        everyone = self.mine, *self.others.values()
        return [each for each in everyone if not (each.has_ended or each.machine.offline_until)]

    @property
    def moves(self) -> list[str]:
        """Those that `mine` has heard of in the latest game, even if they were then undone."""
        return [event["move"] for event in self._move_events()]

    def played(self, *seats: int) -> list[str]:
        """Those among them that these seats made. By default it is seat 0."""
        return [event["move"] for event in self._move_events() if event["seat"] in (seats or [0])]

    def add(self, computer: Computer) -> Computer:
        """Count this running computer in, in place of any earlier run by its name."""
        self.others[computer.name] = computer
        if self._others_move:
            computer.keep_moving()
        return computer

    def expect(self, guests: Sequence[str]) -> None:
        """They come one by one, once `mine` is at the table."""

        async def gather():
            await until(lambda: self.mine.stage(OWNER) != "connecting")
            if guests:
                await until(lambda: self.mine.table_stage != "waiting")
            for name in guests:
                if not self.mine.has_ended:
                    await self.arrive(name)
            await self.at_rest()

        self._gathering = self._town.spawn(gather())

    async def gathered(self) -> None:
        """Until everyone who was asked for is there, and any game that then starts is dealt."""
        await self._gathering

    async def arrive(self, name: str, command: str = "join", **asked) -> Computer:
        """Someone sits down from a computer of their own, or with `watch` looks on."""
        host = self.host
        await until(lambda: host.address)
        asked = {"reader": "pipe", "where": host.address, "code": host.code, **asked}
        guest = self.add(self._town.computer(command, name=name, **asked).start())
        await until(lambda: guest.stage(OWNER) != "connecting")
        await self.at_rest()
        return guest

    async def depart(self, name: str) -> None:
        await self[name].do("leave")
        await until(self[name].task.done)
        await settle()

    async def lose(self, *names: str) -> None:
        """These computers crash, and `mine` is offered a vote. The game must be waiting for one."""
        for name in names:
            await self[name].crash()
        players = self.mine.snapshot.players
        seats = {seat for seat, player in enumerate(players) if player.name in names}
        await until(lambda: seats <= set(self.mine.snapshot.droppable))
        await settle()

    async def bring_back(self, *names: str) -> None:
        """They resume, and `mine` has its links to them again."""
        for name in names:
            self.add(self[name].again("resume", reader="pipe").start())
        await until(lambda: all(self[name].table_stage == "game" for name in names))
        await until(lambda: not self.mine.snapshot.unreachable)
        await settle()

    async def others_ready(self) -> None:
        """Every other computer that has a seat asks for the next game."""
        for other in self.computers:
            if other is not self.mine and other.model(OWNER).me:
                await until(lambda other=other: other.model(OWNER).action("say"))
                offered = {action.name for action in other.actions(OWNER)}
                for name in offered & {"rematch", "ready", "begin"}:
                    other.act(OWNER, name, confirmed=True)
        await self.at_rest()

    async def at_rest(self) -> None:
        """Until all have heard the latest, and no game is still being dealt."""
        await settle()
        everyone = self.mine, *self.others.values()
        if not any(each.machine.offline_until for each in everyone):
            await until(lambda: all(each.table_stage != "shuffling" for each in self.computers))

    async def advance(self, written: str | None = None) -> None:
        """Whoever must move makes this move, or their usual one. A bot is waited for."""
        await self._move(written)
        await settle()

    async def play_out(self) -> None:
        """Everyone makes their usual move until the game is over and the next lobby is open."""
        while not self._is_decided():
            await self._move(None)
        await self.ended()

    async def ended(self) -> None:
        """Until the game's record is saved, and the next lobby is open or the evening is over."""

        def has_it_behind(each: Computer) -> bool:
            return each.table_stage == "lobby" or each.sits_in_a_lobby

        await until(self._is_decided)
        await until(lambda: all(map(has_it_behind, self.computers)))
        await settle()

    def _is_decided(self) -> bool:
        return self.mine.table_stage in ("closing", "over")

    async def _move(self, written: str | None) -> None:
        news = self.mine.news(OWNER)
        latest = news[-1].number if news else 0

        def has_moved() -> bool:
            heard = self.mine.news(OWNER, latest)
            return self._is_decided() or any(each.kind == "move" for each in heard)

        await until(lambda: has_moved() or any(c.move_if_due(written) for c in self.computers))
        await until(has_moved)

    def _move_events(self) -> list[dict]:
        events: list[dict] = []
        for each in self.mine.news(OWNER):
            if each.kind == "start":
                events.clear()
            elif each.kind == "move":
                events.append(event_of(each))
        return events


class Town:
    """Makes computers, deals their cards, and stops them all at the end."""

    def __init__(self, world: World) -> None:
        self.world, self.dealer = world, Dealer()
        self.allowed_errors: tuple[type[Exception], ...] = (Failure,)
        self.peers: dict[Machine, Peer] = {}
        """The latest on each machine."""
        self._tasks: list[asyncio.Task] = []
        self._stand_ins = ExitStack()
        self._folders = (world.folder / f"computer-{n}" for n in count(1))

    async def __aenter__(self) -> "Town":
        self.stand_in(self.dealer.in_place())
        self.stand_in(_disks_that_never_wait())
        self.stand_in(_noting_peers(self.peers))
        if not _is_simulated():
            self.stand_in(patch("p2p_sequence.session.driver.BOT_PACE", 0.05))
        return self

    async def __aexit__(self, *_) -> None:
        """An evening may end with a `Failure`. Any other error that it raised fails the test."""
        with self._stand_ins:
            for task in self._tasks:
                task.cancel()
            outcomes = await asyncio.gather(*self._tasks, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, self.allowed_errors):
                raise outcome

    def spawn(self, work) -> asyncio.Task:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    def stand_in(self, context) -> None:
        self._stand_ins.enter_context(context)

    def new_folder(self) -> Path:
        return next(self._folders)

    def slow_hints(self) -> asyncio.Event:
        """From now on, a hint comes only once this event is set."""
        thought, advise = asyncio.Event(), Thinker.advise

        async def advise_slowly(thinker, view):
            await thought.wait()
            return await advise(thinker, view)

        self.stand_in(patch.object(Thinker, "advise", advise_slowly))
        return thought

    def computer(
        self, command="host", players=2, *, serve=None, machine=None, folder=None, **asked
    ) -> Computer:
        """One that is not yet running. `asked` is as for `asked_for`, and the name is ada."""
        machine, folder = machine or self.world.lan.new_machine(), folder or self.new_folder()
        asked = {"name": "ada", "players": players, **asked}
        return Computer(self, machine, folder, command, serve, asked)

    async def host(self, name: str, players: int = 2, **asked) -> Computer:
        """Somebody else's table, open and announced. It starts unasked once it is full."""
        host = self.computer("host", players, name=name, **{"reader": "pipe", **asked}).start()
        await until(lambda: host.stage(OWNER) != "connecting")
        await settle()
        return host

    async def played_out(self, players: int = 2) -> Audit:
        """A whole game of usual moves, as seat 0 has it on record."""
        evening, company = await self.begin("host", players, reader="program")
        await company.play_out()
        return evening.audit()

    async def two_saved_seats(self, **asked) -> Computer:
        """A `resume`, not yet running, after ada and bob left a game in two terminals there."""
        ada, company = await self.begin(guests=[])
        bob = await company.arrive("bob", machine=ada.machine, folder=ada.folder)
        for each in (ada, bob):
            await each.interrupt()
        return ada.again("resume", name=None, **asked)

    async def prepare(
        self,
        command: str = "host",
        players: int = 2,
        *,
        guests: Sequence[str] | None = None,
        others_move: bool = False,
        hand: Sequence[str] = (),
        table: dict | None = None,
        **asked,
    ) -> tuple[Computer, Company]:
        """Ada's evening, for a front end to run. Her `guests` come once she is at the table.

        With `join` or `watch` the first guest hosts, with the arguments in `table`, and ada is
        given that address unless `where` is among the arguments. `hand` is for her first seat, and
        the fields of `Deal` may be given too. With `others_move`, other computers move unasked.
        """
        visits = command in ("join", "watch")
        deal = Deal(**{name: asked.pop(name) for name in Deal._fields if name in asked})
        self.dealer.deal = deal._replace(hands={int(visits): hand, **deal.hands}) if hand else deal
        if guests is None:
            mine = 0 if command == "watch" else asked.get("seats", 1)
            spare = players - mine - asked.get("bots", 0)
            guests = GUESTS[: spare if visits or command == "host" else 0]
        host = None
        if visits:
            host, guests = await self.host(guests[0], players, **(table or {})), guests[1:]
            asked = {"where": host.address, **asked}
        company = Company(self, self.computer(command, players, **asked), host, others_move)
        company.expect(guests)
        return company.mine, company

    async def begin(self, *arguments, **more) -> tuple[Computer, Company]:
        """As `prepare`, but running by itself, and as far on as it gets with nobody acting."""
        evening, company = await self.prepare(*arguments, **more)
        evening.start()
        await company.gathered()
        return evening, company


def _noting_peers(peers: dict[Machine, Peer]):
    construct = Peer.__init__

    def construct_and_note(peer, *arguments, **more):
        construct(peer, *arguments, **more)
        peers[THIS_MACHINE.get()] = peer

    return patch.object(Peer, "__init__", construct_and_note)


@contextmanager
def _disks_that_never_wait() -> Iterator[None]:
    """No machine here loses power, so nothing need reach the disk itself."""
    connect = sqlite3.connect

    class Connection(sqlite3.Connection):
        def executescript(self, script):
            return super().executescript(script.replace("synchronous = FULL", "synchronous = OFF"))

    def connect_without_syncing(*arguments, **more):
        connection = connect(*arguments, **more, factory=Connection)
        with suppress(sqlite3.Error):
            connection.execute("PRAGMA synchronous = OFF")
        return connection

    with patch("os.fsync", lambda _: None), patch("sqlite3.connect", connect_without_syncing):
        yield
