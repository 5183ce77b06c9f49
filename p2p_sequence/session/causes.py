"""Why a session refuses a command, or cannot go on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2p_sequence.errors import Failure
from p2p_sequence.network.listing import Listing
from p2p_sequence.table.causes import BadCharter, BadLog

# Refusals of one command. The session goes on.


@dataclass(eq=False)
class WrongStage(Failure):
    """The command belongs to a stage that the table is not in."""

    needs: Literal["lobby", "game"]


class HostOnly(Failure):
    """Only the host may do this."""


class HostUnheard(Failure):
    """It needs the host's answer, and the link to the host is down."""


class NoChange(Failure):
    """Things are already as the command would have them."""


class NoSuchSeat(Failure):
    pass


class EmptySeat(Failure):
    pass


class CodeForPhones(Failure):
    """What was given as an address is the six digits that only a browser takes."""


class NotMySeat(Failure):
    """Another computer holds it."""


class SeatTaken(Failure):
    """Somebody plays it, and it is not theirs to lose."""


class OwnPlayer(Failure):
    """One who sits at this computer stands up, and is not put out as a guest is."""


class HostsSeat(Failure):
    """Seat 0 stays with the host's computer."""


class NotSeated(Failure):
    """No local player with that id has a seat."""


class AlreadySeated(Failure):
    """A local player has one seat at most."""


class NoSuchWatcher(Failure):
    """Nobody of that name is watching."""


class NotLetIn(Failure):
    """A watcher chats only once the host has let it in."""


class NoRoomOnTeams(Failure):
    """No other team has an empty seat, a bot's or a person to swap with."""


@dataclass(eq=False)
class SeatsEmpty(Failure):
    """The game cannot begin yet."""

    empty: int


@dataclass(eq=False)
class TooManyPeople(Failure):
    """The table asked for is smaller than the company."""

    people: int


@dataclass(eq=False)
class BadClock(Failure):
    least: int
    most: int


class CannotUndo(Failure):
    """It takes a solo game that is not over, in which a person has moved."""


@dataclass(eq=False)
class TooFewSeats(Failure):
    """For `Sit`, or from `run` for a computer that asks for more seats than are free."""

    asked: int
    free: int


# Ends of a session, raised by `run`.


class CodeCannotTravel(Failure):
    """It is too long, or is not plain text, to be told to a guest who comes by invitation."""


class BlankCode(Failure):
    """The host's code is only spaces and hyphens."""


@dataclass(eq=False)
class SeveralTables(Failure):
    tables: tuple[Listing, ...]


@dataclass(eq=False)
class GameStillGoing(Failure):
    """No open table was found, but someone is still at this game of mine."""

    game: str
    data_dir: Path


@dataclass(eq=False)
class UntrustedCharter(Failure):
    fault: BadCharter


class TableClosed(Failure):
    """The host closed the table before the game began, or could not be reached again."""


class TableWentOn(Failure):
    """While I was away between games, the others began the next."""


@dataclass(eq=False)
class NeverBegan(Failure):
    """These computers went away before they had signed the charter."""

    names: tuple[str, ...]


@dataclass(eq=False)
class GaveUp(Failure):
    """This computer has resigned."""

    solo: bool


@dataclass(eq=False)
class NoMajority(Failure):
    """A program has waited for these computers, and those who stay are too few to vote them out."""

    names: tuple[str, ...]


class VotedOut(Failure):
    """More than half of the computers voted to go on without this one."""


class LostSight(Failure):
    """The game that I was watching can no longer be followed."""


@dataclass(eq=False)
class FalseFeed(Failure):
    """The computer that I watch through sent a log that no honest one could have."""

    name: str
    fault: BadLog
