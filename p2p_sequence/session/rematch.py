"""A rematch is an ordinary new table, open only to the same keys, hosted by the lowest seat."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.link import BROKEN
from p2p_sequence.session.events import REMATCH, Listing, Notice, Seated
from p2p_sequence.session.live import Visit
from p2p_sequence.session.lobby.guest import GuestRoom
from p2p_sequence.session.lobby.host import HostRoom
from p2p_sequence.session.lobby.roster import Arrival, add_bot, new_seat, sit_down
from p2p_sequence.storage.journal import Journal
from p2p_sequence.table.seating_plan import HOST, Lobby
from p2p_sequence.wire.signed import Seat

POLL = 0.3
GONE = 8.0
"""Seconds without an answer. The host's port closes only for a moment between two games."""


def rematch(last: Visit) -> Visit:
    if last.driver is None or last.journal is None:
        raise Failure("There is no game to play again.", "Host or join a table first.")
    peer, notes, seating = last.driver.peer, last.journal.notes, last.journal.seating
    seats, game = seating.charter.seats, peer.chain.state.game
    cheat = peer.chain.accusation and peer.peer_of[peer.chain.accusation.seat]
    host = min({peer.peer_of[n] for n in game.seats} - {cheat} | {peer.seat})
    name, key = seats[peer.seat].name, SigningKey(seating.keys[0])

    async def as_host(visit: Visit) -> Journal:
        visit.hold_name(name)
        lobby, keys = Lobby(game.settings, new_seat(name, key)), [key]
        for place in (n for n, seat in enumerate(seats) if seat.runner is not None):
            keys.append(add_bot(lobby, place))
        if last.endpoint is None:
            visit.emit(Seated(HOST))
            return visit.save(Arrival(sit_down(lobby.charter, HOST, keys), {}, {}))
        code = last.board.view.code if last.board.view else None
        endpoint = visit.listen(key, [notes.port], code)
        # Leavers are asked too, or their seats could never be filled. Seat 0's takes my old one.
        invited = {seats[n].key: n or host for n in set(peer.peer_of) - {host, cheat}}
        return await visit.wait_in(
            HostRoom(endpoint, lobby, name, keys, visit.board, code=code, invited=invited)
        )

    async def as_guest(visit: Visit) -> Journal:
        visit.hold_name(name)
        endpoint = visit.listen(key, [notes.port])
        visit.emit(Notice(f"Waiting for {seats[host].name} to ask for a rematch too."))
        address = await _reopened(notes.addresses[host], seats[host])
        listing = Listing(seats[host].name, game.settings, 1, False, (address,), seats[host].key)
        return await visit.wait_in(GuestRoom(endpoint, listing, name, key, visit.board, None))

    # The others are still on their closing screens, where chat is all that reaches them.
    with suppress(ValueError):
        last.say(REMATCH)
    options = replace(last.options, level=notes.level)
    return Visit(options, as_host if host == peer.seat else as_guest, rematch)


async def _reopened(addresses: list[Address], host: Seat) -> Address:
    answered = time.monotonic()
    while time.monotonic() - answered < GONE:
        with suppress(*BROKEN):
            answer = await handshake.ask(addresses, host.key)
            if answer.going is None:
                return answer.address
            answered = time.monotonic()
        await asyncio.sleep(POLL)
    raise Failure(f"{host.name} has left, so there is no rematch.", "Host a table of your own.")
