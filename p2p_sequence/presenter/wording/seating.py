"""Who sits where, on which computer, and on what terms."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.language import Phrase, phrase_as, tr, tr_as, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.wording.phrases import describe_table, team_name
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Customs
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Player, PlayerKind, Snapshot

IF_WORDS_DIFFER = Phrase("If two screens differ, leave and join again.")
WORDS_TO_COME = Phrase("Words to compare aloud will appear with the cut for dealer.")
A_COMPUTER_KNOWS = Phrase("A computer knows the hands of all the seats that it holds.")

_NAME_FLAG = Phrase("--name NAME")
_STATES = {
    "ready": phrase_as("beside a name", "ready"),
    "unready": phrase_as("beside a name", "not ready"),
    "away": phrase_as("beside a name", "away"),
    "paused": phrase_as("beside a name", "paused"),
    "left": phrase_as("beside a name", "left"),
    "swap?": phrase_as("beside a name", "swap?"),
}
_STATES_IN_FULL = {
    "paused": phrase_as("beside a name", "stopped for now"),
    "left": phrase_as("beside a name", "who has left"),
    "swap?": phrase_as("beside a name", "who would like another team"),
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
        return tr("bot for you")
    if sitter.mine:
        return tr_as("beside a name", "here") if shared_keyboard else tr_as("beside a name", "you")
    if sitter.kind == "bot":
        return tr("your bot") if sitter.here else tr("{computer}'s bot", computer=sitter.computer)
    if sitter.kind == "phone":
        return (
            tr("phone, via you")
            if sitter.here
            else tr("phone, via {computer}", computer=sitter.computer)
        )
    if sitter.name != sitter.computer:
        return tr("with {computer}", computer=sitter.computer)
    return tr_as("beside a name", "host") if sitter.host else ""


def describe_seat(number: int, settings: Settings, sitter: Sitter | None, state: str = "") -> str:
    """Seats are counted from 1 for people."""
    line = tr(
        "Seat {number}, {team}: {who}",
        number=number + 1,
        team=team_name(settings.team(number)),
        who=_who(sitter),
    )
    return f"{line}, {(_STATES | _STATES_IN_FULL)[state]}" if state else line


def state_word(state: str) -> str:
    return _STATES[state]() if state else ""


def describe_seats(settings: Settings, sitters: Sequence[Sitter | None]) -> list[str]:
    return [describe_seat(number, settings, sitter) for number, sitter in enumerate(sitters)]


def _who(sitter: Sitter | None) -> str:
    if sitter is None:
        return tr_as("seat", "empty")
    name = tr("{name} (you)", name=sitter.name) if sitter.mine else sitter.name
    if sitter.kind == "bot":
        return tr("{name}, a bot run by {computer}", name=name, computer=sitter.computer)
    if sitter.kind == "phone":
        return tr("{name}, by phone on {computer}'s computer", name=name, computer=sitter.computer)
    if sitter.name != sitter.computer:
        return tr("{name}, on {computer}'s computer", name=name, computer=sitter.computer)
    return name


def a_table_of(settings: Settings) -> str:
    return tr("A table of {table}.", table=describe_table(settings))


def goal(settings: Settings) -> str:
    return tr_n("First to {count} sequence", "First to {count} sequences", settings.target)


def how_rules_differ(settings: Settings) -> str:
    """From the boxed game's. Empty where they are the box's own."""
    boxed = Settings.choose(settings.players, settings.teams, "official").target
    if settings.rules == "official" and settings.target == boxed:
        return ""
    if settings.rules == "official":
        return tr_n(
            "Unlike the boxed game: {count} sequence to win, not {boxed}.",
            "Unlike the boxed game: {count} sequences to win, not {boxed}.",
            settings.target,
            boxed=boxed,
        )
    if settings.target == boxed:
        return tr("Unlike the boxed game: draw first, and play to the right.")
    return tr_n(
        "Unlike the boxed game: draw first, play to the right, {count} sequence to win, not "
        "{boxed}.",
        "Unlike the boxed game: draw first, play to the right, {count} sequences to win, not "
        "{boxed}.",
        settings.target,
        boxed=boxed,
    )


def terms(customs: Customs, settings: Settings | None = None) -> list[str]:
    """Stand-ins are mentioned only with `settings`, since with two seats a leaver forfeits."""
    lines = []
    if customs.clock:
        lines.append(tr("Each turn has {seconds} seconds.", seconds=customs.clock))
    if not customs.hints:
        lines.append(tr("There are no hints at this table."))
    if customs.stand_ins and settings and settings.players > 2:
        lines.append(tr("If someone leaves, a bot stands in."))
    return lines


def watching(names: Sequence[str]) -> str:
    return tr("Watching: {names}", names=listed(names))


def queue(names: Sequence[str]) -> str:
    return tr("Waiting for a seat: {names}.", names=listed(names)) if names else ""


def how_it_is_shuffled(computers: int) -> str:
    if computers == 1:
        return tr("One computer holds every seat, so it shuffles and deals by itself.")
    return tr("Every computer shuffles in turn, so none can stack the deck or see another's cards.")


def ways_to_join(lobby: LobbyView, pages: str) -> list[tuple[str, tuple[str, ...]]]:
    """Headings, each with what to type. The address of the `pages` does for computers too."""
    addresses = (pages,) if pages and lobby.addresses else lobby.addresses[:2]
    ways = [
        (tr("On a computer, friends run"), (command("join"),) if addresses else ()),
        (tr("If it finds nothing, they add"), addresses),
        (tr("The code for computers is"), (lobby.code,) if lobby.code else ()),
        (tr("To choose your name, start with"), (_NAME_FLAG(),) if lobby.unnamed else ()),
    ]
    return [(heading, lines) for heading, lines in ways if lines]


def how_to_join(lobby: LobbyView) -> list[str]:
    """The same, to be read out."""
    lines: list[str] = []
    if lobby.addresses and not lobby.full:
        lines.append(tr("Others can run `p2p-sequence join`. If that finds nothing, they can run:"))
        commands = (f"{command('join')} {address}" for address in lobby.addresses)
        lines += [Verbatim(f"  {line}", line) for line in commands]
    if lobby.code:
        lines.append(tr("The table's code, for computers, is {code}", code=lobby.code))
    if lobby.unnamed:
        lines.append(
            Verbatim(tr("To choose your name, start with {flag}.", flag=_NAME_FLAG()), _NAME_FLAG())
        )
    return lines
