"""Who sits where, on which computer, and on what terms."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.presenter.wording.phrases import counted, describe_table, listed, team_name
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Customs
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Player, PlayerKind, Snapshot

IF_WORDS_DIFFER = "If two screens differ, leave and join again."
WORDS_TO_COME = "Words to compare aloud will appear with the cut for dealer."
A_COMPUTER_KNOWS = "A computer knows the hands of all the seats that it holds."

_STATES = {
    "ready": "{}, ready",
    "unready": "{}, not ready",
    "away": "{}, away",
    "paused": "{}, stopped for now",
    "left": "{}, who has left",
    "swap?": "{}, who would like another team",
}


class Sitter(NamedTuple):
    """Whoever is in a seat, in the lobby, a game or a replay."""

    name: str
    kind: PlayerKind
    computer: str
    mine: bool = False
    """The viewer plays it."""
    here: bool = False
    """The viewer owns its computer."""
    host: bool = False


def sitters_in_lobby(lobby: LobbyView, mine: Sequence[int], owner: bool) -> list[Sitter | None]:
    return [
        Sitter(
            seat.name,
            seat.kind,
            lobby.computers[seat.computer].name,
            mine=number in mine,
            here=owner and seat.computer == lobby.me,
            host=seat.computer == 0,
        )
        if seat
        else None
        for number, seat in enumerate(lobby.seats)
    ]


def sitters_in_game(
    table: Snapshot, players: Sequence[Player], mine: Sequence[int], owner: bool
) -> list[Sitter]:
    return [
        Sitter(
            player.name,
            player.kind,
            table.computers[player.computer],
            mine=number in mine,
            here=owner and player.computer == table.computer,
        )
        for number, player in enumerate(players)
    ]


def tag(sitter: Sitter, shared_keyboard: bool) -> str:
    if sitter.mine and sitter.kind == "bot":
        return "bot for you"
    if sitter.mine:
        return "here" if shared_keyboard else "you"
    if sitter.kind == "bot":
        return "your bot" if sitter.here else f"{sitter.computer}'s bot"
    if sitter.kind == "phone":
        return "phone, via you" if sitter.here else f"phone, via {sitter.computer}"
    if sitter.name != sitter.computer:
        return f"with {sitter.computer}"
    return "host" if sitter.host else ""


def describe_seat(number: int, settings: Settings, sitter: Sitter | None, state: str = "") -> str:
    """Seats are counted from 1 for people."""
    line = f"Seat {number + 1}, {team_name(settings.team(number))}: {_who(sitter)}"
    return _STATES[state].format(line) if state else line


def describe_seats(settings: Settings, sitters: Sequence[Sitter | None]) -> list[str]:
    return [describe_seat(number, settings, sitter) for number, sitter in enumerate(sitters)]


def _who(sitter: Sitter | None) -> str:
    if sitter is None:
        return "empty"
    name = f"{sitter.name} (you)" if sitter.mine else sitter.name
    if sitter.kind == "bot":
        return f"{name}, a bot run by {sitter.computer}"
    if sitter.kind == "phone":
        return f"{name}, by phone on {sitter.computer}'s computer"
    if sitter.name != sitter.computer:
        return f"{name}, on {sitter.computer}'s computer"
    return name


def a_table_of(settings: Settings) -> str:
    return f"A table of {describe_table(settings)}."


def goal(settings: Settings) -> str:
    return f"First to {counted(settings.target, 'sequence')}"


def how_rules_differ(settings: Settings) -> str:
    """From the boxed game's. Empty where they are the box's own."""
    boxed = Settings.choose(settings.players, settings.teams, "official").target
    if settings.rules == "official" and settings.target == boxed:
        return ""
    to_win = f"{counted(settings.target, 'sequence')} to win, not {boxed}"
    if settings.rules == "official":
        return f"Unlike the boxed game: {to_win}."
    if settings.target == boxed:
        return "Unlike the boxed game: draw first, and play to the right."
    return f"Unlike the boxed game: draw first, play to the right, {to_win}."


def terms(customs: Customs, settings: Settings | None = None) -> list[str]:
    """Stand-ins are mentioned only with `settings`, since with two seats a leaver forfeits."""
    lines = []
    if customs.clock:
        lines.append(f"Each turn has {customs.clock} seconds.")
    if not customs.hints:
        lines.append("There are no hints at this table.")
    if customs.stand_ins and settings and settings.players > 2:
        lines.append("If someone leaves, a bot stands in.")
    return lines


def watching(names: Sequence[str]) -> str:
    return f"Watching: {listed(names)}."


def queue(names: Sequence[str]) -> str:
    return f"Waiting for a seat: {listed(names)}." if names else ""


def how_it_is_shuffled(computers: int) -> str:
    if computers == 1:
        return "One computer holds every seat, so it shuffles and deals by itself."
    return "Every computer shuffles in turn, so none can stack the deck or see another's cards."


def ways_to_join(lobby: LobbyView, pages: str) -> list[tuple[str, tuple[str, ...]]]:
    """Headings, each with what to type. The address of the `pages` does for computers too."""
    addresses = (pages,) if pages and lobby.addresses else lobby.addresses[:2]
    ways = [
        ("On a computer, friends run", (command("join"),) if addresses else ()),
        ("If it finds nothing, they add", addresses),
        ("The code for computers is", (lobby.code,) if lobby.code else ()),
        ("To choose your name, start with", ("--name NAME",) if lobby.unnamed else ()),
    ]
    return [(heading, lines) for heading, lines in ways if lines]


def how_to_join(lobby: LobbyView) -> list[str]:
    """The same, to be read out."""
    lines: list[str] = []
    if lobby.addresses and not lobby.full:
        lines.append("Others can run `p2p-sequence join`. If that finds nothing, they can run:")
        commands = (f"p2p-sequence join {address}" for address in lobby.addresses)
        lines += [Verbatim(f"  {line}", line) for line in commands]
    if lobby.code:
        lines.append(f"The table's code, for computers, is {lobby.code}")
    if lobby.unnamed:
        lines.append(Verbatim("To choose your name, start with --name NAME.", "--name NAME"))
    return lines
