"""A guest's lobby: asks for a seat, follows the roster, and checks the charter."""

import asyncio
from contextlib import suppress

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, join_address
from p2p_sequence.network.causes import refusal, unreachable
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.session.events import Listing
from p2p_sequence.session.lobby.code import show_code, tidy_code
from p2p_sequence.session.lobby.roster import Arrival, Noticeboard, new_seat, sit_down
from p2p_sequence.table.log.charter import BadCharter, settings_of
from p2p_sequence.table.seating_plan import HOST, check_seated, check_start
from p2p_sequence.wire.link import ChangeTeam, Going, Join, Ping, Refuse, Roster, Start

REDIALS = (0.05, 0.2, 0.5)
"""Seconds before each further call."""


class GuestRoom:
    def __init__(
        self,
        endpoint: Endpoint,
        listing: Listing,
        name: str,
        key: SigningKey,
        board: Noticeboard,
        code: str | None,
    ) -> None:
        self._endpoint = endpoint
        self._listing = listing
        self._me = new_seat(name, key)
        self._key = key
        self._board = board
        self._code = code and tidy_code(code)
        self._link: Link | None = None
        self._where = join_address(*listing.addresses[0])

    async def gather(self) -> Arrival:
        endpoint, me = self._endpoint, self._me
        try:
            link = self._link = await self._dial()
            if self._code:
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    await show_code(link, self._code, me.key)
        except BROKEN as error:
            raise unreachable(self._where, error) from error
        link.send([Join(me.name, me.nonce, endpoint.addresses, endpoint.listener.port)])
        try:
            arrival = await self._follow(link)
        except BadCharter as error:
            raise Failure(
                f"The host offered a game that cannot be trusted: {error}.",
                "Nothing was signed; ask someone else to host.",
            ) from error
        except BROKEN as error:
            raise Failure(
                "The host closed the table, or the link to it was lost, before the game began.",
                "Join again once the table is open.",
            ) from error
        self._link = None
        return arrival

    async def close(self) -> None:
        if self._link:
            await self._link.close()

    def change_team(self) -> None:
        if self._link and self._board.view:
            self._link.send([ChangeTeam()])

    async def _dial(self) -> Link:
        """A host with a crowd at its door hangs up on some, who only need to call again."""
        call = self._listing.addresses, self._endpoint.credentials, self._listing.key
        for pause in REDIALS:
            with suppress(ConnectionError, EOFError):
                return await handshake.dial(*call)
            await asyncio.sleep(pause)
        return await handshake.dial(*call)

    async def _follow(self, link: Link) -> Arrival:
        roster, seat = None, HOST
        while True:
            async with asyncio.timeout(SILENCE):
                message = await link.receive(Roster, Ping, Start, Refuse, Going)
            match message:
                case Ping():
                    link.send([Ping()])
                case Roster():
                    roster, settings = message, settings_of(message.terms)
                    if len(roster.seats) != settings.players:
                        raise BadCharter("it has the wrong number of seats")
                    seat = check_seated(roster.seats, self._me, link.key)
                    self._board.post(settings, roster.seats, seat, (self._where,), self._code)
                case Start() if roster:
                    check_start(message.charter, roster)
                    seating = sit_down(message.charter, seat, [self._key])
                    return Arrival(seating, {HOST: link}, self._addresses(message))
                case Start():
                    raise BadCharter("it came before any seat")
                case _:
                    raise refusal(message.reason if isinstance(message, Refuse) else "started")

    def _addresses(self, start: Start) -> dict[int, list[Address]]:
        known = {each.seat: [(host, each.port) for host in each.addresses] for each in start.peers}
        known[HOST] = [*self._listing.addresses, *known.get(HOST, ())]
        return known
