"""The words of the menu, the list of tables, the setup form and the questions."""

from typing import Any

from p2p_sequence.language import Phrase, phrase_as, tr, tr_as, tr_n
from p2p_sequence.network.code import is_for_phones
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.wording import match
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.phrases import describe_table, few_names, plain_text, rules_name
from p2p_sequence.presenter.wording.typed_words import word_for
from p2p_sequence.session.options import Setup
from p2p_sequence.storage.store import SavedGame

TITLE = Phrase("Five in a line wins")
JOIN_TITLE = Phrase("Join a table")
WATCH_TITLE = Phrase("Watch a game")
LOOKING_FOR_A_TABLE = Phrase("Looking for a table.")
LOOKING = Phrase(
    "Looking. A table shows up here as soon as somebody hosts one. If a friend's does "
    "not, join by the address on their screen."
)
DISCOVERY_OFF = Phrase("Discovery is off, but you can join by address.")
SAVED = Phrase("Your game is saved. Choose Resume a game to return to it.")
CHECKING_THE_RECORD = Phrase("Checking the record...")
LEAVING = Phrase("Leaving the table...")

SOLO = Words(Phrase("Play against bots"), Phrase("the quickest way to learn"))
HOST = Words(Phrase("Host a table"), Phrase("for friends in the room, or far away"))
ADDRESS = Words(
    Phrase("Join by invitation or address"),
    Phrase(
        "Paste the invitation that you were sent, or type the address that is on the "
        "host's screen, such as 192.168.1.20."
    ),
)
NAME = Words(Phrase("Change your name"), Phrase("What should the others call you?"))
STANDINGS = Words(Phrase("Standings"), Phrase("of the games that are saved here"))
BROWSE = Words(Phrase("Let me choose"))
CODE = Words(
    Phrase("The table's code"),
    Phrase("This table is locked. Type the code for computers, from the host's screen."),
)
WHICH_SEAT = Words(
    Phrase("Resume a game"), Phrase("Several players saved this game here. Which one are you?")
)

FORM_TITLES = {"solo": SOLO.label, "host": HOST.label, "change": Phrase("Change the table")}
FORM_BUTTONS = {
    "solo": Words(Phrase("Start")),
    "host": Words(Phrase("Open the table")),
    "change": Words(Phrase("Apply")),
}


def about_size(setup: Setup) -> str:
    if not setup.grows:
        return tr("For 5, 7 or 11 people, add a seat and a bot.")
    grows = tr("The table grows as people sit down, up to twelve.")
    return (
        " ".join((grows, tr("What it takes to win goes with its size, unless you choose.")))
        if "target" in setup.leeway
        else grows
    )


def field_value(field: str, value: Any) -> str:
    """One of the values of a field of the form."""
    match field, value:
        case "players", (players, teams):
            return (
                tr("{players}, in {teams} teams", players=players, teams=teams)
                if players > teams
                else str(players)
            )
        case "players", _:
            return tr("as many as come")
        case "rules" | "level", _:
            return word_for(value)
        case "target", _:
            return tr_n("{count} sequence", "{count} sequences", value)
        case "people", _:
            return (
                tr_as("at the keyboard", "only you")
                if value == 1
                else tr("{people} people take turns", people=value)
            )
        case "locked", _:
            return tr("those with the code") if value else tr("anyone on this network")
        case "best_of", _:
            return match.length(value)
        case "clock", _:
            return tr("{seconds} seconds", seconds=value) if value else tr("no limit")
        case "hints", _:
            return tr("allowed, and announced") if value else tr_as("hints", "off")
        case "stand_ins", _:
            return tr("a bot stands in") if value else tr("the seat is empty")
    return str(value or tr_as("bots", "none"))


FIELDS = {
    "players": Phrase("Players"),
    "rules": Phrase("Rules"),
    "target": Phrase("To win"),
    "people": Phrase("At this keyboard"),
    "bots": Phrase("Bots"),
    "level": Phrase("Bots' level"),
    "locked": Phrase("Who may join"),
    "best_of": phrase_as("several games", "Match"),
    "clock": Phrase("Time for a turn"),
    "hints": Phrase("Hints"),
    "stand_ins": Phrase("If someone leaves"),
}


def resume(unfinished: int, table: bool) -> Words:
    """`table` says that there is one to go back to, between games."""
    if not unfinished:
        detail = tr("your last table") if table else tr("no game is unfinished")
    elif table:
        detail = tr_n(
            "your last table, or {count} unfinished game",
            "your last table, or {count} unfinished games",
            unfinished,
        )
    else:
        detail = tr_n("{count} unfinished game", "{count} unfinished games", unfinished)
    return Words(tr("Resume a game"), detail)


def interrupted(description: str) -> Words:
    return Words(tr("Your last table is saved"), " ".join((f"{description}.", tr("Return to it?"))))


def return_or_not(in_a_game: bool, hosting: bool) -> tuple[str, str]:
    back = tr("Return to the game") if in_a_game else tr("Return to the table")
    return back, tr("Open a new table") if hosting else tr("Look for another table")


def wrong_code(typed: str) -> str:
    if is_for_phones(typed):
        return tr(
            "Six digits are the code for phones. The host's screen has another for computers."
        )
    return tr("That code is not this table's.")


def replay(finished: int) -> Words:
    return Words(tr("Watch a replay"), "" if finished else tr("finish a game first"))


def name_of_person(number: int, people: int) -> Words:
    text = tr(
        "{people} people share this keyboard. What is the name of person {number}?",
        people=people,
        number=number,
    )
    return Words(tr("Person {number}", number=number), text)


def entry(what: Listing | SavedGame) -> Words:
    """A line in the list of tables."""
    if isinstance(what, SavedGame):
        return Words(tr("Return to your game"), _company(what))
    name, settings = plain_text(what.name), what.settings
    if what.table:
        label, about = (
            tr("Watch {name}", name=name),
            [tr("{players} are playing", players=settings.players)],
        )
    else:
        label, about = (
            tr("Join {name}", name=name),
            [tr("{taken} of {players} seats", taken=what.taken, players=settings.players)],
        )
    about.append(rules_name(settings.rules))
    return Words(label, ", ".join([*about, tr("needs a code")] if what.locked else about))


def announcement(what: Listing | SavedGame) -> str:
    """The same, to be read out."""
    if isinstance(what, SavedGame):
        return tr("Your game {id} is still going: {details}", id=what.id, details=_company(what))
    name, table = plain_text(what.name), describe_table(what.settings)
    if what.table:
        about = [tr("Table {name}: a game to watch, of {table}", name=name, table=table)]
    else:
        about = [tr("Table {name}: {taken} of {table}", name=name, taken=what.taken, table=table)]
    return ", ".join([*about, tr("needs a code")] if what.locked else about)


def gone(announced: str) -> str:
    return tr("No longer open: {announced}", announced=announced)


def _company(game: SavedGame) -> str:
    others = [seat for seat in range(len(game.players)) if seat != game.seat]
    me, them = few_names([game.seat], game.players), few_names(others, game.players)
    return tr_n(
        "as {name}, with {names}, after {count} move",
        "as {name}, with {names}, after {count} moves",
        game.moves,
        name=me,
        names=them,
    )
