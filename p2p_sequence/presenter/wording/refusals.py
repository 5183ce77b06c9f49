"""Why an action is not among those that a viewer may do."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.session.views import EveningView, LobbyView
from p2p_sequence.table.events import Snapshot

NOT_NOW = Phrase("That cannot be done now.")
OUT_OF_DATE = Phrase("Things have moved on since then, so nothing was done.")
WHICH_ONE = Phrase("There are several of those. Say which one.")
TOO_LONG = Phrase("That is far too long.")
NOT_A_CHOICE = Phrase("That is not one of the choices.")
NOT_A_NUMBER = Phrase("That takes a whole number.")
NO_ADDRESS = Phrase("Type an address first.")
NOT_AT_A_TABLE = Phrase("You are not at a table yet.")
NOT_STARTED = Phrase("The game has not started yet.")
OWNER_ONLY = Phrase("Only the owner of the computer can do that.")
NO_SEAT = Phrase("You have no seat in this game.")
NOT_LET_IN = Phrase("A watcher can chat once the host has let them in.")
NO_HINTS = Phrase("There are no hints at this table.")
COVERED = Phrase("Uncover your hand first.")
TOO_MANY_REQUESTS = Phrase("Too many people are asking for a seat. Try again in a moment.")

FOR_THE_OWNER = frozenset(
    {
        "bots",
        "swap",
        "shuffle_teams",
        "remove",
        "begin",
        "change_table",
        "let_in",
        "send_away",
        "unseat",
        "add_player",
    }
    | {"vote", "unvote", "resign", "leave", "approve", "decline", "phones", "internet"}
)
NEED_A_SEAT = frozenset({"move", "hint", "say", "nudge", "play_for_me", "take_back", "uncover"})

_FOR_THE_HOST = frozenset({"bots", "swap", "shuffle_teams", "remove", "begin", "change_table"})
_OF_THE_LOBBY = _FOR_THE_HOST | {"team", "keep_team", "sit", "stand", "rename", "add_player"}
_OF_A_GAME = NEED_A_SEAT - {"say"} | {"vote", "unvote", "resign", "undo", "give_up_seat"}

_IN_LOBBY = {
    "bots": Phrase("There is no free seat."),
    "swap": Phrase("There is nothing to swap."),
    "remove": Phrase("There is nobody to remove."),
    "team": Phrase("No other team has room, or anybody to swap with."),
    "keep_team": Phrase("You have not asked for another team."),
    "shuffle_teams": Phrase("There are no partners to shuffle."),
    "sit": Phrase("There is no free seat."),
    "add_player": Phrase("There is no free seat."),
    "say": Phrase("Sit down to chat."),
    "ready": Phrase("You are not holding up the game."),
    "unready": Phrase("You have not said that you are ready."),
}
_IN_GAME = {
    "vote": Phrase("Nobody is missing, so there is nothing to vote on."),
    "unvote": Phrase("You are not voting to go on without anyone."),
    "rematch": Phrase("A rematch can start once this game is over."),
    "replay": Phrase("The game can be watched again once it is over."),
    "undo": Phrase("Only a turn of your own in a solo game can be taken back."),
    "nudge": Phrase("There is nobody to nudge just now."),
    "take_back": Phrase("No bot is playing for you."),
    "uncover": Phrase("No hand is covered."),
    "resign": NO_SEAT,
}


def in_lobby(name: str, lobby: LobbyView, between_games: bool) -> str:
    if name in _OF_A_GAME:
        return tr("The next game has not started yet.") if between_games else NOT_STARTED()
    if not lobby.connected:
        return " ".join((tr("The host cannot be reached."), tr("Trying to reconnect.")))
    if name in _FOR_THE_HOST and not lobby.hosting:
        return tr("Only the host can do that.")
    if name == "say" and not lobby.may_chat:
        return NOT_LET_IN()
    if name == "begin":
        return tr("You have begun already.") if lobby.full else tr("There are still empty seats.")
    if name == "team" and any(seat and seat.player and seat.would_swap for seat in lobby.seats):
        return tr("You have asked already. Somebody on another team must ask too.")
    if name == "team" and lobby.hosting:
        return tr("Seat 1 stays with the host, and there is nobody to swap with.")
    if name == "rematch" and not between_games:
        return _IN_GAME[name]()
    return _IN_LOBBY.get(name, NOT_NOW)()


def in_game(name: str, table: Snapshot) -> str:
    if name in _OF_THE_LOBBY:
        return tr("Seats can be changed only in the lobby.")
    if name == "vote" and table.droppable:
        return tr("You have voted already.")
    return _IN_GAME.get(name, NOT_NOW)()


def after_game(name: str) -> str:
    if name in _OF_THE_LOBBY:
        return tr("Seats can be changed only in the lobby.")
    if name == "rematch":
        return tr("There is no rematch for you to ask for just now.")
    return tr("The game is over.") if name in _OF_A_GAME else NOT_NOW()


def not_your_turn(waiting: str) -> str:
    return " ".join((tr("It is not your turn."), waiting))


def no_invitation(view: EveningView) -> str:
    if view.solo:
        return tr("This table is only for this computer. Host one to invite a friend.")
    if view.internet.online and view.internet.invitation:
        return tr("This computer is online already.")
    return tr("The host can invite friends far away, from the lobby.")
