"""Requests that a session refuses, and the ways in which an evening can be cut short."""

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import join_address
from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.causes.table import charter_flaw, log_problem
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.session import causes

_NEXT = "Join them for the next one."
_PLAIN: dict[type[Failure], tuple[str, str]] = {
    causes.HostOnly: ("Only the host can do that.", ""),
    causes.HostsSeat: ("The first seat stays with the host's computer.", ""),
    causes.NotSeated: ("That needs a seat at the table.", ""),
    causes.AlreadySeated: ("That player has a seat already.", ""),
    causes.NoSuchWatcher: ("Nobody of that name is watching.", ""),
    causes.NotLetIn: ("A watcher can chat once the host has let them in.", ""),
    causes.NoRoomOnTeams: ("No other team has room, or anybody to swap with.", ""),
    causes.HostUnheard: ("The host cannot be reached.", "Try again once the link is back."),
    causes.NoChange: ("That would change nothing.", ""),
    causes.NoSuchSeat: ("This table has no such seat.", ""),
    causes.EmptySeat: ("That seat is empty.", ""),
    causes.CodeForPhones: (
        "Six digits are the code for phones.",
        "A computer joins by the address beside it, such as 192.168.1.20:8052.",
    ),
    causes.NotMySeat: ("This computer does not hold that seat.", ""),
    causes.SeatTaken: ("Somebody is playing that seat.", ""),
    causes.OwnPlayer: ("That player sits at this computer.", "They can stand up instead."),
    causes.CannotUndo: (
        "There is no turn to take back.",
        "Undo is for a solo game that is not over.",
    ),
    causes.BlankCode: ("That code is only spaces and hyphens.", "Give --code alone to get one."),
    causes.CodeCannotTravel: (
        "A table with an invitation needs a code of plain text, of 200 characters at most.",
        "Give --code alone to get one.",
    ),
    causes.TableClosed: (
        "The host closed the table, or the link to it was lost, before the game began.",
        "Join again once the table is open.",
    ),
    causes.TableWentOn: (
        "The others have begun the next game without you.",
        "`p2p-sequence watch` follows it, and offers you a seat at the one after.",
    ),
    causes.VotedOut: (
        "The others voted to go on without you, so this game is over for you.",
        _NEXT,
    ),
    causes.LostSight: (
        "The game that you were watching can no longer be reached.",
        "Watch again once its players have resumed it.",
    ),
}


def _plain(cause: Failure) -> Explanation:
    return Explanation(*_PLAIN[type(cause)])


for _kind in _PLAIN:
    wording_of.register(_kind, _plain)


@wording_of.register
def _wrong_stage(cause: causes.WrongStage) -> Explanation:
    if cause.needs == "lobby":
        return Explanation("That can be done only in the lobby.", "")
    return Explanation("That can be done only by a player, during a game.", "")


@wording_of.register
def _seats_empty(cause: causes.SeatsEmpty) -> Explanation:
    advice = "Wait for more players, or fill the table with bots."
    if cause.empty == 1:
        return Explanation("One seat is still empty.", advice)
    return Explanation(f"{cause.empty} seats are still empty.", advice)


@wording_of.register
def _too_many_people(cause: causes.TooManyPeople) -> Explanation:
    return Explanation(
        f"The people here need {cause.people} seats.", "Choose a larger table, or remove someone."
    )


@wording_of.register
def _bad_clock(cause: causes.BadClock) -> Explanation:
    return Explanation(f"A turn can last from {cause.least} to {cause.most} seconds.", "")


@wording_of.register
def _too_few_seats(cause: causes.TooFewSeats) -> Explanation:
    if cause.free == 0:
        return Explanation("That table is full.", "The host can make it larger, or free a seat.")
    advice = "Ask for fewer with --seats, or ask the host for a larger table."
    if cause.free == 1:
        return Explanation(f"You asked for {cause.asked} seats, and only 1 is free.", advice)
    return Explanation(
        f"You asked for {cause.asked} seats, and only {cause.free} are free.", advice
    )


@wording_of.register
def _several_tables(cause: causes.SeveralTables) -> Explanation:
    listed = ", ".join(f"{it.name} at {join_address(*it.addresses[0])}" for it in cause.tables)
    return Explanation(
        f"Several tables are open: {listed}.", "Put a name or an address after `join` to choose."
    )


@wording_of.register
def _game_still_going(cause: causes.GameStillGoing) -> Explanation:
    resume = command("resume", cause.game, data_dir=cause.data_dir)
    return Explanation(
        "No open table was found, but a game of yours is still going.",
        Verbatim(f"Return to it with: {resume}", resume),
    )


@wording_of.register
def _untrusted_charter(cause: causes.UntrustedCharter) -> Explanation:
    return Explanation(
        f"The host offered a game that cannot be trusted: {charter_flaw(cause.fault)}.",
        "Nothing was signed; ask someone else to host.",
    )


@wording_of.register
def _never_began(cause: causes.NeverBegan) -> Explanation:
    if not cause.names:
        return Explanation("The game never began, as the host gave it up.", "Join again.")
    return Explanation(
        f"The game never began, as {', '.join(cause.names)} went away.", "Start a new table."
    )


@wording_of.register
def _no_majority(cause: causes.NoMajority) -> Explanation:
    return Explanation(
        f"The game is held up by {', '.join(cause.names)}, and those who are left are no majority.",
        "Resume it when they are back, or with --wait SECONDS to claim it without them.",
    )


@wording_of.register
def _gave_up(cause: causes.GaveUp) -> Explanation:
    if cause.solo:
        return Explanation(
            "You have resigned, so this game is over.", "Start another when you like."
        )
    return Explanation("You have resigned, so this game is over for you.", _NEXT)


@wording_of.register
def _false_feed(cause: causes.FalseFeed) -> Explanation:
    return Explanation(
        f"What {cause.name}'s computer sent of the game does not pass the checks: "
        f"{log_problem(cause.fault)}.",
        "Ask a player for the record afterwards, and check it with `p2p-sequence verify`.",
    )
