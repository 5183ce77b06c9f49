"""What each action at a table is called, what it does, and what is asked before it is done."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.presenter.actions import Confirmation
from p2p_sequence.presenter.wording.phrases import counted, listed, team_name
from p2p_sequence.session.views import LobbyView, SeatView


class Words(NamedTuple):
    label: str
    consequence: str = ""
    confirm: Confirmation | None = None


BACK = Words("Back")
QUIT = Words("Quit")
GIVE_UP = Words("Give up")
PHONES = Words("Invite phones", "show a QR code that lets a phone sit down")
SAY = Words("Chat", "Everyone at the table will see this.")

# The lobby.

SIT = Words("Sit down", "Your name")
ADD_PLAYER = Words("Add a person at this keyboard", "Their name")
BEGIN = Words("Begin", "start the game with these seats")
READY = Words("Ready", "the game starts when everyone is")
UNREADY = Words("Not ready", "hold up the next game for now")
CHANGE_TABLE = Words("Change the table", "its size, teams and rules")


def team(whose: str | None) -> Words:
    """`whose` is None where the viewer has only one seat, here and below."""
    label = "Change team" if whose is None else f"Change {whose}'s team"
    return Words(label, "move to the next team that has room")


def rename(whose: str | None) -> Words:
    if whose is None:
        return Words("Change your name", "Your name")
    return Words(f"Rename {whose}", "Their name")


def stand(whose: str | None, owner: bool) -> Words:
    if whose is not None:
        return Words(f"Empty {whose}'s seat", "one person fewer at this keyboard")
    if owner:
        return Words("Take no seat", "watch, and hold the table for any phones")
    return Words("Stand up", "leave your seat to someone else")


def bots(lobby: LobbyView) -> Words:
    empty = counted(lobby.seats.count(None), "empty seat")
    if lobby.waits_for_host or not lobby.ready:
        text = f"This fills {empty}. You can still change the seats before you begin."
    else:
        text = f"This fills {empty}. The game starts at once, and nobody else can join it."
    confirm = Confirmation("Add bots?", text, "Keep waiting", "Add bots")
    return Words("Add bots", "bots take the empty seats", confirm)


def swap(lobby: LobbyView, first: int) -> Words:
    return Words("Swap", f"Swap {seat_to_swap(lobby, first)} with which seat?")


def seat_to_swap(lobby: LobbyView, number: int) -> str:
    if seat := lobby.seats[number]:
        return seat.name
    return f"the empty {team_name(lobby.setup.settings.team(number))} seat"


def remove(lobby: LobbyView, seat: SeatView) -> Words:
    name = seat.name
    company = [s.name for s in lobby.seats if s and s != seat and s.computer == seat.computer]
    if seat.kind == "bot":
        text = f"{name} is a bot. Its seat will be empty."
    elif seat.player:
        text = f"{name}'s seat will be empty. They can sit down again only if you approve."
    elif company:
        everyone = listed([name, *company])
        text = f"{everyone} share a computer. Once removed, none of them can come back."
    else:
        text = f"Once removed, {name} cannot come back to this table."
    confirm = Confirmation(f"Remove {name}?", text, f"Keep {name}", f"Remove {name}")
    return Words(f"Remove {name}", text, confirm)


def let_in(name: str) -> Words:
    return Words(f"Let {name} chat", "they are watching, and cannot read the chat")


def send_away(name: str) -> Words:
    text = f"{name} will not be able to watch this table again."
    confirm = Confirmation(f"Send {name} away?", text, f"Let {name} watch", f"Send {name} away")
    return Words(f"Send {name} away", "they are watching", confirm)


def leave_lobby(lobby: LobbyView, others: bool) -> Words:
    if not others:
        return Words("Leave")
    text = "Leaving closes the table for everyone." if lobby.hosting else "Your seat will be empty."
    return Words("Leave", text, Confirmation("Leave the table?", text, "Stay", "Leave"))


# A game.

MOVE = Words("Play", "A card and a space, such as 7H d6")
COVER = Words("Cover my hand", "before you pass the keyboard on")
UNDO = Words("Undo", "take back your last turn; the list of games will say so")
STOP_WATCHING = Words("Stop watching")
DECLINE = Words("Refuse")
WITHDRAW = Words("Never mind", "stop asking for the seat")


def uncover(name: str) -> Words:
    return Words(f"Show {name}'s hand", f"only {name} should be looking")


def hint(announced: bool) -> Words:
    if announced:
        return Words("Hint", "a good move, and why; the table is told")
    return Words("Hint", "a good move, and why")


def nudge(name: str) -> Words:
    return Words(f"Nudge {name}", "remind them that it is their turn")


def leave_game(phones: Sequence[str]) -> Words:
    if not phones:
        return Words("Leave for now", "you can come back")
    text = f"The game is saved, but {listed(phones)} cannot play until this computer resumes it."
    confirm = Confirmation("Leave for now?", text, "Keep playing", "Leave for now")
    return Words("Leave for now", "you can come back", confirm)


def play_for_me(whose: str | None) -> Words:
    if whose is None:
        return Words("Play for me", "a bot moves until you take your seat back")
    return Words(f"Play for {whose}", "a bot moves until they take their seat back")


def take_back(whose: str | None) -> Words:
    label = "Take my seat back" if whose is None else f"{whose} is back"
    return Words(label, "the bot stops playing")


def give_up_seat(whose: str | None) -> Words:
    label = "Give my seat away" if whose is None else f"Give {whose}'s seat away"
    text = "A bot plays it from now on, with the same cards, until someone takes it over."
    confirm = Confirmation(f"{label}?", text, "Keep the seat", "Give it away")
    return Words(label, "to a bot, or a latecomer", confirm)


def unseat(name: str) -> Words:
    text = f"A bot takes over {name}'s seat and cards, until you give them to someone else."
    confirm = Confirmation(f"Remove {name}?", text, f"Keep {name}", f"Remove {name}")
    return Words(f"Remove {name}", text, confirm)


def take_seat(held_by: str, team: int, from_bot: bool) -> Words:
    if from_bot:
        return Words(f"Take over from {held_by} ({team_name(team)})", "Your name")
    return Words(f"Move {held_by}'s seat to this phone", "Your name")


def approve(name: str) -> Words:
    return Words(f"Let {name} have it", "they will see that seat's cards")


# Between games, and in a replay.

REMATCH = Words("Rematch", "the same game again")
ACCEPT_REMATCH = Words("Accept the rematch", "the same game again")
REPLAY = Words("Watch it again", "with the hands open")
GO = Words("Go to a move", "How many moves into the game?")
STEP = Words("Step", "How many moves forward, or back with a minus?")
TURNING = Words("Turning point", "1 for the next, or -1 for the one before")
ADVISE = Words("Ask the hard bot", "what the strongest bot would play from this hand, and why")


def to_lobby(arranges: bool) -> Words:
    if arranges:
        return Words("To the lobby", "change the teams, the size or the rules")
    return Words("To the lobby", "see the seats, or change your team")


def leave_closing(phones: Sequence[str]) -> Words:
    if not phones:
        return QUIT
    text = f"The evening ends for {listed(phones)} too."
    return Words("Quit", text, Confirmation("Leave the table?", text, "Stay", "Leave"))
