"""The course of an evening at one computer: lobby, game, lobby again."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.link import Link
from p2p_sequence.session.causes import LostSight, NeverBegan, TableClosed
from p2p_sequence.session.events import Changed, Ended, HostChanged, Reopened
from p2p_sequence.session.game.aftermath import setup_after, stayers, table_after
from p2p_sequence.session.game.loop import GameLoop
from p2p_sequence.session.game.stage import GameStage
from p2p_sequence.session.game.watching import WatchLoop
from p2p_sequence.session.lobby.guest_loop import GuestLoop
from p2p_sequence.session.lobby.host_loop import HostLoop
from p2p_sequence.session.lobby.hosting import HostLobby
from p2p_sequence.session.lobby.joining import GuestLobby, NotHosting
from p2p_sequence.session.lobby.loop import Gathered, LobbyLoop
from p2p_sequence.session.options import Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import game_id
from p2p_sequence.table.log.charter import table_id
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
        self._gone: set[bytes] = set()
        self._lobby_opened = asyncio.Event()

    async def from_lobby(self, lobby: LobbyLoop[Any]) -> Ended:
        return await self._go_on(self._begin(await self._gather(lobby)))

    async def from_journal(self, journal: Journal) -> Ended:
        return await self._go_on(self._play(journal, {}))

    async def next_lobby(self) -> None:
        await self._lobby_opened.wait()

    def stop(self) -> None:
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
        computer, lineup, snapshot = self._computer, game.lineup, game.snapshot()
        players: Mapping[int, LocalPlayer] = computer.carried.seated
        news: list[Ended | HostChanged] = [game.ended] if game.ended else []
        everyone, tried = stayers(lineup, snapshot), set[int]()
        while True:
            here = [n for n in everyone if n not in tried and lineup.keys[n] not in self._gone]
            if not here and tried:
                # Someone is still playing, so those who seemed to have gone may yet come back.
                here, tried, self._gone = everyone, set(), set()
            if not here:
                break
            host = here[0]
            if host and snapshot.computer is not None:
                news.append(HostChanged(lineup.computers[host], me=host == snapshot.computer))
            lobby = self._lobby_after(game, here, players)
            lobby.follow(game.linked)
            try:
                return await self._gather(lobby, *news)
            except NotHosting:
                tried.add(host)
            except TableClosed:
                self._gone.add(lineup.keys[host])
            players, news = lobby.lobby.players, []
        for event in news:
            computer.emit(event)
        raise TableClosed

    def _lobby_after(
        self, game: GameStage, here: list[int], players: Mapping[int, LocalPlayer]
    ) -> LobbyLoop[Any]:
        computer, lineup, snapshot = self._computer, game.lineup, game.snapshot()
        me, endpoint, now = computer.newcomer(players), computer.endpoint, time.monotonic()
        myself = Computer(computer.name, computer.key.public, me.nonce)
        last = table_after(lineup, snapshot, here, game.protocols, myself)
        addresses = {lineup.keys[n]: known for n, known in game.addresses().items()}
        if endpoint and here[0] != snapshot.computer:
            host = last.plan.members[0]
            guest = GuestLobby(me, (host.key, host.name), now, last=last)
            where = addresses.get(host.key, ())
            return GuestLoop(computer, endpoint, guest, where, known_to_host=not last.watched)
        setup = self._setup or setup_after(lineup)
        lobby = HostLobby(me, setup, now, last=last, barred=computer.carried.barred)
        if endpoint:
            return HostLoop(computer, endpoint, lobby, addresses)
        return LobbyLoop(computer, lobby)

    async def _gather(self, lobby: LobbyLoop[Any], *news: Ended | HostChanged) -> Gathered:
        self.lobby = lobby
        self._lobby_opened.set()
        for event in news:
            self._computer.emit(event)
        gathered = await lobby.gather()
        self._setup = lobby.lobby.setup if isinstance(lobby.lobby, HostLobby) else None
        return gathered

    def _begin(self, gathered: Gathered) -> GameStage:
        computer, (launch, links) = self._computer, gathered
        if self.game:
            self.game.stop(leaving=False)
        self.lobby, self.game, self.began = None, None, True
        self._gone.clear()
        self._lobby_opened.clear()
        computer.carried.seated = dict(launch.players)
        game: GameStage
        try:
            if launch.seating:
                game = self._play(self._save(launch.seating, launch.addresses), links)
                game.admit_watchers(links, launch.watchers)
            else:
                assert computer.endpoint, "only a guest can be without a seat"
                game = self.game = WatchLoop(computer, computer.endpoint, launch, links.values())
        except Failure:
            for link in links.values():
                link.abort()
            raise
        computer.emit(Changed())
        return game

    def _save(self, seating: AnySeating, addresses: Mapping[int, Sequence[Address]]) -> Journal:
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
        self._gone.add(key)
        if self.lobby:
            self.lobby.gone(key)
