"""Why an action is not among those that a viewer may do."""

from p2p_sequence.session.views import EveningView, LobbyView
from p2p_sequence.table.events import Snapshot

NOT_NOW = "That cannot be done now."
OUT_OF_DATE = "Things have moved on since then, so nothing was done."
WHICH_ONE = "There are several of those. Say which one."
TOO_LONG = "That is far too long."
NOT_A_CHOICE = "That is not one of the choices."
NOT_A_NUMBER = "That takes a whole number."
NO_ADDRESS = "Type an address first."
NOT_AT_A_TABLE = "You are not at a table yet."
NOT_STARTED = "The game has not started yet."
OWNER_ONLY = "Only the owner of the computer can do that."
NO_SEAT = "You have no seat in this game."
NOT_LET_IN = "A watcher can chat once the host has let them in."
NO_HINTS = "There are no hints at this table."
COVERED = "Uncover your hand first."
TOO_MANY_REQUESTS = "Too many people are asking for a seat. Try again in a moment."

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
    "bots": "There is no empty seat for a bot.",
    "swap": "There is nothing to swap.",
    "remove": "There is nobody to remove.",
    "team": "No other team has room, or anybody to swap with.",
    "keep_team": "You have not asked for another team.",
    "shuffle_teams": "There are no partners to shuffle.",
    "sit": "There is no seat for you to take.",
    "add_player": "There is no free seat.",
    "say": "Sit down to chat.",
    "ready": "You are not holding up the game.",
    "unready": "You have not said that you are ready.",
}
_IN_GAME = {
    "vote": "Nobody is missing, so there is nothing to vote on.",
    "unvote": "You are not voting to go on without anyone.",
    "rematch": "A rematch can start once this game is over.",
    "replay": "The game can be watched again once it is over.",
    "undo": "Only a turn of your own in a solo game can be taken back.",
    "nudge": "There is nobody to nudge just now.",
    "take_back": "No bot is playing for you.",
    "uncover": "No hand is covered.",
    "resign": NO_SEAT,
}


def in_lobby(name: str, lobby: LobbyView, between_games: bool) -> str:
    if name in _OF_A_GAME:
        return "The next game has not started yet." if between_games else NOT_STARTED
    if not lobby.connected:
        return "The host cannot be reached. Trying to reconnect."
    if name in _FOR_THE_HOST and not lobby.hosting:
        return "Only the host can do that."
    if name == "say" and not lobby.may_chat:
        return NOT_LET_IN
    if name == "begin":
        return "You have begun already." if lobby.full else "There are still empty seats."
    if name == "team" and any(seat and seat.player and seat.would_swap for seat in lobby.seats):
        return "You have asked already. Somebody on another team must ask too."
    if name == "team" and lobby.hosting:
        return "Seat 1 stays with the host, and there is nobody to swap with."
    if name == "rematch" and not between_games:
        return _IN_GAME[name]
    return _IN_LOBBY.get(name, NOT_NOW)


def in_game(name: str, table: Snapshot) -> str:
    if name in _OF_THE_LOBBY:
        return "Seats can be changed only in the lobby."
    if name == "vote" and table.droppable:
        return "You have voted already."
    return _IN_GAME.get(name, NOT_NOW)


def after_game(name: str) -> str:
    if name in _OF_THE_LOBBY:
        return "Seats can be changed only in the lobby."
    if name == "rematch":
        return "There is no rematch for you to ask for just now."
    return "The game is over." if name in _OF_A_GAME else NOT_NOW


def not_your_turn(waiting: str) -> str:
    return f"It is not your turn. {waiting}"


def no_invitation(view: EveningView) -> str:
    if view.solo:
        return "This table is only for this computer. Host one to invite a friend."
    if view.internet.online and view.internet.invitation:
        return "This computer is online already."
    return "The host can invite friends far away, from the lobby."
