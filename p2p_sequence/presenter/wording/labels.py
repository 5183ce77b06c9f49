"""What each action at a table is called, what it does, and what is asked before it is done."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.presenter.actions import Confirmation
from p2p_sequence.presenter.wording.phrases import counted, listed, team_name
from p2p_sequence.session.seating import place_on_next_team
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
SHUFFLE = Words("Shuffle the teams", "give people other partners, by chance")
WAIT_FOR_A_SEAT = Words("Wait for a seat", "Your name")


def despite(words: Words, sleepers: Sequence[str], left_out: Sequence[str]) -> Words:
    """For what starts a game. It asks first if a phone is away, or somebody has no seat."""
    sentences = []
    if sleepers:
        sentences.append(f"The game will wait for {listed(sleepers)} to open the page again.")
        sentences.append("If somebody has gone home, remove them in the lobby first.")
    if left_out:
        sentences.append(f"There is no seat for {listed(left_out)}, unless the table is changed.")
    if not sentences:
        return words
    title = "Somebody is away" if sleepers else "Somebody is waiting for a seat"
    return words._replace(
        confirm=Confirmation(title, " ".join(sentences), "Not yet", "Play anyway")
    )


def team(whose: str | None, lobby: LobbyView, place: int) -> Words:
    """`whose` is None where the viewer has only one seat, here and below."""
    teams = lobby.setup.settings.teams
    others = (seat for n, seat in enumerate(lobby.seats) if (n - place) % teams)
    if asking := [seat.name for seat in others if seat and seat.would_swap]:
        label = f"Swap with {asking[0]}" if whose is None else f"Swap {whose} with {asking[0]}"
        return Words(label, "they have asked for another team")
    label = "Change team" if whose is None else f"Change {whose}'s team"
    if place_on_next_team(lobby.seats, teams, place) is None:
        return Words(label, "ask somebody on another team to swap")
    return Words(label, "move to the next team that has room")


def keep_team(whose: str | None) -> Words:
    label = "Keep my team" if whose is None else f"Keep {whose}'s team"
    return Words(label, "stop asking to swap")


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
    empty = lobby.seats.count(None)
    if empty == 1:
        words = Words("Add a bot", "it takes the empty seat, until a person wants it")
    else:
        words = Words("Add bots", "they take the empty seats, until people want them")
    if lobby.waits_for_host or not lobby.ready:
        return words
    text = f"This fills {counted(empty, 'empty seat')}. The game starts at once."
    return words._replace(
        confirm=Confirmation(f"{words.label}?", text, "Keep waiting", words.label)
    )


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
    text = "Leaving closes the table for everyone." if lobby.hosting else "Your seat will be empty."
    text = text if others else "The table closes."
    return Words("Leave", text, Confirmation("Leave the table?", text, "Stay", "Leave"))


# A game.

MOVE = Words("Play", "A card and a space, such as 7H d6")
COVER = Words("Cover my hand", "before you pass the keyboard on")
UNDO = Words("Undo", "take back your last turn; the list of games will say so")
STOP_WATCHING = Words(
    "Stop watching",
    confirm=Confirmation("Stop watching?", "You leave the table.", "Stay", "Stop watching"),
)
PLAY_THE_NEXT_GAME = Words("Play in the next game", "Your name")
DISMISS = Words("OK")
DECLINE = Words("Refuse")
WITHDRAW = Words("Never mind", "stop asking for the seat")


def uncover(name: str) -> Words:
    return Words(f"Show {name}'s hand", f"only {name} should be looking")


def hint(announced: bool, knows_it: bool) -> Words:
    if not announced:
        return Words("Hint", "a good move, and why")
    text = "Everyone at the table is told, each time that you take one."
    confirm = None if knows_it else Confirmation("Take a hint?", text, "No hint", "Take a hint")
    return Words("Hint", "a good move, and why; the table is told", confirm)


def nudge(name: str) -> Words:
    return Words(f"Nudge {name}", "remind them that it is their turn")


def leave_game(phones: Sequence[str]) -> Words:
    text = f"The game is saved, but {listed(phones)} cannot play until this computer resumes it."
    text = text if phones else "The game is saved, and you can resume it."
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
    text = f"{held_by} loses the seat. Do this only if it is yours, or they have handed it to you."
    confirm = Confirmation(f"Take {held_by}'s seat?", text, "Leave it", "Ask for the seat")
    return Words(f"Move {held_by}'s seat to this phone", "Your name", confirm)


def approve(name: str, holder: str | None) -> Words:
    """`holder` is the person who would lose the seat."""
    words = Words(f"Let {name} have it", "they will see that seat's cards")
    if holder is None:
        return words
    text = f"{holder} loses the seat and its cards. Check that {holder} wants this."
    confirm = Confirmation(f"Give {holder}'s seat away?", text, "Not yet", "Give it away")
    return words._replace(confirm=confirm)


# Between games, and in a replay.

NEXT_GAME = Words("Next game", "the match goes on, with the same teams")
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
    text = f"The evening ends for {listed(phones)} too." if phones else "The result is saved."
    return Words("Quit", text, Confirmation("Leave the table?", text, "Stay", "Leave"))
