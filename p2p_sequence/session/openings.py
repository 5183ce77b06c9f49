"""The four ways to a game. Each returns at once; errors come out of the session's `run`."""

import time

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Listing, Notice, Seated
from p2p_sequence.session.live import Visit
from p2p_sequence.session.lobby.code import make_code, normalise
from p2p_sequence.session.lobby.guest import GuestRoom
from p2p_sequence.session.lobby.host import HostRoom
from p2p_sequence.session.lobby.roster import Arrival, add_bot, new_seat, sit_down
from p2p_sequence.session.options import HOST_PORTS, Options
from p2p_sequence.session.rematch import rematch
from p2p_sequence.session.search import find_table
from p2p_sequence.session.session import Session
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.resolver import choose_saved
from p2p_sequence.table.seating_plan import HOST, Lobby

AN_EVENING = 6 * 3600


def host(options: Options, settings: Settings, bots: int) -> Session:
    async def approach(visit: Visit) -> Journal:
        code = make_code() if options.code == "" else options.code
        if code is not None and not normalise(code):
            raise Failure("That code is only spaces and hyphens.", "Give --code alone to get one.")
        name, lobby, keys = _lay_table(visit, settings, bots)
        endpoint = visit.listen(keys[0], HOST_PORTS if options.port is None else [], code)
        _recall_unfinished(visit)
        arranges = options.arranges_teams
        room = HostRoom(
            endpoint, lobby, name, keys, visit.board, code=code, arranges_teams=arranges
        )
        return await visit.wait_in(room)

    return Visit(options, approach, rematch)


def solo(options: Options, settings: Settings) -> Session:
    async def approach(visit: Visit) -> Journal:
        _, lobby, keys = _lay_table(visit, settings, settings.players - 1)
        visit.emit(Seated(HOST))
        return visit.save(Arrival(sit_down(lobby.charter, HOST, keys), {}, {}))

    return Visit(options, approach, rematch)


def join(options: Options, where: str | Listing | None) -> Session:
    async def approach(visit: Visit) -> Journal:
        name, key, _ = visit.claim_name()
        endpoint = visit.listen(key, [])
        listing = where if isinstance(where, Listing) else await find_table(options, where)
        room = GuestRoom(endpoint, listing, name, key, visit.board, options.code)
        return await visit.wait_in(room)

    return Visit(options, approach, rematch)


def resume(options: Options, game: str | None) -> Session:
    async def approach(visit: Visit) -> Journal:
        journal = visit.keep(Journal(choose_saved(visit.store, game)))
        seating = journal.seating
        visit.hold_name(seating.charter.seats[seating.seat].name)
        if len(seating.keys) < len(seating.charter.seats):
            visit.listen(SigningKey(seating.keys[0]), [journal.notes.port])
        visit.emit(Seated(seating.seat))
        return journal

    return Visit(options, approach, rematch)


def _recall_unfinished(visit: Visit) -> None:
    """Someone whose terminal has just closed will often type `host` again."""
    for game in visit.store.games()[:1] if visit.options.attended else ():
        company = sum(player.runner is None for player in game.players) > 1
        recent = time.time() - game.started < AN_EVENING
        if game.unfinished and company and recent and not visit.store.is_open(game.id):
            text = "This is a new table. For your unfinished game, leave and run: "
            visit.emit(Notice(f"{text}p2p-sequence resume", warning=True))


def _lay_table(visit: Visit, settings: Settings, bots: int) -> tuple[str, Lobby, list[SigningKey]]:
    name, key, _ = visit.claim_name()
    lobby = Lobby(settings, new_seat(name, key))
    return name, lobby, [key, *(add_bot(lobby, lobby.free[-1]) for _ in range(bots))]
