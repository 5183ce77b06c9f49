"""The course of an evening at one computer: lobby, game, lobby again."""

import asyncio
import dataclasses
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.link import Link
from p2p_sequence.session.carried import Carried
from p2p_sequence.session.causes import LostSight, NeverBegan, TableClosed
from p2p_sequence.session.events import Changed, Ended, HostChanged, Reopened
from p2p_sequence.session.game.aftermath import setup_after, stayers, table_after
from p2p_sequence.session.game.loop import GameLoop
from p2p_sequence.session.game.stage import GameStage
from p2p_sequence.session.lobby.guest_loop import GuestLoop
from p2p_sequence.session.lobby.host_loop import HostLoop
from p2p_sequence.session.lobby.hosting import HostLobby
from p2p_sequence.session.lobby.joining import GuestLobby, NotHosting
from p2p_sequence.session.lobby.loop import Gathered, LobbyLoop, Referred
from p2p_sequence.session.options import Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.succession import Succession, gives_way
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import game_id
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.wire.lobby import Referral
from p2p_sequence.wire.rows import AnySeating
from p2p_sequence.wire.signed import Computer


class Course:
    """While `lobby` is set, `game` is the last one. It stays open to serve stragglers."""

    def __init__(self, computer: ThisComputer) -> None:
        self.lobby: LobbyLoop[Any] | None = None
        self.game: GameStage | None = None
        self.began = True
        """False while `game` is one that was given up before it began."""
        self.level = computer.options.level
        self._computer = computer
        self._setup: Setup | None = None
        self._succession = Succession()
        self._lobby_opened = asyncio.Event()

    async def from_lobby(self, lobby: LobbyLoop[Any]) -> Ended:
        return await self._go_on(self._begin(await self._gather(lobby)))

    async def from_journal(self, journal: Journal) -> Ended:
        return await self._go_on(self._play(journal, {}))

    async def next_lobby(self) -> None:
        await self._lobby_opened.wait()

    def give_way(self, rival: Referral, *, has_guests: bool) -> bool:
        """Take my lobby to another that follows the same game, if it is for mine to move."""
        loop, order, me = self.lobby, self._stayers(), self._computer.key.public
        eligible = set(order) - {me, *self._computer.carried.barred}
        if not isinstance(loop, HostLoop) or rival.host not in eligible:
            return False
        is_lower = order.index(rival.host) < order.index(me)
        if moves := gives_way(loop.lobby.company, has_guests, is_lower):
            loop.move(rival)
        return moves

    def save(self) -> None:
        """Save what the evening carries: with the game, or between games with the last one."""
        if self.lobby:
            self._computer.carried.waiting = dict(self.lobby.lobby.players)
            self._mark_last_game(time.time())
        elif isinstance(self.game, GameLoop):
            self.game.save_carried()

    def stop(self) -> None:
        self.save()
        if self.game:
            self.game.stop(leaving=True)

    async def _go_on(self, game: GameStage) -> Ended:
        computer = self._computer
        while True:
            try:
                ended = await game.outcome()
            except (NeverBegan, LostSight) as failure:
                if not computer.options.attended:
                    raise
                self.began = False
                game.stop(leaving=False)
                computer.emit(Reopened(failure.names if isinstance(failure, NeverBegan) else ()))
            else:
                if not computer.options.attended:
                    computer.emit(ended)
                    return ended
            game = self._begin(await self._regroup(game))

    async def _regroup(self, game: GameStage) -> Gathered:
        """Open the next lobby or go to it. If its host leaves, the next computer takes over."""
        computer, succession, keys = self._computer, self._succession, game.lineup.keys
        carried, hint = computer.carried, None
        players: Mapping[int, LocalPlayer] = (
            carried.seated if carried.waiting is None else carried.waiting
        )
        news: list[Ended | HostChanged] = [game.ended] if game.ended else []
        while line := succession.line(self._stayers()):
            here, me = [keys.index(key) for key in line], game.snapshot().computer
            found = hint is not None and hint.host == line[0]
            if (here[0] or found) and me is not None:
                news.append(HostChanged(game.lineup.computers[here[0]], here[0] == me, found))
            lobby = self._lobby_after(game, here, players, hint if found else None)
            lobby.follow(game.linked)
            try:
                return await self._gather(lobby, *news)
            except Referred as referred:
                hint = referred.to
                if hint.host in self._stayers() and hint.host != line[0]:
                    succession.refer_to(hint.host)
                else:
                    succession.gone.add(line[0])
            except NotHosting:
                hint = None
                succession.pass_over(line[0])
            except TableClosed:
                hint = None
                succession.gone.add(line[0])
            players, news = lobby.lobby.players, []
        for event in news:
            computer.emit(event)
        raise TableClosed

    def _stayers(self) -> list[bytes]:
        """Asked afresh each time, since an ending that replaces a claim brings someone back."""
        game = self.game
        return [game.lineup.keys[n] for n in stayers(game.lineup, game.snapshot())] if game else []

    def _lobby_after(
        self,
        game: GameStage,
        here: list[int],
        players: Mapping[int, LocalPlayer],
        hint: Referral | None,
    ) -> LobbyLoop[Any]:
        computer, lineup, snapshot = self._computer, game.lineup, game.snapshot()
        me, endpoint, now = computer.newcomer(players), computer.endpoint, time.monotonic()
        myself = Computer(computer.name, computer.key.public, me.nonce)
        last = table_after(lineup, snapshot, here, game.protocols, myself)
        last = replace(last, returning=game.returning or hint is not None)
        addresses = {lineup.keys[n]: known for n, known in game.addresses().items()}
        if endpoint and here[0] != snapshot.computer:
            host = last.plan.members[0]
            hinted = [(address, hint.port) for address in hint.addresses] if hint else []
            return GuestLoop(
                computer,
                endpoint,
                GuestLobby(me, (host.key, host.name), now, last=last),
                [*addresses.get(host.key, ()), *hinted],
                known_to_host=not last.watched,
                missed_games=last.watched or game.returning,
            )
        setup = self._setup or setup_after(lineup)
        lobby = HostLobby(me, setup, now, last=last, barred=computer.carried.barred)
        if endpoint is None:
            return LobbyLoop(computer, lobby)
        loop = HostLoop(computer, endpoint, lobby, addresses)
        loop.on_referral = partial(self.give_way, has_guests=True)
        return loop

    async def _gather(self, lobby: LobbyLoop[Any], *news: Ended | HostChanged) -> Gathered:
        self.lobby, lobby.on_change = lobby, self.save
        self._lobby_opened.set()
        for event in news:
            self._computer.emit(event)
        gathered = await lobby.gather()
        self._setup = lobby.lobby.setup if isinstance(lobby.lobby, HostLobby) else None
        return gathered

    def _begin(self, gathered: Gathered) -> GameStage:
        computer, (launch, links) = self._computer, gathered
        if launch.seating:
            self._mark_last_game(None)
        if self.game:
            self.game.stop(leaving=False)
        self.lobby, self.game, self.began = None, None, True
        self._succession = Succession()
        self._lobby_opened.clear()
        computer.carried.seated, computer.carried.waiting = dict(launch.players), None
        game: GameStage
        try:
            if launch.seating:
                game = self._play(self._create_journal(launch.seating, launch.addresses), links)
                game.admit_watchers(links, launch.watchers)
            else:
                from p2p_sequence.session.game.watching import WatchLoop

                assert computer.endpoint, "only a guest can be without a seat"
                game = self.game = WatchLoop(computer, computer.endpoint, launch, links.values())
        except Failure:
            for link in links.values():
                link.abort()
            raise
        computer.emit(Changed())
        return game

    def _mark_last_game(self, between_games: float | None) -> None:
        """Its journal is closed already if I have since watched a game, or one never began."""
        carried, game = self._computer.carried, self.game
        if isinstance(game, GameLoop) and game.ended and not game.stopped:
            game.journal.notes.between_games = between_games
            game.save_carried()
        elif carried.last_game:
            path = self._computer.store.journal_path(carried.last_game)
            with suppress(Failure), closing(Journal(path)) as journal:
                notes = journal.notes
                seated = Carried.from_json(notes.evening).seated
                notes.evening = dataclasses.replace(carried, seated=seated).to_json()
                notes.between_games = between_games
                journal.sync()

    def _create_journal(
        self, seating: AnySeating, addresses: Mapping[int, Sequence[Address]]
    ) -> Journal:
        notes = Notes(time.time(), self.level, evening=self._computer.carried.to_json())
        notes.addresses = {computer: list(known) for computer, known in addresses.items()}
        game = game_id(table_id(seating.charter), seating.computer)
        return Journal.create(self._computer.store.journal_path(game), seating, notes)

    def _play(self, journal: Journal, links: Mapping[bytes, Link]) -> GameLoop:
        try:
            game = self.game = GameLoop(self._computer, journal)
        except BaseException:
            journal.close()
            raise
        game.connect(links.values(), self._note_leaving)
        return game

    def _note_leaving(self, key: bytes) -> None:
        self._succession.gone.add(key)
        if self.lobby:
            self.lobby.gone(key)
