"""The headline of each stage, and the line under it that says what to do."""

from collections.abc import Sequence

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.presenter.news import Tone
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.wording.phrases import (
    counted,
    few,
    few_names,
    names_of,
    team_name,
)
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.causes import TableClosed, VotedOut
from p2p_sequence.session.seating import is_person
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Credits, Snapshot, Verdict

NO_TABLE = "No table is open yet."
NO_TABLE_GUIDANCE = "It will show up here as soon as the laptop hosts or joins one."
LOOKING = "Looking for the table..."
LOOKING_GUIDANCE = (
    "If this takes long, check that you are on the same network as the host, or join by the "
    "address that their screen shows. `p2p-sequence doctor` can say what is wrong."
)
OPENING = "Setting up the table..."
SHUFFLING = "Shuffling"
BOT_PLAYS = "A bot is playing your seat."
PLAN_AHEAD = "Meanwhile, you can look at your cards."
WATCHING = "You are watching. You can sit down when this game is over."
HOLDING = "You have no seat, but the game needs this computer to stay on."
ASKED_THE_OWNER = "Waiting for the owner of the computer to approve."
NO_SEAT_YET = "A game is on. You can take a seat in it, or play in the next one."
NO_BOT_SEAT = "A game is on. You can play in the next one, or ask for your seat back."
NO_SEAT_NOW = "A game is on. You can play in the next one."
IN_THE_QUEUE = "You will be seated as soon as a game has room for you."
TABLE_FULL = "The table is full. The host can make it larger, or a seat may come free."
GIVE_A_NAME = "Give your name and sit down."
SEAT_ON_OFFER = "There is a seat for you in the next game, if you would like it."
WILL_WATCH = "You have no seat, so you will watch the game."
CAN_STILL_MOVE = "It is your turn, and you can still move."
VOTE_TO_COME = "If they stay away, a vote to go on is offered within five minutes."
WARNED = "Move now, or the others may go on without you."
SAVING = "Saving the record..."
CLOCK_RUNS_OUT = "When the time is up, a move is made for whoever is thinking."

_BUSY = {"shuffling": "Shuffling.", "voting": "Voting."}
_WAITING_TO = {
    "shuffling": "Waiting for {} to shuffle.",
    "drawing": "Waiting for {} to deal.",
    "moving": "Waiting for {} to move.",
    "voting": "Waiting for {} to vote.",
}


def over(parting: Parting, failure: Failure | None) -> tuple[str, str]:
    """For the pages. Other causes may name the owner's files, and are for the owner alone."""
    if isinstance(failure, NotAdmitted) and failure.reason == "removed":
        return "The evening is over.", "The host has removed this laptop, with all who sat at it."
    if isinstance(failure, TableClosed):
        return "The evening is over.", "The host has closed the table."
    if isinstance(failure, VotedOut):
        return "The evening is over.", "The others voted to go on without this laptop."
    if parting.unfinished:
        return "The game is saved.", "It goes on here when the computer resumes it."
    return "The evening is over.", parting.result


# The lobby.


def lobby_title(lobby: LobbyView, owner: bool) -> str:
    return "Your table" if lobby.hosting and owner else f"{lobby.computers[0].name}'s table"


def lobby_status(lobby: LobbyView, owner: bool) -> tuple[str, Tone]:
    if not lobby.connected:
        return f"{_cut_off(lobby.computers[0].name, owner)} Your seat is kept.", "alert"
    if empty := lobby.seats.count(None):
        return f"Waiting for {counted(empty, 'more player')}.", "plain"
    holders = sorted({0, *(seat.computer for seat in lobby.seats if seat)})
    if away := [lobby.computers[n].name for n in holders if lobby.computers[n].away]:
        return f"Waiting for {few(away)} to come back.", "warning"
    unready = [number for number in holders if not lobby.computers[number].ready]
    if lobby.waits_for_host:
        unready = sorted({0, *unready})
    if owner and lobby.me in unready and not lobby.hosting:
        return "The others are waiting for you.", "good"
    if owner and lobby.me in unready:
        can_grow = len(lobby.seats) < lobby.setup.most_seats
        return "Begin when everyone has sat down." if can_grow else "Everyone is here.", "good"
    if unready == [0]:
        return "Waiting for the host to begin.", "plain"
    if names := [lobby.computers[number].name for number in unready if number]:
        return f"Waiting for {few(names)} to be ready.", "plain"
    return "Everyone is here. The game is starting.", "good"


def host_guidance(lobby: LobbyView) -> str:
    empty, people = lobby.seats.count(None), sum(map(is_person, lobby.seats))
    if empty == 1 and people > 3:
        return "A bot would make the teams equal."
    return "Bots can take the empty seats." if empty else ""


# A game.


def waiting_for(table: Snapshot, owner: bool = True) -> str:
    """What holds the table up at this instant, for someone who need not move."""
    players = table.players
    if table.activity == "over":
        return "The game is over."
    if table.paused:
        return f"The game is paused. Waiting for {few_names(table.paused, players)}."
    if table.cut_off:
        lost = {players[seat].computer for seat in table.unreachable}
        # With one other computer, nothing tells which end of the link has failed.
        from_whom = table.computers[lost.pop()] if len(lost) == 1 else "the table"
        return f"{_cut_off(from_whom, owner)} Trying to reconnect."
    if table.is_checking:
        return checking_with(table, owner)
    # While the vote is against a slow mover, what is awaited of them is still a move.
    moving = table.activity == "moving" or table.warned in table.awaited
    others = [seat for seat in table.awaited if moving or seat not in table.seats]
    # A computer that has resumed deals nothing until those who are away have answered it.
    needed = sorted({*others, *table.droppable}) if table.activity == "drawing" else others
    if away := [seat for seat in needed if seat in table.unreachable]:
        return f"Waiting for {few_names(away, players)}, who cannot be reached."
    if not others:
        return _BUSY.get(table.activity, "Dealing.")
    if moving:
        return _WAITING_TO["moving"].format(few_names(others, players))
    # The rest is the work of computers, however many people sit at each.
    computers = dict.fromkeys(players[seat].computer for seat in others)
    # A watcher is sent a step only when it is whole, so it cannot tell whose part is missing.
    if table.computer is None and len(computers) > 1:
        return _BUSY.get(table.activity, "Dealing.")
    return _WAITING_TO[table.activity].format(few([table.computers[n] for n in computers]))


def _cut_off(from_whom: str, owner: bool) -> str:
    return (
        f"You are cut off from {from_whom}." if owner else f"The laptop cannot reach {from_whom}."
    )


def in_doubt(owner: bool) -> str:
    if owner:
        return "They may have left, or your network may be down. The game is saved."
    return "The game is saved, and goes on when they are back."


def until_they_resume(owner: bool) -> str:
    if owner:
        return "It goes on by itself once they have run `p2p-sequence resume`."
    return "It goes on by itself once they are back."


def watching(table: Snapshot, credits_: Credits) -> str:
    """For a computer with no seat. One cannot join a game that has begun, but its browser can."""
    bots = [credits_.last[seat] for seat in table.game.seats if credits_.last[seat].kind == "bot"]
    if not bots:
        return WATCHING
    return (
        f"To play now in place of the bot {bots[0].name}, ask {table.computers[bots[0].computer]} "
        "to invite phones. Open that address in a browser, and choose Take a seat."
    )


def checking_with(table: Snapshot, owner: bool = True) -> str:
    """Why nobody at a computer that has resumed can move yet."""
    names = few([table.computers[computer] for computer in table.unheard])
    if not owner:
        return f"The laptop is checking its saved game with {names}."
    return f"Before you play on, {names} must confirm that your saved game is up to date."


def your_turn(table: Snapshot, seat: int, by_name: bool) -> str:
    """`by_name` where several people look at one screen."""
    name, empty = table.players[seat].name, table.players[table.game.turn].name
    if table.game.turn == seat:
        return f"Your turn, {name}." if by_name else "Your turn."
    if by_name:
        return f"Your turn, {name}, in place of {empty}."
    return f"Your turn, in place of {empty}."


def phone_asleep(name: str) -> str:
    return f"Waiting for {name}, whose phone is asleep."


def while_asleep(name: str, owner: bool) -> str:
    if owner:
        return f"If {name} has gone, the menu can remove them, and a bot then plays the seat."
    return f"{name} can open the page again, or the laptop can give the seat to a bot."


def covered(name: str, to_move: bool) -> str:
    if to_move:
        return f"Pass the keyboard to {name}. The hand stays covered until they ask to see it."
    return f"{name} is next at this keyboard. The hand stays covered until they ask."


def last_chance(name: str, mine: bool) -> str:
    if mine:
        return "Unless you move in time, the others go on without you."
    return f"Unless {name} moves in time, the game goes on without them."


# After it.


def headline(
    verdict: Verdict, credits_: Credits, settings: Settings, my_team: int | None
) -> tuple[str, Tone]:
    """`my_team` is None for a screen that is not on one side."""
    result = verdict.result
    if result is None or result.reason == "cheat":
        return "The game was stopped.", "alert"
    if result.reason == "disputed":
        return "The ending is disputed.", "alert"
    if result.winner is None:
        return "A draw.", "plain"
    in_teams = settings.players > settings.teams
    winner = team_name(result.winner) if in_teams else names_of([result.winner], credits_.last)
    claimed = verdict.is_only_claimed(credits_.first, settings)
    if claimed and result.winner == my_team:
        return "Your team claims the win." if in_teams else "You claim the win.", "good"
    if claimed:
        return f"{winner} claims the win.", "plain"
    if my_team is None:
        return f"{winner} wins!", "win"
    if result.winner != my_team:
        return "Not this time.", "plain"
    return "Your team wins!" if in_teams else "You win!", "win"


def want_a_rematch(names: Sequence[str], mid_match: bool) -> str:
    if mid_match:
        return f"Ready for the next game: {few(names)}."
    if len(names) == 1:
        return f"{names[0]} wants a rematch."
    return f"{few(names)} want a rematch."


def absent(sleepers: Sequence[str]) -> str:
    return f"Away: {few(sleepers)}." if sleepers else ""


def waiting_for_a_rematch(names: Sequence[str], mid_match: bool) -> str:
    if mid_match:
        return f"The next game waits for {few(names)}." if names else "Setting up the next game..."
    if not names:
        return "Setting up the rematch..."
    return f"Waiting for {few(names)} to ask for a rematch too."
