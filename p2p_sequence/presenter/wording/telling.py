"""The sentences of the feed."""

from collections.abc import Sequence
from pathlib import Path

from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.facts import SeatRequest
from p2p_sequence.presenter.serving import Links
from p2p_sequence.presenter.whose import holder_of
from p2p_sequence.presenter.wording.moves import spelled
from p2p_sequence.presenter.wording.phrases import team_name
from p2p_sequence.presenter.wording.status import want_a_rematch
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.rules.cards import Card, rank
from p2p_sequence.rules.cut import Cut
from p2p_sequence.session.events import HostChanged, TurnedAway, WeResigned
from p2p_sequence.session.views import EveningView
from p2p_sequence.table.events import Player

SHUFFLING = Phrase("Shuffling.")
CONNECTED = Phrase("You are connected again.")
GOES_ON = Phrase("The game goes on.")
CLAIM_GAVE_WAY = Phrase(
    "The others have shown how the game really went on, so the claim is withdrawn."
)
OLD_COPY = Phrase(
    "This computer has resumed from an old copy of the game. What it played since "
    "still stands, and is being fetched from the others."
)
CLOCK_MOVED_FOR_ME = Phrase("Your time ran out, so a move was made for you.")
READINESS_LAPSED = Phrase(
    "The table is not as it was when you were ready. Say so again if you still are."
)
LET_IN = Phrase("The host has let you into the chat.")
MISSED_THE_END = Phrase("The table has moved on, and the end of that game could not be fetched.")
NOTICES = {
    "removed": Phrase("The owner of the computer has removed you from your seat."),
    "seat moved": Phrase("Your seat has been moved to another phone."),
    "declined": Phrase("The owner of the computer has said no."),
}
NO_PAGES_YET = Phrase(
    "This address is for `p2p-sequence join`. To play in a browser, ask for + to be "
    "pressed on that computer, and open the address that it then shows."
)
NO_REPLAY = Phrase("This game cannot be watched again. The computer's own screen says why.")

_TURNED_AWAY = {
    "full": Phrase("{name} was turned away, as the table is full."),
    "started": Phrase("{name} was turned away, as the game has started."),
    "removed": Phrase("{name} tried to come back after being removed."),
    "code": Phrase("{name} was turned away for giving a wrong code."),
    "crowded": Phrase(
        "{name} was turned away, as the table has all the watchers that it can take."
    ),
    "key": Phrase("{name} was turned away, as their key is already at the table."),
    "name": Phrase("{name} was turned away for a name that shows nothing."),
    "version": Phrase(
        "{name} has a p2p-sequence that is too old for this table, and must upgrade."
    ),
}


# The lobby.


def arrived(name: str, in_place_of: str | None) -> str:
    if in_place_of:
        return tr("{name} has sat down in place of the bot {bot}.", name=name, bot=in_place_of)
    return tr("{name} has sat down.", name=name)


def departed(name: str, removed: bool) -> str:
    return (
        tr("{name} was removed from the table.", name=name)
        if removed
        else tr("{name} has left the table.", name=name)
    )


def renamed(before: str, name: str) -> str:
    return tr("{before} is now called {name}.", before=before, name=name)


def away(name: str, is_away: bool) -> str:
    return (
        tr("{name} is away. Their seat is kept.", name=name)
        if is_away
        else tr("{name} is back.", name=name)
    )


def readied(name: str, ready: bool, after_a_game: bool) -> str:
    if not ready:
        return tr("{name} is not ready yet.", name=name)
    return (
        want_a_rematch([name], mid_match=False)
        if after_a_game
        else tr("{name} is ready.", name=name)
    )


def table_changed(description: str, terms: Sequence[str]) -> str:
    return " ".join([tr("The host has changed the table to {table}.", table=description), *terms])


def table_fitted(description: str) -> str:
    return tr("The table is now for {table}.", table=description)


def wants_another_team(name: str) -> str:
    return tr("{name} would like to swap with somebody on another team.", name=name)


def teams_changed(moves: Sequence[tuple[str, int]]) -> str:
    if len(moves) > 2:
        return tr("The teams have changed.")
    return " ".join(
        tr("{name} is now on {team}.", name=name, team=team_name(team)) for name, team in moves
    )


def awaits_a_seat(name: str) -> str:
    return tr("{name} is waiting for a seat.", name=name)


def we_resigned(event: WeResigned, owner: bool, alone: bool) -> str:
    """`alone` if nobody else plays at this computer."""
    if event.ended_it and not alone:
        return (
            tr("You have ended the game.")
            if owner
            else tr("{name} has ended the game.", name=event.name)
        )
    if owner:
        return tr("You have resigned, which counts as a loss. You are still at the table.")
    return tr(
        "{name} has resigned for all who play at this laptop. You are still at the table.",
        name=event.name,
    )


def key_changed(name: str) -> str:
    return tr(
        "{name} has a different key from the {name} that you played before. That may be a "
        "new computer, or someone else: compare the table's words aloud.",
        name=name,
    )


def turned_away(event: TurnedAway) -> str:
    # A wrong code fails before any name is sent, so whoever has a name has not tried one yet.
    if event.reason == "code" and event.name:
        return tr("{name} would like to join, and needs the table's code.", name=event.name)
    return _TURNED_AWAY[event.reason](name=event.name or tr("Someone"))


def onlooker(name: str, watching: bool) -> str:
    return (
        tr("{name} is watching.", name=name)
        if watching
        else tr("{name} has stopped watching.", name=name)
    )


def host_changed(event: HostChanged, owner: bool) -> str:
    me = event.me and owner
    if event.found:
        text = tr("{name} has the table now.", name=event.name)
        text = tr("The table is yours again.") if me else text
    elif event.resigned:
        text = (
            tr("You host the next game.")
            if me
            else tr("{name} hosts the next game.", name=event.name)
        )
    elif me:
        text = tr("The host has gone, so the table is yours now.")
    else:
        text = tr("The host has gone, so the table is {name}'s now.", name=event.name)
    return (
        " ".join((text, tr("The teams are the same, in other colours.")))
        if event.recoloured
        else text
    )


def reopened(names: Sequence[str]) -> str:
    if not names:
        return tr("That game has been given up, so the lobby is open again.")
    return tr(
        "The game could not begin without {names}, so the lobby is open again.", names=listed(names)
    )


def unfinished_game(data_dir: Path) -> str:
    line = command("resume", data_dir=data_dir)
    return Verbatim(
        tr(
            "Your last table is saved. To return to it, leave this one and run: {command}",
            command=line,
        ),
        line,
    )


def said(name: str, text: str, watching: bool) -> str:
    return (
        tr("{name}, watching, says: {text}", name=name, text=text)
        if watching
        else tr("{name} says: {text}", name=name, text=text)
    )


# A game.


def the_cut(cut: Cut, dealer: str, suits: bool) -> str:
    if not cut.rounds:
        return tr("{dealer} deals.", dealer=dealer)
    card = spelled(dict(cut.rounds[-1])[cut.dealer], suits)
    if len(cut.rounds) > 1:
        return tr(
            "{dealer} cut the lowest card ({card}) after a tie, and deals.",
            dealer=dealer,
            card=card,
        )
    if any(rank(each) == "A" for _, each in cut.rounds[0]):
        return tr(
            "{dealer} cut the lowest card ({card}), with aces high, and deals.",
            dealer=dealer,
            card=card,
        )
    return tr("{dealer} cut the lowest card ({card}) and deals.", dealer=dealer, card=card)


def dealt(hand: Sequence[Card]) -> str:
    return tr("You were dealt {cards}.", cards=", ".join(hand))


def drew(card: Card, suits: bool) -> str:
    return tr("You drew {card}.", card=spelled(card, suits))


def time_for_the_turn(seconds: int) -> str:
    return tr("You have {seconds} seconds.", seconds=seconds)


def hurry(seconds: int) -> str:
    return tr_n(
        "You have {count} second left before a move is made for you.",
        "You have {count} seconds left before a move is made for you.",
        max(seconds, 1),
    )


def held_up(names: str) -> str:
    return tr("The game is held up by {names}.", names=names)


def warned(name: str) -> str:
    return tr("{name} has been warned to move.", name=name)


def resigned(name: str) -> str:
    return tr("{name} has resigned.", name=name)


def goes_on_without(names: str) -> str:
    return tr("The table goes on without {names}.", names=names)


def voted_against_me(names: str) -> str:
    return tr(
        "This computer was voted out by {names}, but that was no majority. This game goes "
        "on without them instead, and its result will only be a claim.",
        names=names,
    )


def stood_in(name: str, computer: str) -> str:
    return tr(
        "{name} is out of this game. A bot on {computer}'s computer stands in, with a new hand.",
        name=name,
        computer=computer,
    )


def hint_taken(name: str) -> str:
    return tr("{name} took a hint.", name=name)


def nudged(by: str, name: str | None) -> str:
    """None for the reader."""
    if name is None:
        return tr("{by} nudges you: it is time to move.", by=by)
    return tr("{by} nudges {name}: it is time to move.", by=by, name=name)


def clock_moved(name: str) -> str:
    return tr("{name}'s time ran out, so a move was made for them.", name=name)


def player_changed(before: Player, after: Player) -> str:
    if after.kind == "bot" and before.name == after.name:
        return tr("A bot is playing for {name}.", name=before.name)
    name, other = after.name, before.name
    if after.kind == "bot":
        return tr("The bot {name} has taken over from {other}.", name=name, other=other)
    if before.name == after.name:
        return tr("{name} is playing again.", name=after.name)
    if before.kind == "bot":
        return tr("{name} has taken over from the bot {other}.", name=name, other=other)
    return tr("{name} has taken over from {other}.", name=name, other=other)


def stopped(name: str) -> str:
    return tr("{name} has stopped for now, and the game is saved.", name=name)


def caught(name: str) -> str:
    return tr("{name}, who had left, signed two versions of one step. The game goes on.", name=name)


def undone(moves: int) -> str:
    if moves == 0:
        return tr("The turn is taken back. The board is empty again.")
    return tr("The turn is taken back. The board is as it was after move {moves}.", moves=moves)


def amended(result: str) -> str:
    return " ".join((tr("The result has been put right."), result))


# Phones.


def seat_request(request: SeatRequest, view: EveningView) -> str:
    name = request.name
    holder = holder_of(view, request.seat)
    if holder is None and not request.in_lobby and view.table and request.seat is not None:
        bot = view.table.players[request.seat].name
        return tr("{name} asks to take over from the bot {bot}.", name=name, bot=bot)
    if holder is None:
        return tr("{name}, whose phone you removed, asks to sit down again.", name=name)
    held_by = holder.name
    if holder.kind != "phone":
        return tr(
            "A phone, as {name}, asks for {holder}'s seat and cards.", name=name, holder=held_by
        )
    return tr(
        "Another phone, as {name}, asks for {holder}'s seat and cards. Check with {holder}.",
        name=name,
        holder=held_by,
    )


def pages_are_at(link: str) -> str:
    return tr("The page for phones and browsers is at {link}", link=link)


def how_phones_join(address: str, code: str) -> str:
    return tr(
        "Scan the QR code, or open {address} and give the code {code}.", address=address, code=code
    )


def links_for_phones(links: Links, mine: str) -> list[str]:
    return [
        Verbatim(tr("Phones can sit down at {link}", link=links.join), links.join),
        tr(
            "Or they can open {address} and give the code {code}",
            address=links.address,
            code=links.code,
        ),
        Verbatim(tr("A shared screen can open {link}", link=links.board), links.board),
        Verbatim(
            tr("This link plays your own seat, so keep it to yourself: {link}", link=mine), mine
        ),
        what_phones_trust("owner", links.https),
    ]


CERTIFICATE_WARNING = Phrase("Each browser will warn once about its certificate.")


def what_phones_trust(role: str, https: bool) -> str:
    if role == "phone":
        knows = tr("The computer that serves this page knows your hand, and could move for you.")
    elif role == "shared":
        knows = tr(
            "The computer that serves this page knows the hands of the phones that sit at it."
        )
    else:
        knows = tr("This computer knows the hands of the phones that sit at it.")
    return f"{knows} {CERTIFICATE_WARNING()}" if https and role == "owner" else knows
