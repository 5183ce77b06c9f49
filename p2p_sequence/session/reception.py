"""Answers knocks, and sends each caller to the lobby, the game or its audience."""

from collections.abc import Sequence

from p2p_sequence.network.link import Link
from p2p_sequence.session.course import Course
from p2p_sequence.session.events import TurnedAway
from p2p_sequence.session.game.loop import GameLoop
from p2p_sequence.session.lobby.charters import start_of
from p2p_sequence.session.lobby.code import Guard, TurnAway
from p2p_sequence.session.lobby.guest_loop import GuestLoop
from p2p_sequence.session.lobby.guests import as_party
from p2p_sequence.session.lobby.host_loop import HostLoop
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.link import Attend, Going, Join, Offer, Pake, Refuse, Start, Whereabouts
from p2p_sequence.wire.lobby import Party, Recall, Referral, Start2
from p2p_sequence.wire.signed import Charter

REQUESTS: dict[int, type[Join | Party]] = {1: Join, 2: Party}
"""How a link of each version asks for seats."""


class Reception:
    def __init__(self, computer: ThisComputer, course: Course) -> None:
        self._computer = computer
        self._course = course
        self._guard: Guard | None = None

    def describe(self) -> Sequence[Offer | Going]:
        lobby, game = self._course.lobby, self._game
        locked = self._computer.carried.code is not None
        if isinstance(lobby, HostLoop):
            return [lobby.lobby.offer(locked=locked)]
        if game is None:
            return []
        going, settings = Going(game.lineup.table), game.lineup.settings
        if game.keeps_watchers and not game.ended:
            return [going, Offer(self._computer.name, terms_of(settings), settings.players, locked)]
        return [going]

    async def welcome(self, link: Link) -> bool:
        opening = await link.receive(Attend, Pake, Recall, REQUESTS[link.protocol])
        if isinstance(opening, Recall):
            return await self._recalled(link, opening)
        if isinstance(opening, Join | Party | Pake):
            try:
                return await self._seat(link, opening)
            except TurnAway as refusal:
                link.send([Refuse(refusal.reason)])
                return False
        if isinstance(opening, Attend) and (game := self._game) and game.links:
            return game.links.attend(link, opening)
        link.send([Refuse("unknown")])
        return False

    @property
    def _game(self) -> GameLoop | None:
        game = self._course.game
        return game if isinstance(game, GameLoop) and not game.stopped else None

    async def _recalled(self, link: Link, recall: Recall) -> bool:
        game = self._game
        if game and _is_recalled(game, link, recall) and game.obey_recall():
            await self._course.next_lobby()
        lobby = self._course.lobby
        if isinstance(lobby, GuestLoop) and link.key == lobby.lobby.host:
            return lobby.recalled(link)
        if not self._course.give_way(Referral(link.key, (), 0), has_guests=recall.has_guests):
            self._refer(link, recall.after)
        return False

    def _refer(self, link: Link, after: bytes | None) -> bool:
        """Say where the table is, to someone who comes from one of its games."""
        lobby, game = self._course.lobby, self._course.game
        tables = {bytes.fromhex(each.table) for each in self._computer.carried.score.games}
        known = after in tables or (game is not None and after == game.lineup.table)
        referral = lobby.referral() if lobby and known and not lobby.closed else None
        if referral:
            link.send([referral])
        return referral is not None

    async def _seat(self, link: Link, opening: Join | Party | Pake) -> bool:
        if not self._is_open_to(link):
            return self._decline(link, opening)
        vouched = isinstance(opening, Pake) or self._needs_no_code(link.key)
        request = await self._check_code(link, opening) if isinstance(opening, Pake) else opening
        lobby, game = self._course.lobby, self._game
        if game and not lobby and _awaits(game, link):
            return await self._catch_up(game, link, request)
        if isinstance(lobby, HostLoop):
            if not vouched:
                self._computer.emit(TurnedAway(request.name, "code"))
                raise TurnAway("locked")
            return lobby.admit(link, request)
        if game and not lobby and _comes_to_watch(game, link, request):
            if not vouched:
                raise TurnAway("locked")
            return self._let_watch(game, link, request.name)
        return self._decline(link, request)

    def _is_open_to(self, link: Link) -> bool:
        if self._course.lobby or (game := self._game) is None:
            return isinstance(self._course.lobby, HostLoop)
        return _awaits(game, link) or (game.keeps_watchers and link.protocol > 1)

    def _needs_no_code(self, key: bytes) -> bool:
        """Those who played the last game have shown it before."""
        game = self._course.game
        return self._computer.carried.code is None or (game is not None and key in game.lineup.keys)

    async def _check_code(self, link: Link, opening: Pake) -> Join | Party:
        if (code := self._computer.carried.code) is None:
            raise TurnAway("no code")
        self._guard = self._guard or Guard(code, self._computer.key.public)
        try:
            await self._guard.check(link, opening)
        except TurnAway:
            self._computer.emit(TurnedAway(None, "code"))
            raise
        return await link.receive(REQUESTS[link.protocol])

    async def _catch_up(self, game: GameLoop, link: Link, request: Join | Party) -> bool:
        """A guest has missed the start. The charter holds only if it is still the same guest."""
        charter, number = game.journal.seating.charter, game.lineup.keys.index(link.key)
        signers = charter.seats if isinstance(charter, Charter) else charter.computers
        if game.links and signers[number].nonce == request.nonce:
            link.send([self._start_of(game)])
            return game.links.mesh.adopt(link)
        if game.peer.has_signed_a_drop or not self._computer.options.attended:
            return self._decline(link, request)
        game.abandon((signers[number].name,))
        await self._course.next_lobby()
        lobby = self._course.lobby
        return isinstance(lobby, HostLoop) and lobby.admit(link, request)

    def _let_watch(self, game: GameLoop, link: Link, name: str) -> bool:
        if game.audience is None:
            return False
        if reason := game.audience.objection(link.key):
            raise TurnAway(reason)
        link.send([self._start_of(game)])
        return game.audience.admit(link, name)

    def _decline(self, link: Link, request: Join | Party | Pake) -> bool:
        if isinstance(request, Party) and self._refer(link, request.after):
            return False
        if (game := self._course.game) is None:
            raise TurnAway("unknown")
        hosting = isinstance(game, GameLoop) and game.peer.computer == 0 and not game.ended
        stranger = hosting and link.key not in game.lineup.keys
        if stranger and not isinstance(request, Pake) and as_party(request).players:
            self._computer.emit(TurnedAway(request.name, "started"))
        link.send([Going(game.lineup.table)])
        return False

    def _start_of(self, game: GameLoop) -> Start | Start2:
        peers = []
        if endpoint := self._computer.endpoint:
            peers.append(Whereabouts(game.peer.computer, endpoint.addresses, endpoint.port))
        for computer, known in game.addresses().items():
            if known:
                hosts = tuple(host for host, port in known if port == known[0][1])
                peers.append(Whereabouts(computer, hosts[:MOST_ADDRESSES], known[0][1]))
        return start_of(game.journal.seating.charter, peers)


def _is_recalled(game: GameLoop, link: Link, recall: Recall) -> bool:
    """A call from the lobby that this game came out of may arrive late, and then means nothing."""
    is_late = recall.after != game.lineup.table and link.key in game.linked()
    return link.key == game.lineup.keys[0] and not is_late


def _awaits(game: GameLoop, link: Link) -> bool:
    """Whether I have started a game that this guest may not have heard of, or has given up."""
    return game.peer.computer == 0 and game.peer.can_be_given_up and link.key in game.lineup.keys


def _comes_to_watch(game: GameLoop, link: Link, request: Join | Party) -> bool:
    """One who has left the game, or was put out of it, may watch the rest."""
    playing = {game.lineup.keys[n] for n in (game.peer.computer, *game.peer.others)}
    party = as_party(request)
    wants_to = not party.players and party.after != game.lineup.table
    return game.keeps_watchers and wants_to and link.key not in playing
