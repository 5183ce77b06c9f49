"""The sentences of the feed."""

from collections.abc import Sequence
from pathlib import Path

from p2p_sequence.presenter.facts import SeatRequest
from p2p_sequence.presenter.serving import Links
from p2p_sequence.presenter.whose import holder_of
from p2p_sequence.presenter.wording.moves import spelled
from p2p_sequence.presenter.wording.phrases import counted, listed, team_name
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.rules.cards import Card, rank
from p2p_sequence.rules.cut import Cut
from p2p_sequence.session.events import HostChanged, TurnedAway, WeResigned
from p2p_sequence.session.views import EveningView
from p2p_sequence.table.events import Player

SHUFFLING = "Everyone is shuffling."
CONNECTED = "You are connected again."
GOES_ON = "The game goes on."
CLAIM_GAVE_WAY = "The others have shown how the game really went on, so the claim is withdrawn."
OLD_COPY = (
    "This computer has resumed from an old copy of the game. What it played since still stands, "
    "and is being fetched from the others."
)
CLOCK_MOVED_FOR_ME = "Your time ran out, so a move was made for you."
READINESS_LAPSED = "The table is not as it was when you were ready. Say so again if you still are."
LET_IN = "The host has let you into the chat."
MISSED_THE_END = "The table has moved on, and the end of that game could not be fetched."
NOTICES = {
    "removed": "The owner of the computer has removed you from your seat.",
    "seat moved": "Your seat has been moved to another phone.",
    "declined": "The owner of the computer has said no.",
}
NO_PAGES_YET = (
    "This address is for `p2p-sequence join`. To play in a browser, ask for + to be pressed on "
    "that computer, and open the address that it then shows."
)
NO_REPLAY = "This game cannot be watched again. The computer's own screen says why."
WARNED = "The others are voting to go on without you. Move now, and that ends the matter."

_TURNED_AWAY = {
    "full": "{name} was turned away, as the table is full.",
    "started": "{name} was turned away, as the game has started.",
    "removed": "{name} tried to come back after being removed.",
    "code": "{name} was turned away for giving a wrong code.",
    "crowded": "{name} was turned away, as the table has all the watchers that it can take.",
    "key": "{name} was turned away, as their key is already at the table.",
    "name": "{name} was turned away for a name that shows nothing.",
    "version": "{name} has a p2p-sequence that is too old for this table, and must upgrade.",
}


# The lobby.


def arrived(name: str, in_place_of: str | None) -> str:
    if in_place_of:
        return f"{name} has sat down in place of the bot {in_place_of}."
    return f"{name} has sat down."


def departed(name: str, removed: bool) -> str:
    return f"{name} was removed from the table." if removed else f"{name} has left the table."


def renamed(before: str, name: str) -> str:
    return f"{before} is now called {name}."


def away(name: str, is_away: bool) -> str:
    return f"{name} is away. Their seat is kept." if is_away else f"{name} is back."


def readied(name: str, ready: bool, after_a_game: bool) -> str:
    if not ready:
        return f"{name} is not ready yet."
    return f"{name} wants a rematch." if after_a_game else f"{name} is ready."


def table_changed(description: str, terms: Sequence[str]) -> str:
    return " ".join([f"The host has changed the table to {description}.", *terms])


def table_fitted(description: str) -> str:
    return f"The table is now for {description}."


def wants_another_team(name: str) -> str:
    return f"{name} would like to swap with somebody on another team."


def teams_changed(moves: Sequence[tuple[str, int]]) -> str:
    if len(moves) > 2:
        return "The teams have changed."
    return " ".join(f"{name} is now on {team_name(team)}." for name, team in moves)


def awaits_a_seat(name: str) -> str:
    return f"{name} is waiting for a seat."


def we_resigned(event: WeResigned, owner: bool, alone: bool) -> str:
    """`alone` if nobody else plays at this computer."""
    if event.ended_it and not alone:
        return "You have ended the game." if owner else f"{event.name} has ended the game."
    if owner:
        return "You have resigned, which counts as a loss. You are still at the table."
    return f"{event.name} has resigned for all who play at this laptop. You are still at the table."


def key_changed(name: str) -> str:
    return (
        f"{name} has a different key from the {name} that you played before. "
        "That may be a new computer, or someone else: compare the table's words aloud."
    )


def turned_away(event: TurnedAway) -> str:
    # A wrong code fails before any name is sent, so whoever has a name has not tried one yet.
    if event.reason == "code" and event.name:
        return f"{event.name} would like to join, and needs the table's code."
    return _TURNED_AWAY[event.reason].format(name=event.name or "Someone")


def onlooker(name: str, watching: bool) -> str:
    return f"{name} is watching." if watching else f"{name} has stopped watching."


def host_changed(event: HostChanged, owner: bool) -> str:
    me = event.me and owner
    if event.found:
        text = f"{event.name} has the table now."
        text = "The table is yours again." if me else text
    elif event.resigned:
        text = "You host the next game." if me else f"{event.name} hosts the next game."
    elif me:
        text = "The host has gone, so the table is yours now."
    else:
        text = f"The host has gone, so the table is {event.name}'s now."
    return f"{text} The teams are the same, in other colours." if event.recoloured else text


def reopened(names: Sequence[str]) -> str:
    if not names:
        return "That game has been given up, so the lobby is open again."
    return f"The game could not begin without {listed(names)}, so the lobby is open again."


def unfinished_game(data_dir: Path) -> str:
    line = command("resume", data_dir=data_dir)
    return Verbatim(
        f"Your last table is saved. To return to it, leave this one and run: {line}", line
    )


def said(name: str, text: str, watching: bool) -> str:
    return f"{name}, watching, says: {text}" if watching else f"{name} says: {text}"


# A game.


def the_cut(cut: Cut, dealer: str, suits: bool) -> str:
    if not cut.rounds:
        return f"{dealer} deals."
    card = spelled(dict(cut.rounds[-1])[cut.dealer], suits)
    if len(cut.rounds) > 1:
        return f"{dealer} cut the lowest card ({card}) after a tie, and deals."
    if any(rank(each) == "A" for _, each in cut.rounds[0]):
        return f"{dealer} cut the lowest card ({card}), with aces high, and deals."
    return f"{dealer} cut the lowest card ({card}) and deals."


def dealt(hand: Sequence[Card]) -> str:
    return f"You were dealt {', '.join(hand)}."


def drew(card: Card, suits: bool) -> str:
    return f"You drew {spelled(card, suits)}."


def time_for_the_turn(seconds: int) -> str:
    return f"You have {seconds} seconds."


def hurry(seconds: int) -> str:
    return f"You have {counted(max(seconds, 1), 'second')} left before a move is made for you."


def held_up(names: str) -> str:
    return f"The game is held up by {names}."


def warned(name: str) -> str:
    return f"{name} has been warned to move."


def resigned(name: str) -> str:
    return f"{name} has resigned."


def goes_on_without(names: str) -> str:
    return f"The table goes on without {names}."


def voted_against_me(names: str) -> str:
    return (
        f"{names} voted to go on without this computer, but that was no majority. "
        "This game goes on without them instead, and its result will only be a claim."
    )


def stood_in(name: str, computer: str) -> str:
    return f"{name} is out of this game. A bot on {computer}'s computer stands in, with a new hand."


def hint_taken(name: str) -> str:
    return f"{name} took a hint."


def nudged(by: str, name: str | None) -> str:
    """None for the reader."""
    if name is None:
        return f"{by} nudges you: it is time to move."
    return f"{by} nudges {name}: it is time to move."


def clock_moved(name: str) -> str:
    return f"{name}'s time ran out, so a move was made for them."


def player_changed(before: Player, after: Player) -> str:
    if after.kind == "bot" and before.name == after.name:
        return f"A bot is playing for {before.name}."
    if after.kind == "bot":
        return f"The bot {after.name} has taken over from {before.name}."
    if before.name == after.name:
        return f"{after.name} is playing again."
    if before.kind == "bot":
        return f"{after.name} has taken over from the bot {before.name}."
    return f"{after.name} has taken over from {before.name}."


def stopped(name: str) -> str:
    return f"{name} has stopped for now, and the game is saved."


def caught(name: str) -> str:
    return f"{name}, who had left, signed two versions of one step. The game goes on."


def undone(moves: int) -> str:
    if moves == 0:
        return "The turn is taken back. The board is empty again."
    return f"The turn is taken back. The board is as it was after move {moves}."


def amended(result: str) -> str:
    return f"The result has been put right. {result}"


# Phones.


def seat_request(request: SeatRequest, view: EveningView) -> str:
    name = request.name
    holder = holder_of(view, request.seat)
    if holder is None and not request.in_lobby and view.table and request.seat is not None:
        return f"{name} asks to take over from the bot {view.table.players[request.seat].name}."
    if holder is None:
        return f"{name}, whose phone you removed, asks to sit down again."
    held_by = holder.name
    if holder.kind != "phone":
        return f"A phone, as {name}, asks for {held_by}'s seat and cards."
    return f"Another phone, as {name}, asks for {held_by}'s seat and cards. Check with {held_by}."


def pages_are_at(link: str) -> str:
    return f"The page for phones and browsers is at {link}"


def how_phones_join(address: str, code: str) -> str:
    return f"Scan the QR code, or open {address} and give the code {code}."


def links_for_phones(links: Links, mine: str) -> list[str]:
    return [
        Verbatim(f"Phones can sit down at {links.join}", links.join),
        f"Or they can open {links.address} and give the code {links.code}",
        Verbatim(f"A shared screen can open {links.board}", links.board),
        Verbatim(f"This link plays your own seat, so keep it to yourself: {mine}", mine),
        what_phones_trust("owner", links.https),
    ]


CERTIFICATE_WARNING = "Each browser will warn once about its certificate."


def what_phones_trust(role: str, https: bool) -> str:
    if role == "phone":
        knows = "The computer that serves this page knows your hand, and could move for you."
    elif role == "shared":
        knows = "The computer that serves this page knows the hands of the phones that sit at it."
    else:
        knows = "This computer knows the hands of the phones that sit at it."
    return f"{knows} {CERTIFICATE_WARNING}" if https and role == "owner" else knows
