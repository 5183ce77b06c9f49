"""The words of the menu, the list of tables, the setup form and the questions."""

from collections.abc import Callable
from typing import Any

from p2p_sequence.network.code import is_for_phones
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.wording import match
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.phrases import counted, describe_table, few_names, plain_text
from p2p_sequence.session.options import Setup
from p2p_sequence.storage.store import SavedGame

TITLE = "Five in a line wins"
JOIN_TITLE = "Join a table"
WATCH_TITLE = "Watch a game"
LOOKING_FOR_A_TABLE = "Looking for a table."
LOOKING = (
    "Looking. A table shows up here as soon as somebody hosts one. "
    "If a friend's does not, join by the address on their screen."
)
DISCOVERY_OFF = "Discovery is off, but you can join by address."
SAVED = "Your game is saved. Choose Resume a game to return to it."
CHECKING_THE_RECORD = "Checking the record..."
LEAVING = "Leaving the table..."

SOLO = Words("Play against bots", "the quickest way to learn")
HOST = Words("Host a table", "for friends in the room, or far away")
ADDRESS = Words(
    "Join by invitation or address",
    "Paste the invitation that you were sent, or type the address that is on the host's screen, "
    "such as 192.168.1.20.",
)
NAME = Words("Change your name", "What should the others call you?")
STANDINGS = Words("Standings", "of the games that are saved here")
BROWSE = Words("Let me choose")
CODE = Words(
    "The table's code", "This table is locked. Type the code for computers, from the host's screen."
)
WHICH_SEAT = Words("Resume a game", "Several players saved this game here. Which one are you?")

FORM_TITLES = {"solo": SOLO.label, "host": HOST.label, "change": "Change the table"}
FORM_BUTTONS = {"solo": Words("Start"), "host": Words("Open the table"), "change": Words("Apply")}


def about_size(setup: Setup) -> str:
    if not setup.grows:
        return "For 5, 7 or 11 people, add a seat and a bot."
    grows = "The table grows as people sit down, up to twelve."
    return (
        f"{grows} What it takes to win goes with its size, unless you choose."
        if "target" in setup.leeway
        else grows
    )


def _seating(seating: tuple[int, int] | str) -> str:
    if isinstance(seating, str):
        return "as many as come"
    players, teams = seating
    return f"{players}, in {teams} teams" if players > teams else str(players)


FIELDS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "players": ("Players", _seating),
    "rules": ("Rules", str),
    "target": ("To win", lambda target: counted(target, "sequence")),
    "people": ("At this keyboard", lambda n: "only you" if n == 1 else f"{n} people take turns"),
    "bots": ("Bots", lambda bots: str(bots or "none")),
    "level": ("Bots' level", str),
    "locked": (
        "Who may join",
        lambda on: "those with the code" if on else "anyone on this network",
    ),
    "best_of": ("Match", match.length),
    "clock": ("Time for a turn", lambda seconds: f"{seconds} seconds" if seconds else "no limit"),
    "hints": ("Hints", lambda on: "allowed, and announced" if on else "off"),
    "stand_ins": ("If someone leaves", lambda on: "a bot stands in" if on else "the seat is empty"),
}
"""Each field of the form: its label, and how to say one of its values."""


def resume(unfinished: int, table: bool) -> Words:
    """`table` says that there is one to go back to, between games."""
    if table:
        games = counted(unfinished, "unfinished game")
        return Words(
            "Resume a game", f"your last table, or {games}" if unfinished else "your last table"
        )
    detail = counted(unfinished, "unfinished game") if unfinished else "no game is unfinished"
    return Words("Resume a game", detail)


def interrupted(description: str) -> Words:
    return Words("Your last table is saved", f"{description}. Return to it?")


def return_or_not(in_a_game: bool, hosting: bool) -> tuple[str, str]:
    back = "Return to the game" if in_a_game else "Return to the table"
    return back, "Open a new table" if hosting else "Look for another table"


def wrong_code(typed: str) -> str:
    if is_for_phones(typed):
        return "Six digits are the code for phones. The host's screen has another for computers."
    return "That code is not this table's."


def replay(finished: int) -> Words:
    return Words("Watch a replay", "" if finished else "finish a game first")


def name_of_person(number: int, people: int) -> Words:
    text = f"{people} people share this keyboard. What is the name of person {number}?"
    return Words(f"Person {number}", text)


def entry(what: Listing | SavedGame) -> Words:
    """A line in the list of tables."""
    if isinstance(what, SavedGame):
        return Words("Return to your game", _company(what))
    name, settings = plain_text(what.name), what.settings
    if what.table:
        label, about = f"Watch {name}", [f"{settings.players} are playing"]
    else:
        label, about = f"Join {name}", [f"{what.taken} of {settings.players} seats"]
    about.append(f"{settings.rules} rules")
    return Words(label, ", ".join([*about, "needs a code"] if what.locked else about))


def announcement(what: Listing | SavedGame) -> str:
    """The same, to be read out."""
    if isinstance(what, SavedGame):
        return f"Your game {what.id} is still going: {_company(what)}"
    name, table = plain_text(what.name), describe_table(what.settings)
    if what.table:
        about = [f"Table {name}: a game to watch, of {table}"]
    else:
        about = [f"Table {name}: {what.taken} of {table}"]
    return ", ".join([*about, "needs a code"] if what.locked else about)


def gone(announced: str) -> str:
    return f"No longer open: {announced}"


def _company(game: SavedGame) -> str:
    others = [seat for seat in range(len(game.players)) if seat != game.seat]
    me, them = few_names([game.seat], game.players), few_names(others, game.players)
    return f"as {me}, with {them}, after {counted(game.moves, 'move')}"
