"""All that an evening must not forget. It is saved whenever it changes, and resuming loads it.

Its JSON is version 1 of the evening's file. A field that has a default can be added without a new
version. A game's own log is in its journal, and no secret of a game or a lobby is here: a lobby
that is resumed gets a new nonce, so that an old copy of this file can never sign a charter twice.
"""

from collections.abc import Iterable
from itertools import count

from msgspec import Struct, field
from msgspec.structs import replace

from p2p_sequence.network.addresses import Address, is_dialable
from p2p_sequence.session.events import Chatted
from p2p_sequence.session.people import LocalPlayer, People, number_of
from p2p_sequence.session.score import Score
from p2p_sequence.wire.lobby import Applicant, Plan
from p2p_sequence.wire.signed import Charter2
from p2p_sequence.wire.text import check_name, name_key

KNOWN_ADDRESSES = 16
"""For each computer."""
SAVED_CHAT = 100
"""Lines."""


class InLobby(Struct, tag="lobby"):
    host: bytes
    plan: Plan | None
    """None until a guest first hears from its host."""
    ready: bool = True
    arranging: bool = False
    """The host has yet to say that everyone is here and the teams are right."""
    arranged: bool = False
    """The teams have played, or somebody has changed them, so a new size keeps them if it can."""
    lines: dict[bytes, tuple[bytes, int]] = field(default_factory=dict)
    """By key, a computer's nonce, and the last line of chat that came from it with that nonce."""


class InGame(Struct, tag="game"):
    """Its journal has the rest."""


class InAudience(Struct, tag="audience"):
    charter: Charter2


class LastGame(Struct):
    """The game that the present lobby follows."""

    table: bytes
    computers: dict[bytes, str]
    """The name of each computer of its charter, by key."""
    stayers: list[bytes]
    """Those that may host the next, in order."""
    played: bool
    """False if it never began, or I resigned or lost sight of it."""
    again: bool = False
    """It never began, so nobody need ask for another."""


class State(Struct):
    name: str
    key: bytes
    """This computer's private key."""
    port: int | None
    """None at a solo table."""
    level: str
    """The strength of this computer's bots."""
    stage: InLobby | InGame | InAudience | None = None
    """None while the table is being looked for."""
    game: str | None = None
    """The id of the journal of the game that I am playing, or played last."""
    last: LastGame | None = None
    attended: bool = False
    """A person was here, so a finished game leads on to a lobby."""
    closed: bool = False
    """I said goodbye, as opposed to crashing."""
    unnamed: bool = False
    """My name is only that of my login."""
    code: str | None = None
    code_is_shared: bool = True
    """False for one that I made up on resuming, which counts only while I host."""
    invitation: str | None = None
    """The table's. A guest is told it whether or not it is `online`."""
    online: bool = False
    """I was given `--internet` or an invitation. Nothing else lets me contact a relay."""
    leeway: frozenset[str] = frozenset()
    """As in `Setup`. Every computer keeps it, since any may come to host the table."""
    best_of: int = 1
    """As in `Setup`, for the present game, or in a lobby for the last. A plan has the next's."""

    players: dict[str, LocalPlayer] = field(default_factory=dict)
    """By local id, all who have had a seat at this computer."""
    party: dict[int, str] = field(default_factory=dict)
    """Those who have or want a seat in the lobby, by their numbers there."""
    seated: dict[int, str] = field(default_factory=dict)
    """Those who play in `game`, by seat. Bots play my other seats."""
    notes_heard: dict[int, tuple[int, int]] = field(default_factory=dict)
    """By computer, its last note in `game`, so that chat which is sent again is not shown again."""
    people: People = field(default_factory=People)
    score: Score = field(default_factory=Score)
    chat: list[Chatted] = field(default_factory=list)
    barred: list[bytes] = field(default_factory=list)
    """The keys that this computer has put out for the evening."""
    let_in: list[bytes] = field(default_factory=list)
    """The watchers whom this computer has let into the chat."""
    addresses: dict[bytes, list[Address]] = field(default_factory=dict)
    """By key, where each computer has said that it is, likeliest first. None is from mDNS."""
    kept: dict[str, str] = field(default_factory=dict)
    """What a front end has asked to have saved, such as the links of its pages."""

    @property
    def lines_of_chat(self) -> int:
        return self.chat[-1].line if self.chat else 0

    def add_player(self, player: LocalPlayer) -> None:
        known = self.players.get(player.id)
        self.players[player.id] = replace(player, came=known.came if known else self.lines_of_chat)

    def add_to_party(self, player: LocalPlayer) -> None:
        self.add_player(replace(player, name=check_name(player.name or self.name)))
        # One whose seat was moved to another phone has left their number with it.
        numbers = (number_of(player.id) + step for step in count())
        self.party[next(it for it in numbers if it not in self.party)] = player.id

    def hand_over(self, holder: str | None, player: LocalPlayer) -> None:
        """One who comes back to their seat on another phone, by the same name, keeps their wins."""
        before = self.players.get(holder or "")
        if before and before.id != player.id and name_key(before.name) == name_key(player.name):
            player = replace(player, first_id=before.first_id or before.id)
        self.add_player(player)

    def people_seated(self) -> dict[int, str]:
        """As `seated`, but each by the first id that the person had."""
        return {seat: self.players[it].first_id or it for seat, it in self.seated.items()}

    def applicants(self) -> tuple[Applicant, ...]:
        players = ((number, self.players[player]) for number, player in self.party.items())
        return tuple(Applicant(number, it.name, it.kind) for number, it in players)

    def learn(self, key: bytes, hosts: Iterable[str], port: int) -> None:
        known = self.addresses.get(key, [])
        given = [(host, port) for host in dict.fromkeys(hosts) if is_dialable(host, port, None)]
        if new := [each for each in given if each not in known]:
            self.addresses[key] = [*new, *known][:KNOWN_ADDRESSES]

    def hears_chat(self, watcher: bytes) -> bool:
        """Where there is a code, nobody watches who has not shown it."""
        played = self.last is not None and watcher in self.last.computers
        return self.code is not None or played or watcher in self.let_in

    def has_phones(self) -> bool:
        here = self.seated if isinstance(self.stage, InGame) else self.party
        return any(self.players[player].kind == "phone" for player in here.values())
