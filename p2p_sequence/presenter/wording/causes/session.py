"""Requests that a session refuses, and the ways in which an evening can be cut short."""

from p2p_sequence.errors import Failure
from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.network.addresses import join_address
from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.causes.table import log_problem
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.session import causes

_NEXT = Phrase("Join them for the next game.")
_PLAIN: dict[type[Failure], tuple[Phrase, ...]] = {
    causes.HostOnly: (Phrase("Only the host can do that."),),
    causes.HostsSeat: (Phrase("The first seat stays with the host's computer."),),
    causes.NotSeated: (Phrase("That needs a seat at the table."),),
    causes.AlreadySeated: (Phrase("That player has a seat already."),),
    causes.NoSuchWatcher: (Phrase("Nobody of that name is watching."),),
    causes.NotLetIn: (Phrase("A watcher can chat once the host has let them in."),),
    causes.NoRoomOnTeams: (Phrase("No other team has room, or anybody to swap with."),),
    causes.HostUnheard: (
        Phrase("The host cannot be reached."),
        Phrase("Try again once the link is back."),
    ),
    causes.NoChange: (Phrase("That would change nothing."),),
    causes.NoSuchSeat: (Phrase("This table has no such seat."),),
    causes.EmptySeat: (Phrase("That seat is empty."),),
    causes.CodeForPhones: (
        Phrase("Six digits are the code for phones."),
        Phrase("A computer joins by the address beside it, such as 192.168.1.20:8052."),
    ),
    causes.NotMySeat: (Phrase("This computer does not hold that seat."),),
    causes.SeatTaken: (Phrase("Somebody is playing that seat."),),
    causes.OwnPlayer: (
        Phrase("That player sits at this computer."),
        Phrase("They can stand up instead."),
    ),
    causes.CannotUndo: (
        Phrase("There is no turn to take back."),
        Phrase("Undo is for a solo game that is not over."),
    ),
    causes.BlankCode: (
        Phrase("That code is only spaces and hyphens."),
        Phrase("Give --code alone to get one."),
    ),
    causes.CodeCannotTravel: (
        Phrase("A table with an invitation needs a code of plain text, of 200 characters at most."),
        Phrase("Give --code alone to get one."),
    ),
    causes.TableClosed: (
        Phrase("The host closed the table, or the link to it was lost, before the game began."),
        Phrase("Join again once the table is open."),
    ),
    causes.TableWentOn: (
        Phrase("The others have begun the next game without you."),
        Phrase("`p2p-sequence watch` follows it, and offers you a seat at the one after."),
    ),
    causes.VotedOut: (
        Phrase("The others voted to go on without you, so this game is over for you."),
        _NEXT,
    ),
    causes.LostSight: (
        Phrase("The game that you were watching can no longer be reached."),
        Phrase("Watch again once its players have resumed it."),
    ),
}


def _plain(cause: Failure) -> Explanation:
    return Explanation.of(*_PLAIN[type(cause)])


for _kind in _PLAIN:
    wording_of.register(_kind, _plain)


@wording_of.register
def _wrong_stage(cause: causes.WrongStage) -> Explanation:
    if cause.needs == "lobby":
        return Explanation(tr("That can be done only in the lobby."))
    return Explanation(tr("That can be done only by a player, during a game."))


@wording_of.register
def _seats_empty(cause: causes.SeatsEmpty) -> Explanation:
    advice = tr("Wait for more players, or fill the table with bots.")
    return Explanation(
        tr_n("One seat is still empty.", "{count} seats are still empty.", cause.empty), advice
    )


@wording_of.register
def _too_many_people(cause: causes.TooManyPeople) -> Explanation:
    return Explanation(
        tr("The people here need {people} seats.", people=cause.people),
        tr("Choose a larger table, or remove someone."),
    )


@wording_of.register
def _bad_clock(cause: causes.BadClock) -> Explanation:
    return Explanation(
        tr("A turn can last from {least} to {most} seconds.", least=cause.least, most=cause.most)
    )


@wording_of.register
def _too_few_seats(cause: causes.TooFewSeats) -> Explanation:
    if cause.free == 0:
        return Explanation(
            tr("That table is full."), tr("The host can make it larger, or free a seat.")
        )
    advice = tr("Ask for fewer with --seats, or ask the host for a larger table.")
    text = tr_n(
        "You asked for {asked} seats, and only {count} is free.",
        "You asked for {asked} seats, and only {count} are free.",
        cause.free,
        asked=cause.asked,
    )
    return Explanation(text, advice)


@wording_of.register
def _several_tables(cause: causes.SeveralTables) -> Explanation:
    places = ((it.name, join_address(*it.addresses[0])) for it in cause.tables)
    tables = ", ".join(
        tr("{name} at {address}", name=name, address=address) for name, address in places
    )
    return Explanation(
        tr("Several tables are open: {tables}.", tables=tables),
        tr("Put a name or an address after `join` to choose."),
    )


@wording_of.register
def _game_still_going(cause: causes.GameStillGoing) -> Explanation:
    resume = command("resume", cause.game, data_dir=cause.data_dir)
    return Explanation(
        tr("No open table was found, but a game of yours is still going."),
        Verbatim(tr("Return to it with: {resume}", resume=resume), resume),
    )


@wording_of.register
def _untrusted_charter(cause: causes.UntrustedCharter) -> Explanation:
    return wording_of(cause.fault)


@wording_of.register
def _never_began(cause: causes.NeverBegan) -> Explanation:
    if not cause.names:
        return Explanation(tr("The game never began, as the host gave it up."), tr("Join again."))
    return Explanation(
        tr_n(
            "The game never began, as {names} went away.",
            "The game never began, as {names} went away.",
            len(cause.names),
            names=listed(cause.names),
        ),
        tr("Start a new table."),
    )


@wording_of.register
def _no_majority(cause: causes.NoMajority) -> Explanation:
    return Explanation(
        tr(
            "The game is held up by {names}, and those who are left are no majority.",
            names=listed(cause.names),
        ),
        tr("Resume it when they are back, or with --wait SECONDS to claim it without them."),
    )


@wording_of.register
def _gave_up(cause: causes.GaveUp) -> Explanation:
    advice = tr("Start another when you like.") if cause.solo else _NEXT()
    return Explanation(tr("You have resigned, so this game is over for you."), advice)


@wording_of.register
def _false_feed(cause: causes.FalseFeed) -> Explanation:
    return Explanation(
        tr(
            "What {name}'s computer sent of the game does not pass the checks: {problem}.",
            name=cause.name,
            problem=log_problem(cause.fault),
        ),
        tr("Ask a player for the record afterwards, and check it with `p2p-sequence verify`."),
    )
