"""The host's lobby: lets guests in, keeps them up to date, and starts the game."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.addresses import join_address
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.session.lobby.code import Guard
from p2p_sequence.session.lobby.roster import PING, Arrival, Noticeboard, add_bot, sit_down
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.table.seating_plan import HOST, Lobby, Refused, seat_of
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.link import (
    Attend,
    ChangeTeam,
    Join,
    Offer,
    Pake,
    Ping,
    Refuse,
    Start,
    Whereabouts,
)
from p2p_sequence.wire.signed import Seat
from p2p_sequence.wire.txt import write_txt

CHANGE_PAUSE = 0.2
"""Seconds between one guest's changes of team, each of which redraws every screen."""


@dataclass
class _Guest:
    link: Link
    join: Join
    listening: asyncio.Task[None]

    @property
    def hosts(self) -> tuple[str, ...]:
        seen = [self.link.remote[:45]] if self.link.remote else []
        return tuple(dict.fromkeys((*seen, *self.join.addresses)))[:MOST_ADDRESSES]


class HostRoom:
    def __init__(
        self,
        endpoint: Endpoint,
        lobby: Lobby,
        name: str,
        keys: list[SigningKey],
        board: Noticeboard,
        *,
        code: str | None = None,
        invited: Mapping[bytes, int] | None = None,
        arranges_teams: bool = False,
    ) -> None:
        """`keys` are mine and my bots'. With `invited`, only they may sit, each in their seat."""
        self._endpoint = endpoint
        self._lobby = lobby
        self._name = name
        self._keys = keys
        self._board = board
        self._code = code
        self._guard = Guard(code, keys[0].public) if code else None
        self._invited = invited
        self._arranges_teams = arranges_teams
        self._guests: dict[bytes, _Guest] = {}
        self._leaving: set[asyncio.Task[None]] = set()
        self._begun = asyncio.Event()

    async def gather(self) -> Arrival:
        self._endpoint.listener.open_to(self)
        self._publish()
        if (mdns := self._endpoint.mdns) and not self._begun.is_set():
            await mdns.announce(self._endpoint.listener.port, write_txt(self._name, None))
        while not self._begun.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._begun.wait(), PING)
                break
            if mdns:
                await mdns.follow_addresses()
            self._ping()
        return self._start()

    async def close(self) -> None:
        # The door outlives the lobby, and nobody would look after a guest who came in now.
        self._begun.set()
        for key in list(self._guests):
            self._show_out(key, None)
        await asyncio.gather(*self._leaving)

    def describe(self) -> list[Offer]:
        settings = self._lobby.settings
        taken = settings.players - len(self._lobby.free)
        return [Offer(self._name, terms_of(settings), taken, self._guard is not None)]

    async def welcome(self, link: Link) -> bool:
        try:
            message = await link.receive(Join, Pake, Attend)
            if isinstance(message, Attend):
                raise Refused("unknown")
            if isinstance(message, Pake):
                if self._guard is None:
                    raise Refused("no code")
                await self._guard.check(link, message)
            elif self._guard and link.key not in (self._invited or ()):
                raise Refused("locked")
            self._admit(link, message if isinstance(message, Join) else await link.receive(Join))
        except Refused as reason:
            link.send([Refuse(str(reason))])
            return False
        return True

    def swap(self, first: int, second: int) -> None:
        if not self._begun.is_set():
            self._lobby.swap(first, second)
            self._publish()

    def remove(self, place: int) -> None:
        if place != HOST and (seat := self._lobby.seats[place]) and not self._begun.is_set():
            self._lobby.vacate(place, for_good=True)
            self._show_out(seat.key, "removed")
            self._publish(removed=seat.key)

    def fill_with_bots(self) -> None:
        while self._lobby.free:
            self._keys.append(add_bot(self._lobby, self._lobby.free[0]))
        self._publish()

    def begin(self) -> None:
        if not self._lobby.free:
            self._begun.set()

    def _admit(self, link: Link, join: Join) -> None:
        if self._begun.is_set():
            raise Refused("started")
        if self._invited is not None and link.key not in self._invited:
            raise Refused("full")
        if link.key in self._guests:
            # A guest whose Wi-Fi dropped is back before the old link has timed out.
            self._vacate(link.key, "key")
        wish = self._invited[link.key] if self._invited else None
        self._lobby.admit(Seat(join.name, link.key, join.nonce, None), wish)
        self._guests[link.key] = _Guest(link, join, asyncio.create_task(self._listen(link)))
        self._publish()

    async def _listen(self, link: Link) -> None:
        with suppress(*BROKEN):
            while True:
                message = await link.receive(Ping, ChangeTeam)
                place = seat_of(self._lobby.seats, link.key)
                if isinstance(message, ChangeTeam) and place and not self._begun.is_set():
                    self._lobby.change_team(place)
                    self._publish()
                    await asyncio.sleep(CHANGE_PAUSE)
        if not self._begun.is_set():
            self._vacate(link.key, None)
            self._publish()

    def _ping(self) -> None:
        for guest in self._guests.values():
            guest.link.send([Ping()])
            if time.monotonic() - guest.link.heard > SILENCE:
                guest.link.abort()

    def _vacate(self, key: bytes, reason: str | None) -> None:
        self._lobby.vacate(seat_of(self._lobby.seats, key) or HOST)
        self._show_out(key, reason)

    def _show_out(self, key: bytes, reason: str | None) -> None:
        if guest := self._guests.pop(key, None):
            guest.listening.cancel()
            guest.link.send([Refuse(reason)] if reason else [])
            closing = asyncio.create_task(guest.link.close())
            self._leaving.add(closing)
            closing.add_done_callback(self._leaving.discard)

    def _publish(self, removed: bytes | None = None) -> None:
        lobby, port = self._lobby, self._endpoint.listener.port
        for guest in self._guests.values():
            guest.link.send([lobby.roster])
        addresses = tuple(join_address(host, port) for host in self._endpoint.addresses)
        teams_matter = lobby.settings.players > lobby.settings.teams and self._guests
        waits = bool(self._arranges_teams and teams_matter)
        self._board.post(
            lobby.settings,
            lobby.seats,
            HOST,
            addresses,
            self._code,
            waits_for_host=waits,
            removed=removed,
        )
        if not waits:
            self.begin()

    def _start(self) -> Arrival:
        charter = self._lobby.charter
        guests = {
            place: self._guests.pop(seat.key)
            for place, seat in enumerate(charter.seats)
            if seat.key in self._guests
        }
        peers = [Whereabouts(HOST, self._endpoint.addresses, self._endpoint.listener.port)]
        peers += [Whereabouts(n, guest.hosts, guest.join.port) for n, guest in guests.items()]
        for guest in guests.values():
            guest.listening.cancel()
            guest.link.send([Start(charter, tuple(peers))])
        return Arrival(
            sit_down(charter, HOST, self._keys),
            {place: guest.link for place, guest in guests.items()},
            {each.seat: [(host, each.port) for host in each.addresses] for each in peers[1:]},
        )
