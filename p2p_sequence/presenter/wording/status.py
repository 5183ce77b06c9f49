"""The headline of each stage, and the line under it that says what to do."""

from collections.abc import Sequence

from p2p_sequence.errors import Failure
from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.presenter.news import Tone
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.wording.phrases import few, few_names, names_of, plain_text, team_name
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.causes import TableClosed, VotedOut
from p2p_sequence.session.seating import is_person
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Credits, Snapshot, Verdict

NO_TABLE = Phrase("No table is open yet.")
NO_TABLE_GUIDANCE = Phrase("It will show up here as soon as the laptop hosts or joins one.")
LOOKING = Phrase("Looking for the table...")
LOOKING_GUIDANCE = Phrase(
    "If this takes long, check that you are on the same network as the host, or join "
    "by the address that their screen shows. `p2p-sequence doctor` can say what is "
    "wrong."
)
OPENING = Phrase("Setting up the table...")
SHUFFLING = Phrase("Shuffling")
BOT_PLAYS = Phrase("A bot is playing your seat.")
PLAN_AHEAD = Phrase("Meanwhile, you can look at your cards.")
WATCHING = Phrase("You are watching. You can sit down when this game is over.")
HOLDING = Phrase("You have no seat, but the game needs this computer to stay on.")
ASKED_THE_OWNER = Phrase("Waiting for the owner of the computer to approve.")
NO_SEAT_YET = Phrase("A game is on. You can take a seat in it, or play in the next one.")
NO_BOT_SEAT = Phrase("A game is on. You can play in the next one, or ask for your seat back.")
NO_SEAT_NOW = Phrase("A game is on. You can play in the next one.")
IN_THE_QUEUE = Phrase("You will be seated as soon as a game has room for you.")
TABLE_FULL = Phrase("The table is full. The host can make it larger, or a seat may come free.")
GIVE_A_NAME = Phrase("Give your name and sit down.")
SEAT_ON_OFFER = Phrase("There is a seat for you in the next game, if you would like it.")
WILL_WATCH = Phrase("You have no seat, so you will watch the game.")
CAN_STILL_MOVE = Phrase("It is your turn, and you can still move.")
VOTE_TO_COME = Phrase("If they stay away, a vote to go on is offered within five minutes.")
WARNED = Phrase("Move now, or the others may vote to go on without you.")
SAVING = Phrase("Saving the record...")
CLOCK_RUNS_OUT = Phrase("When the time is up, a move is made for whoever is thinking.")

_BUSY = {"shuffling": Phrase("Shuffling."), "voting": Phrase("Voting.")}
_DEALING = Phrase("Dealing.")


def over(parting: Parting, failure: Failure | None) -> tuple[str, str]:
    """For the pages. Other causes may name the owner's files, and are for the owner alone."""
    if isinstance(failure, NotAdmitted) and failure.reason == "removed":
        why = tr("The host has removed this laptop, with all who sat at it.")
    elif isinstance(failure, TableClosed):
        why = tr("The host has closed the table.")
    elif isinstance(failure, VotedOut):
        why = tr("The others voted to go on without this laptop.")
    elif parting.unfinished:
        return tr("The game is saved."), tr("It goes on here when the computer resumes it.")
    else:
        why = parting.result() if parting.result else ""
    return tr("The evening is over."), why


# The lobby.


def lobby_title(lobby: LobbyView, owner: bool) -> str:
    return (
        tr("Your table")
        if lobby.hosting and owner
        else tr("{name}'s table", name=lobby.computers[0].name)
    )


def lobby_status(lobby: LobbyView, owner: bool) -> tuple[str, Tone]:
    if not lobby.connected:
        return " ".join(
            (_cut_off(lobby.computers[0].name, owner), tr("Your seat is kept."))
        ), "alert"
    if empty := lobby.seats.count(None):
        return tr_n(
            "Waiting for {count} more player.", "Waiting for {count} more players.", empty
        ), "plain"
    holders = sorted({0, *(seat.computer for seat in lobby.seats if seat)})
    if away := [lobby.computers[n].name for n in holders if lobby.computers[n].away]:
        return tr_n(
            "Waiting for {names} to come back.",
            "Waiting for {names} to come back.",
            len(away),
            names=few(away),
        ), "warning"
    unready = [number for number in holders if not lobby.computers[number].ready]
    if lobby.waits_for_host:
        unready = sorted({0, *unready})
    if owner and lobby.me in unready and not lobby.hosting:
        return tr("The others are waiting for you."), "good"
    if owner and lobby.me in unready:
        can_grow = len(lobby.seats) < lobby.setup.most_seats
        return tr("Begin when everyone has sat down.") if can_grow else tr(
            "Everyone is here."
        ), "good"
    if unready == [0]:
        return tr("Waiting for the host to begin."), "plain"
    if names := [lobby.computers[number].name for number in unready if number]:
        return tr_n(
            "Waiting for {names} to be ready.",
            "Waiting for {names} to be ready.",
            len(names),
            names=few(names),
        ), "plain"
    return tr("Everyone is here. The game is starting."), "good"


def host_guidance(lobby: LobbyView) -> str:
    empty, people = lobby.seats.count(None), sum(map(is_person, lobby.seats))
    if empty == 1 and people > 3:
        return tr("A bot would make the teams equal.")
    return tr("Bots can take the empty seats.") if empty else ""


# A game.


def waiting_for(table: Snapshot, owner: bool = True) -> str:
    """What holds the table up at this instant, for someone who need not move."""
    players = table.players
    if table.activity == "over":
        return tr("The game is over.")
    if table.paused:
        return tr(
            "The game is paused. Waiting for {names}.", names=few_names(table.paused, players)
        )
    if table.cut_off:
        lost = {players[seat].computer for seat in table.unreachable}
        # With one other computer, nothing tells which end of the link has failed.
        name = table.computers[lost.pop()] if len(lost) == 1 else None
        return " ".join((_cut_off(name, owner), tr("Trying to reconnect.")))
    if table.is_checking:
        return checking_with(table, owner)
    # While the vote is against a slow mover, what is awaited of them is still a move.
    moving = table.activity == "moving" or table.warned in table.awaited
    others = [seat for seat in table.awaited if moving or seat not in table.seats]
    # A computer that has resumed deals nothing until those who are away have answered it.
    needed = sorted({*others, *table.droppable}) if table.activity == "drawing" else others
    if away := [seat for seat in needed if seat in table.unreachable]:
        return tr_n(
            "Waiting for {names}, who cannot be reached.",
            "Waiting for {names}, who cannot be reached.",
            len(away),
            names=few_names(away, players),
        )
    if not others:
        return _BUSY.get(table.activity, _DEALING)()
    if moving:
        return _waiting_to("moving", [plain_text(players[seat].name) for seat in others])
    # The rest is the work of computers, however many people sit at each.
    computers = dict.fromkeys(players[seat].computer for seat in others)
    # A watcher is sent a step only when it is whole, so it cannot tell whose part is missing.
    if table.computer is None and len(computers) > 1:
        return _BUSY.get(table.activity, _DEALING)()
    return _waiting_to(table.activity, [table.computers[n] for n in computers])


def _waiting_to(activity: str, awaited: Sequence[str]) -> str:
    count, names = len(awaited), few(awaited)
    match activity:
        case "shuffling":
            return tr_n(
                "Waiting for {names} to shuffle.",
                "Waiting for {names} to shuffle.",
                count,
                names=names,
            )
        case "drawing":
            return tr_n(
                "Waiting for {names} to deal.", "Waiting for {names} to deal.", count, names=names
            )
        case "voting":
            return tr_n(
                "Waiting for {names} to vote.", "Waiting for {names} to vote.", count, names=names
            )
    return tr("Waiting for {names} to move.", names=names)


def _cut_off(name: str | None, owner: bool) -> str:
    """With no name, from everyone."""
    if name is None:
        return (
            tr("You are cut off from the table.")
            if owner
            else tr("The laptop cannot reach the table.")
        )
    return (
        tr("You are cut off from {name}.", name=name)
        if owner
        else tr("The laptop cannot reach {name}.", name=name)
    )


def in_doubt(owner: bool) -> str:
    if owner:
        return tr("They may have left, or your network may be down. The game is saved.")
    return tr("The game is saved, and goes on when they are back.")


def until_they_resume(owner: bool) -> str:
    if owner:
        return tr("It goes on by itself once they have run `p2p-sequence resume`.")
    return tr("It goes on by itself once they are back.")


def watching(table: Snapshot, credits_: Credits) -> str:
    """For a computer with no seat. One cannot join a game that has begun, but its browser can."""
    bots = [credits_.last[seat] for seat in table.game.seats if credits_.last[seat].kind == "bot"]
    if not bots:
        return WATCHING()
    bot, computer = bots[0].name, table.computers[bots[0].computer]
    return tr(
        "To play now in place of the bot {bot}, ask {computer} to invite phones. Open that "
        "address in a browser, and choose Take a seat.",
        bot=bot,
        computer=computer,
    )


def checking_with(table: Snapshot, owner: bool = True) -> str:
    """Why nobody at a computer that has resumed can move yet."""
    names = few([table.computers[computer] for computer in table.unheard])
    if not owner:
        return tr("The laptop is checking its saved game with {names}.", names=names)
    return tr_n(
        "Before you play on, {names} must confirm that your saved game is up to date.",
        "Before you play on, {names} must confirm that your saved game is up to date.",
        len(table.unheard),
        names=names,
    )


def your_turn(table: Snapshot, seat: int, by_name: bool) -> str:
    """`by_name` where several people look at one screen."""
    name, leaver = table.players[seat].name, table.players[table.game.turn].name
    if table.game.turn == seat:
        return tr("Your turn, {name}.", name=name) if by_name else tr("Your turn.")
    if by_name:
        return tr("Your turn, {name}, in place of {leaver}.", name=name, leaver=leaver)
    return tr("Your turn, in place of {leaver}.", leaver=leaver)


def phone_asleep(name: str) -> str:
    return tr("Waiting for {name}, whose phone is asleep.", name=name)


def while_asleep(name: str, owner: bool) -> str:
    if owner:
        return tr(
            "If {name} has gone, the menu can remove them, and a bot then plays the seat.",
            name=name,
        )
    return tr(
        "{name} can open the page again, or the laptop can give the seat to a bot.", name=name
    )


def covered(name: str, to_move: bool) -> str:
    if to_move:
        return tr(
            "Pass the keyboard to {name}. The hand stays covered until they ask to see it.",
            name=name,
        )
    return tr("{name} is next at this keyboard. The hand stays covered until they ask.", name=name)


def last_chance(name: str, mine: bool) -> str:
    if mine:
        return tr("Unless you move in time, the others go on without you.")
    return tr("Unless {name} moves in time, the game goes on without them.", name=name)


# After it.


def headline(
    verdict: Verdict, credits_: Credits, settings: Settings, my_team: int | None
) -> tuple[str, Tone]:
    """`my_team` is None for a screen that is not on one side."""
    result = verdict.result
    if result is None or result.reason == "cheat":
        return tr("The game was stopped."), "alert"
    if result.reason == "disputed":
        return tr("The ending is disputed."), "alert"
    if result.winner is None:
        return tr("A draw."), "plain"
    in_teams = settings.players > settings.teams
    winner = team_name(result.winner) if in_teams else names_of([result.winner], credits_.last)
    claimed = verdict.is_only_claimed(credits_.first, settings)
    if claimed and result.winner == my_team:
        return tr("Your team claims the win.") if in_teams else tr("You claim the win."), "good"
    if claimed:
        return tr("{winner} claims the win.", winner=winner), "plain"
    if my_team is None:
        return tr("{winner} wins!", winner=winner), "win"
    if result.winner != my_team:
        return tr("Not this time."), "plain"
    return tr("Your team wins!") if in_teams else tr("You win!"), "win"


def want_a_rematch(names: Sequence[str], mid_match: bool) -> str:
    if mid_match:
        return tr("Ready for the next game: {names}.", names=few(names))
    return tr_n("{names} wants a rematch.", "{names} want a rematch.", len(names), names=few(names))


def absent(sleepers: Sequence[str]) -> str:
    return tr("Away: {names}.", names=few(sleepers)) if sleepers else ""


def waiting_for_a_rematch(names: Sequence[str], mid_match: bool) -> str:
    if mid_match:
        return (
            tr("The next game waits for {names}.", names=few(names))
            if names
            else tr("Setting up the next game...")
        )
    if not names:
        return tr("Setting up the rematch...")
    return tr_n(
        "Waiting for {names} to ask for a rematch too.",
        "Waiting for {names} to ask for a rematch too.",
        len(names),
        names=few(names),
    )
