"""The real `Launcher`: the five ways into an evening."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.addresses import HOST_PORTS
from p2p_sequence.network.listing import Listing
from p2p_sequence.session.carried import Carried
from p2p_sequence.session.causes import BlankCode
from p2p_sequence.session.course import Course
from p2p_sequence.session.events import Ended, Seated, UnfinishedGame
from p2p_sequence.session.live import LiveSession
from p2p_sequence.session.lobby.code import make_code, normalise, tidy_code
from p2p_sequence.session.lobby.guest_loop import GuestLoop
from p2p_sequence.session.lobby.host_loop import HostLoop
from p2p_sequence.session.lobby.hosting import HostLobby
from p2p_sequence.session.lobby.joining import GuestLobby
from p2p_sequence.session.lobby.loop import LobbyLoop
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.search import searching
from p2p_sequence.session.setup import check_setup, recall_setup, remember_setup
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.storage import resolver
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.store import AN_EVENING, SavedGame, Store
from p2p_sequence.table.events import Audit
from p2p_sequence.table.log.charter import Lineup, lineup_of
from p2p_sequence.table.log.deck import warm_up


class LiveLauncher:
    def __init__(self, data_dir: Path) -> None:
        self.store = Store(data_dir)

    def nearby(self, options: Options, on_change: Callable[[], None]) -> Nearby:
        return Nearby(options, on_change)

    def last_setup(self) -> Setup | None:
        return recall_setup(self.store)

    def audit(self, wanted: str) -> Audit:
        return resolver.open_record(self.store, wanted)

    def seats_to_resume(self, wanted: str | None) -> list[SavedGame]:
        return resolver.seats_to_resume(self.store, wanted, attended=True)

    def host(self, options: Options, setup: Setup, bots: int) -> LiveSession:
        async def opening(computer: ThisComputer, course: Course) -> Ended:
            code = computer.carried.code = make_code() if options.code == "" else options.code
            if code is not None and not normalise(code):
                raise BlankCode
            lobby = _lay_table(computer, setup, bots)
            endpoint = computer.listen(HOST_PORTS if options.port is None else [], shows_code=True)
            _recall_unfinished(computer)
            return await course.from_lobby(HostLoop(computer, endpoint, lobby, {}))

        return LiveSession(options, opening)

    def solo(self, options: Options, setup: Setup) -> LiveSession:
        async def opening(computer: ThisComputer, course: Course) -> Ended:
            bots = max(0, setup.settings.players - max(1, len(options.players)))
            return await course.from_lobby(LobbyLoop(computer, _lay_table(computer, setup, bots)))

        return LiveSession(options, opening)

    def join(self, options: Options, where: str | Listing | None) -> LiveSession:
        async def opening(computer: ThisComputer, course: Course) -> Ended:
            async with searching(options, where) as found:
                computer.claim_name()
                computer.carried.code = tidy_code(options.code) if options.code else None
                endpoint = computer.listen([])
                warm_up()
                listing = await found
            me = computer.newcomer(dict(enumerate(options.players)))
            lobby = GuestLobby(me, (listing.key, listing.name), time.monotonic())
            loop = GuestLoop(computer, endpoint, lobby, listing.addresses)
            await loop.first_call()
            return await course.from_lobby(loop)

        return LiveSession(options, opening)

    def watch(self, options: Options, where: str | Listing | None) -> LiveSession:
        return self.join(replace(options, players=()), where)

    def resume(self, options: Options, game: str | None) -> LiveSession:
        async def opening(computer: ThisComputer, course: Course) -> Ended:
            journal = Journal(
                resolver.choose_saved(computer.store, game, attended=options.attended)
            )
            computer.resources.callback(journal.close)
            seating, notes = journal.seating, journal.notes
            lineup, kept = lineup_of(seating.charter), computer.carried.kept
            carried = computer.carried = Carried.from_json(notes.evening)
            carried.kept |= kept
            course.level = notes.level
            if not notes.evening:
                carried.seated = _seated_by_version_1(lineup, seating.computer, options)
            if not notes.evening and (len(lineup.computers) > 1 or notes.port):
                # That release saved no code, and let only the same keys into a rematch.
                carried.code, carried.code_is_shared = make_code(), False
            for players in (carried.seated, carried.waiting or {}):
                _follow_front_end(players, options)
            computer.hold_name(lineup.computers[seating.computer], SigningKey(seating.keys[0]))
            if len(lineup.computers) > 1 or (notes.port and options.attended):
                computer.listen([notes.port])
            for seat, player in carried.seated.items():
                computer.emit(Seated(seat, player.id))
            return await course.from_journal(journal)

        return LiveSession(options, opening)


def _lay_table(computer: ThisComputer, setup: Setup, bots: int) -> HostLobby:
    options = computer.options
    check_setup(setup)
    computer.claim_name()
    if options.attended:
        remember_setup(computer.store, setup)
        computer.store.remember_level(options.level)
    me = computer.newcomer(dict(enumerate(options.players)))
    return HostLobby(
        me,
        setup,
        time.monotonic(),
        bots=bots,
        arranges_teams=options.arranges_teams,
        barred=computer.carried.barred,
    )


def _recall_unfinished(computer: ThisComputer) -> None:
    """Someone whose terminal has just closed will often type `host` again."""
    for game in computer.store.games()[:1] if computer.options.attended else ():
        company = len({player.computer for player in game.players}) > 1
        recent = time.time() - game.started < AN_EVENING
        if game.unfinished and company and recent and not computer.store.is_open(game.id):
            computer.emit(UnfinishedGame(game.id))


def _seated_by_version_1(lineup: Lineup, seat: int, options: Options) -> dict[int, LocalPlayer]:
    """A journal of the first release names no local players. It had one, in the computer's seat."""
    if not options.players:
        return {}
    return {seat: replace(options.players[0], name=lineup.players[seat].name)}


def _follow_front_end(seated: dict[int, LocalPlayer], options: Options) -> None:
    """A game begun at the keyboard may be resumed by a program, and the other way round."""
    for present in options.players[:1]:
        for seat, player in seated.items():
            if "phone" not in (player.kind, present.kind):
                seated[seat] = replace(
                    player, kind=present.kind, resting=player.resting and options.attended
                )
