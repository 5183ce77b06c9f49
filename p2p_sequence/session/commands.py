"""What a person may ask, as values, and the one check of whether it is allowed now.

The presenter offers an action exactly when `objection` has none, and the stages carry out only what
has passed it. `player` is always the id of a local player. A name or a line of chat is checked when
it is used, so a command with none yet can be asked about.
"""

from typing import TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.session import causes
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.seating import can_swap, is_person, place_on_next_team, seats_needed
from p2p_sequence.session.views import EveningView, LobbyView
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.events import Snapshot
from p2p_sequence.table.log.charter import SHORTEST_CLOCK
from p2p_sequence.wire.fields import NUMBER

# In the lobby and in a game.


class Say(Struct, frozen=True):
    player: str | None
    """None speaks as this computer, in a lobby or as a watcher."""
    text: str = ""


class Stand(Struct, frozen=True):
    """Give up the seat. In the lobby it becomes empty, and in a game a bot plays it."""

    player: str
    removed: bool = False
    """It is the owner's doing, and not the player's."""


class TakeSeat(Struct, frozen=True):
    """Give a seat that this computer holds to someone who has none. Its player loses it."""

    seat: int
    player: LocalPlayer


class SendAway(Struct, frozen=True):
    """Put out the watcher of this name for the rest of the evening."""

    name: str


class LetIn(Struct, frozen=True):
    """Send the chat to the watcher of this name from now on, and pass on what they say."""

    name: str


class GoOnline(Struct, frozen=True):
    """Be reachable through the table's relay from now on. A host makes an invitation for it."""


# In the lobby.


class Sit(Struct, frozen=True):
    """Take an empty seat, or else a bot's. At a guest, `Seated` comes with the host's word."""

    player: LocalPlayer


class Rename(Struct, frozen=True):
    """One at the keyboard who has the computer's name renames the computer too."""

    player: str
    name: str = ""


class ChangeTeam(Struct, frozen=True):
    """Move to a team that has room. If none has, wait for somebody there to ask the same."""

    player: str
    wanted: bool = True
    """False to stop waiting."""


class Ready(Struct, frozen=True):
    """The game starts when the table is full and every computer at it is here and ready.

    A computer is ready when it arrives. After a game it is not, so this asks for a rematch.
    """

    ready: bool


# In the lobby, as the host.


class Swap(Struct, frozen=True):
    first: int
    second: int


class ShuffleTeams(Struct, frozen=True):
    seed: int = 0


class Remove(Struct, frozen=True):
    """Empty a bot's seat, or put out a guest with all of its seats."""

    seat: int


class FillWithBots(Struct, frozen=True):
    pass


class ChangeSetup(Struct, frozen=True):
    """People keep their seats where they can, and bots make room for them."""

    setup: Setup


class Begin(Struct, frozen=True):
    """Be ready, for a full table that has not started by itself."""


# In a game.


class Play(Struct, frozen=True):
    """A move that the rules forbid raises `IllegalMove`, and nothing is sent."""

    seat: int
    move: Move


class TakeHint(Struct, frozen=True):
    """Tell the table that this seat is asking a bot."""

    seat: int


class Rest(Struct, frozen=True):
    """Have a bot play for this player, or take the seat back."""

    player: str
    resting: bool


class Nudge(Struct, frozen=True):
    """Remind whoever must move."""

    player: str


class Vote(Struct, frozen=True):
    """Agree to go on without the table's `droppable`, or take that back."""

    willing: bool


class Resign(Struct, frozen=True):
    """Give up this computer's seats, and lose. A person stays at the table for the next game."""


class Undo(Struct, frozen=True):
    """In a solo game, take back the last turn that a person played."""


AnyTime: TypeAlias = Say | Stand | TakeSeat | SendAway | LetIn | GoOnline
ForTheHost: TypeAlias = Swap | ShuffleTeams | Remove | FillWithBots | ChangeSetup | Begin
ForALobby: TypeAlias = Sit | Rename | ChangeTeam | Ready | ForTheHost
ForAGame: TypeAlias = Play | TakeHint | Rest | Nudge | Vote | Resign | Undo
Command: TypeAlias = AnyTime | ForALobby | ForAGame


def objection(command: Command, view: EveningView) -> Failure | None:
    """Why this cannot be done now, if it cannot."""
    lobby, table = view.lobby, view.table
    if isinstance(command, GoOnline):
        if view.solo or view.internet.online:
            return causes.NoChange()
        return None if view.internet.invitation or view.stage == "hosting" else causes.HostOnly()
    if lobby and not isinstance(command, ForAGame):
        if isinstance(command, ForTheHost | SendAway | LetIn):
            return _for_the_host(command, lobby) if lobby.hosting else causes.HostOnly()
        return _in_the_lobby(command, lobby)
    if isinstance(command, ForALobby):
        return causes.WrongStage("lobby")
    if view.stage == "watching" and isinstance(command, Say) and command.player is None:
        return None if view.may_chat else causes.NotLetIn()
    if view.stage != "playing" or table is None or table.verdict:
        return causes.WrongStage("game")
    return _in_a_game(command, view, table)


def flaw_in(setup: Setup) -> Failure | None:
    clock = setup.customs.clock
    if clock is not None and not SHORTEST_CLOCK <= clock <= NUMBER.most:
        return causes.BadClock(SHORTEST_CLOCK, NUMBER.most)
    return None


def _in_the_lobby(command: Command, lobby: LobbyView) -> Failure | None:
    match command:
        case Say() if not lobby.may_chat:
            return causes.NotLetIn()
        case Say(player):
            return None if player is None or player in lobby.party else causes.NotSeated()
        case Ready(ready):
            return causes.NoChange() if ready == lobby.ready else None
        # The host hears of those two when the link is back. The rest need its answer.
        case _ if not lobby.connected:
            return causes.HostUnheard()
        case Sit(player) | TakeSeat(_, player) if player.id in lobby.party:
            return causes.AlreadySeated()
        case Sit() if not lobby.has_room:
            return causes.TooFewSeats(1, 0)
        case Stand(player) | Rename(player) if player not in lobby.party:
            return causes.NotSeated()
        case TakeSeat(place, player):
            seat = lobby.seats[place] if place in range(len(lobby.seats)) else None
            if seat is None or seat.computer != lobby.me:
                return causes.NotMySeat()
            if is_person(seat) and not (seat.player and seat.kind == player.kind == "phone"):
                return causes.SeatTaken()
        case ChangeTeam(player, wanted):
            if (at := lobby.place_of(player)) is None or (seat := lobby.seats[at]) is None:
                return causes.NotSeated()
            if wanted == (seat.would_swap or player in lobby.asking_to_move):
                return causes.NoChange()
            about = lobby.seats, lobby.setup.settings.teams, at
            if wanted and place_on_next_team(*about) is None and not can_swap(*about):
                return causes.NoRoomOnTeams() if at else causes.HostsSeat()
    return None


def _for_the_host(command: Command, lobby: LobbyView) -> Failure | None:
    seats, places = lobby.seats, range(len(lobby.seats))
    match command:
        case SendAway(name) if name not in lobby.watchers:
            return causes.NoSuchWatcher()
        case LetIn(name) if name not in lobby.shut_out:
            return causes.NoSuchWatcher()
        case Swap(first, second):
            if first not in places or second not in places:
                return causes.NoSuchSeat()
            pair = seats[first], seats[second]
            if first == second or pair == (None, None):
                return causes.NoChange()
            if 0 in (first, second) and not all(it and it.computer == 0 for it in pair):
                return causes.HostsSeat()
        case ShuffleTeams():
            if len(seats) == lobby.setup.settings.teams or sum(map(is_person, seats)) < 2:
                return causes.NoChange()
        case Remove(place):
            if place not in places:
                return causes.NoSuchSeat()
            if (seat := seats[place]) is None:
                return causes.EmptySeat()
            if seat.player:
                return causes.OwnPlayer()
        case FillWithBots() if lobby.full:
            return causes.NoChange()
        case ChangeSetup(setup):
            if (needed := seats_needed(seats)) > setup.most_seats:
                return causes.TooManyPeople(needed)
            return flaw_in(setup)
        case Begin() if not lobby.full:
            return causes.SeatsEmpty(seats.count(None))
        case Begin() if lobby.ready and not lobby.waits_for_host:
            return causes.NoChange()
    return None


def _in_a_game(command: Command, view: EveningView, table: Snapshot) -> Failure | None:
    match command:
        case Say(player) | Stand(player) | Rest(player) | Nudge(player) if (
            view.seat_of(player) is None
        ):
            return causes.NotSeated()
        case Stand() | TakeSeat() | Nudge() if table.protocol == 1 and not view.solo:
            return NotAllowed("needs version 2")
        case Play(seat) | TakeHint(seat) if view.turn_of(seat) is None:
            return IllegalMove("not your turn")
        case TakeHint() if not table.customs.hints:
            return NotAllowed("no hints")
        case TakeSeat(seat, player):
            return _taking_a_seat(seat, player, view, table)
        case Rest(player, resting) if view.players[player].resting == resting:
            return causes.NoChange()
        case Nudge(player) if not _can_be_nudged(table, view.seat_of(player)):
            return NotAllowed("nobody to nudge")
        case Vote(willing) if willing == table.has_voted or (willing and not table.droppable):
            return causes.NoChange()
        case Undo() if view.seat_to_undo is None:
            return causes.CannotUndo()
        case LetIn(name) if name not in view.shut_out:
            return causes.NoSuchWatcher()
        case SendAway() if not view.keeps_watchers:
            return causes.HostOnly()
        case SendAway(name) if name not in table.watchers:
            return causes.NoSuchWatcher()
    return None


def _taking_a_seat(
    seat: int, player: LocalPlayer, view: EveningView, table: Snapshot
) -> Failure | None:
    if seat not in table.seats or seat in table.game.absent:
        return causes.NotMySeat()
    if view.seat_of(player.id) is not None:
        return causes.AlreadySeated()
    holder = view.seated.get(seat)
    # Alone against bots, a phone is most likely the owner's, and wants the keyboard's seat.
    if holder and not (player.kind == "phone" and (holder.kind == "phone" or view.solo)):
        return causes.SeatTaken()
    return None


def _can_be_nudged(table: Snapshot, by: int | None) -> bool:
    """Where there is a clock, it does the reminding."""
    mover = table.game.mover
    thinking = table.activity == "moving" and table.players[mover].kind != "bot"
    reached = mover not in (by, *table.unreachable, *table.paused)
    return thinking and reached and table.protocol > 1 and table.customs.clock is None
