"""What each action at a table is called, what it does, and what is asked before it is done."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.actions import Confirmation
from p2p_sequence.presenter.wording.phrases import team_name
from p2p_sequence.session.seating import place_on_next_team
from p2p_sequence.session.views import LobbyView, SeatView


class Words(NamedTuple):
    label: str | Phrase
    consequence: str | Phrase = ""
    confirm: Confirmation | None = None


BACK = Words(Phrase("Back"))
QUIT = Words(Phrase("Quit"))
GIVE_UP = Words(Phrase("Give up"))
PHONES = Words(Phrase("Invite phones"), Phrase("show a QR code that lets a phone sit down"))
SAY = Words(Phrase("Chat"), Phrase("Everyone at the table will see this."))

# The lobby.

SIT = Words(Phrase("Sit down"), Phrase("Your name"))
ADD_PLAYER = Words(Phrase("Add a person at this keyboard"), Phrase("Their name"))
BEGIN = Words(Phrase("Begin"), Phrase("start the game with these seats"))
READY = Words(Phrase("Ready"), Phrase("the game starts when everyone is"))
UNREADY = Words(Phrase("Not ready"), Phrase("hold up the next game for now"))
CHANGE_TABLE = Words(Phrase("Change the table"), Phrase("its size, teams and rules"))
SHUFFLE = Words(Phrase("Shuffle the teams"), Phrase("give people other partners, by chance"))
WAIT_FOR_A_SEAT = Words(Phrase("Wait for a seat"), Phrase("Your name"))


def despite(words: Words, sleepers: Sequence[str], left_out: Sequence[str]) -> Words:
    """For what starts a game. It asks first if a phone is away, or somebody has no seat."""
    sentences = []
    if sleepers:
        sentences.append(
            tr_n(
                "The game will wait for {names} to open the page again.",
                "The game will wait for {names} to open the page again.",
                len(sleepers),
                names=listed(sleepers),
            )
        )
        sentences.append(tr("If somebody has gone home, remove them in the lobby first."))
    if left_out:
        sentences.append(
            tr("There is no seat for {names}, unless the table is changed.", names=listed(left_out))
        )
    if not sentences:
        return words
    title = tr("Somebody is away") if sleepers else tr("Somebody is waiting for a seat")
    return words._replace(
        confirm=Confirmation(title, " ".join(sentences), tr("Not yet"), tr("Play anyway"))
    )


def team(whose: str | None, lobby: LobbyView, place: int) -> Words:
    """`whose` is None where the viewer has only one seat, here and below."""
    teams = lobby.setup.settings.teams
    others = (seat for n, seat in enumerate(lobby.seats) if (n - place) % teams)
    if asking := [seat.name for seat in others if seat and seat.would_swap]:
        other = asking[0]
        label = (
            tr("Swap with {other}", other=other)
            if whose is None
            else tr("Swap {name} with {other}", name=whose, other=other)
        )
        return Words(label, tr("they have asked for another team"))
    label = tr("Change team") if whose is None else tr("Change {name}'s team", name=whose)
    if place_on_next_team(lobby.seats, teams, place) is None:
        return Words(label, tr("ask somebody on another team to swap"))
    return Words(label, tr("move to the next team that has room"))


def keep_team(whose: str | None) -> Words:
    label = tr("Keep my team") if whose is None else tr("Keep {name}'s team", name=whose)
    return Words(label, tr("stop asking to swap"))


def rename(whose: str | None) -> Words:
    if whose is None:
        return Words(tr("Change your name"), tr("Your name"))
    return Words(tr("Rename {name}", name=whose), tr("Their name"))


def stand(whose: str | None, owner: bool) -> Words:
    if whose is not None:
        return Words(tr("Empty {name}'s seat", name=whose), tr("one person fewer at this keyboard"))
    if owner:
        return Words(tr("Take no seat"), tr("watch, and hold the table for any phones"))
    return Words(tr("Stand up"), tr("leave your seat to someone else"))


def bots(lobby: LobbyView) -> Words:
    empty = lobby.seats.count(None)
    if empty == 1:
        label, question = tr("Add a bot"), tr("Add a bot?")
        about = tr("it takes the empty seat, until a person wants it")
    else:
        label, question = tr("Add bots"), tr("Add bots?")
        about = tr("they take the empty seats, until people want them")
    if lobby.waits_for_host or not lobby.ready:
        return Words(label, about)
    text = tr_n(
        "This fills {count} empty seat. The game starts at once.",
        "This fills {count} empty seats. The game starts at once.",
        empty,
    )
    return Words(label, about, Confirmation(question, text, tr("Keep waiting"), label))


def swap(lobby: LobbyView, first: int) -> Words:
    if seat := lobby.seats[first]:
        return Words(tr("Swap"), tr("Swap {name} with which seat?", name=seat.name))
    return Words(tr("Swap"), tr("Swap this empty seat with which?"))


def seat_to_swap(lobby: LobbyView, number: int) -> str:
    if seat := lobby.seats[number]:
        return seat.name
    return tr("the empty {team} seat", team=team_name(lobby.setup.settings.team(number)))


def remove(lobby: LobbyView, seat: SeatView) -> Words:
    name = seat.name
    company = [s.name for s in lobby.seats if s and s != seat and s.computer == seat.computer]
    if seat.kind == "bot":
        text = tr("{name} is a bot. Its seat will be empty.", name=name)
    elif seat.player:
        text = tr(
            "{name}'s seat will be empty. They can sit down again only if you approve.", name=name
        )
    elif company:
        everyone = listed([name, *company])
        text = tr(
            "{everyone} share a computer. Once removed, none of them can come back.",
            everyone=everyone,
        )
    else:
        text = tr("Once removed, {name} cannot come back to this table.", name=name)
    confirm = Confirmation(
        tr("Remove {name}?", name=name),
        text,
        tr("Keep {name}", name=name),
        tr("Remove {name}", name=name),
    )
    return Words(tr("Remove {name}", name=name), text, confirm)


def let_in(name: str) -> Words:
    return Words(
        tr("Let {name} chat", name=name), tr("they are watching, and cannot read the chat")
    )


def send_away(name: str) -> Words:
    text = tr("{name} will not be able to watch this table again.", name=name)
    confirm = Confirmation(
        tr("Send {name} away?", name=name),
        text,
        tr("Let {name} watch", name=name),
        tr("Send {name} away", name=name),
    )
    return Words(tr("Send {name} away", name=name), tr("they are watching"), confirm)


def leave_lobby(lobby: LobbyView, others: bool) -> Words:
    text = (
        tr("Leaving closes the table for everyone.")
        if lobby.hosting
        else tr("Your seat will be empty.")
    )
    text = text if others else tr("The table closes.")
    return Words(
        tr("Leave"), text, Confirmation(tr("Leave the table?"), text, tr("Stay"), tr("Leave"))
    )


# A game.

MOVE = Words(Phrase("Play"), Phrase("A card and a space, such as 7H d6"))
COVER = Words(Phrase("Cover my hand"), Phrase("before you pass the keyboard on"))
UNDO = Words(Phrase("Undo"), Phrase("take back your last turn; the list of games will say so"))
PLAY_THE_NEXT_GAME = Words(Phrase("Play in the next game"), Phrase("Your name"))
DISMISS = Words(Phrase("OK"))
DECLINE = Words(Phrase("Refuse"))
WITHDRAW = Words(Phrase("Never mind"), Phrase("stop asking for the seat"))


def stop_watching() -> Words:
    confirm = Confirmation(
        tr("Stop watching?"), tr("You leave the table."), tr("Stay"), tr("Stop watching")
    )
    return Words(tr("Stop watching"), confirm=confirm)


def uncover(name: str) -> Words:
    return Words(
        tr("Show {name}'s hand", name=name), tr("only {name} should be looking", name=name)
    )


def hint(announced: bool, knows_it: bool) -> Words:
    if not announced:
        return Words(tr("Hint"), tr("a good move, and why"))
    text = tr("Everyone at the table is told, each time that you take one.")
    confirm = (
        None
        if knows_it
        else Confirmation(tr("Take a hint?"), text, tr("No hint"), tr("Take a hint"))
    )
    return Words(tr("Hint"), tr("a good move, and why; the table is told"), confirm)


def nudge(name: str) -> Words:
    return Words(tr("Nudge {name}", name=name), tr("remind them that it is their turn"))


def leave_game(phones: Sequence[str]) -> Words:
    text = tr_n(
        "The game is saved, but {names} cannot play until this computer resumes it.",
        "The game is saved, but {names} cannot play until this computer resumes it.",
        len(phones),
        names=listed(phones),
    )
    text = text if phones else tr("The game is saved, and you can resume it.")
    confirm = Confirmation(tr("Leave for now?"), text, tr("Keep playing"), tr("Leave for now"))
    return Words(tr("Leave for now"), tr("you can come back"), confirm)


def play_for_me(whose: str | None) -> Words:
    if whose is None:
        return Words(tr("Play for me"), tr("a bot moves until you take your seat back"))
    return Words(
        tr("Play for {name}", name=whose), tr("a bot moves until they take their seat back")
    )


def take_back(whose: str | None) -> Words:
    label = tr("Take my seat back") if whose is None else tr("{name} is back", name=whose)
    return Words(label, tr("the bot stops playing"))


def give_up_seat(whose: str | None) -> Words:
    label = tr("Give my seat away") if whose is None else tr("Give {name}'s seat away", name=whose)
    question = (
        tr("Give my seat away?") if whose is None else tr("Give {name}'s seat away?", name=whose)
    )
    text = tr("A bot plays it from now on, with the same cards, until someone takes it over.")
    confirm = Confirmation(question, text, tr("Keep the seat"), tr("Give it away"))
    return Words(label, tr("to a bot, or a latecomer"), confirm)


def unseat(name: str) -> Words:
    text = tr(
        "A bot takes over {name}'s seat and cards, until you give them to someone else.", name=name
    )
    confirm = Confirmation(
        tr("Remove {name}?", name=name),
        text,
        tr("Keep {name}", name=name),
        tr("Remove {name}", name=name),
    )
    return Words(tr("Remove {name}", name=name), text, confirm)


def take_seat(held_by: str, team: int, from_bot: bool) -> Words:
    if from_bot:
        return Words(
            tr("Take over from {holder} ({team})", holder=held_by, team=team_name(team)),
            tr("Your name"),
        )
    text = tr(
        "{holder} loses the seat. Do this only if it is yours, or they have handed it to you.",
        holder=held_by,
    )
    confirm = Confirmation(
        tr("Take {holder}'s seat?", holder=held_by), text, tr("Leave it"), tr("Ask for the seat")
    )
    return Words(tr("Move {holder}'s seat to this phone", holder=held_by), tr("Your name"), confirm)


def approve(name: str, holder: str | None) -> Words:
    """`holder` is the person who would lose the seat."""
    words = Words(tr("Let {name} have it", name=name), tr("they will see that seat's cards"))
    if holder is None:
        return words
    text = tr(
        "{holder} loses the seat and its cards. Check that {holder} wants this.", holder=holder
    )
    confirm = Confirmation(
        tr("Give {name}'s seat away?", name=holder), text, tr("Not yet"), tr("Give it away")
    )
    return words._replace(confirm=confirm)


# Between games, and in a replay.

NEXT_GAME = Words(Phrase("Next game"), Phrase("the match goes on, with the same teams"))
REMATCH = Words(Phrase("Rematch"), Phrase("the same game again"))
ACCEPT_REMATCH = Words(Phrase("Accept the rematch"), Phrase("the same game again"))
REPLAY = Words(Phrase("Watch it again"), Phrase("with the hands open"))
GO = Words(Phrase("Go to a move"), Phrase("How many moves into the game?"))
STEP = Words(Phrase("Step"), Phrase("How many moves forward, or back with a minus?"))
TURNING = Words(Phrase("Turning point"), Phrase("1 for the next, or -1 for the one before"))
ADVISE = Words(
    Phrase("Ask the hard bot"), Phrase("what the strongest bot would play from this hand, and why")
)


def to_lobby(arranges: bool) -> Words:
    if arranges:
        return Words(tr("To the lobby"), tr("change the teams, the size or the rules"))
    return Words(tr("To the lobby"), tr("see the seats, or change your team"))


def leave_closing(phones: Sequence[str]) -> Words:
    text = (
        tr("The evening ends for {names} too.", names=listed(phones))
        if phones
        else tr("The result is saved.")
    )
    return Words(
        tr("Quit"), text, Confirmation(tr("Leave the table?"), text, tr("Stay"), tr("Leave"))
    )
