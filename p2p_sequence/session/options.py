"""What the user asked for, however they asked."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.invitation import PUBLIC_RELAY
from p2p_sequence.rules.settings import MAX_PLAYERS, SEATINGS, Settings, is_a_length
from p2p_sequence.session.people import OWNER_ID, LocalPlayer
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import settings_of
from p2p_sequence.wire.lobby import Plan
from p2p_sequence.wire.signed import Customs as Customs

SIZE = frozenset({"players", "teams"})
LEEWAY = SIZE | {"target", "stand_ins"}
"""What a host may leave open. A table whose `players` is open grows as people sit down."""


def usual_customs(settings: Settings) -> Customs:
    """With three teams a stand-in's seat can pass to an opponent, who would then hold two hands."""
    return Customs(stand_ins=settings.teams == 2, clock=None, hints=True)


class Options(Struct, frozen=True):
    """For this computer."""

    data_dir: Path
    name: str | None = None
    code: str | None = None
    """On a host, the empty string asks for a code to be made up."""
    port: int | None = None
    bind: str | None = None
    discovery: bool = True
    internet: bool = False
    relay: Address = PUBLIC_RELAY
    """That of any invitation which this computer makes."""
    wait: float = 60
    votes_alone: bool = False
    """With nobody attending, vote to go on even where those who stay are no majority."""
    auto: str | None = None
    """The level of the bot that plays my seat, if one does."""
    level: str = "normal"
    attended: bool = False
    """A person is watching: they vote, bots move slowly, and a search has no time limit."""
    asks: bool = False
    """A person gives the input, and no pipe. They must be ready again if the table changes."""
    begins_by_hand: bool = False
    """The first game waits for `Begin`, and does not start as soon as the table is full."""
    players: tuple[LocalPlayer, ...] = (LocalPlayer(OWNER_ID, "", "keyboard"),)
    """Who sits down at this computer when it hosts, joins or plays solo. It may be nobody."""

    @property
    def patience(self) -> float | None:
        """Seconds after which to give up on a computer. A person decides for themself."""
        return None if self.attended else self.wait


class Setup(Struct, frozen=True):
    """For the table. It goes whole from the flags or the form to the plan and the charter."""

    settings: Settings
    customs: Customs
    leeway: frozenset[str] = frozenset()
    """Those of `LEEWAY` that nobody has chosen, and which so follow the size of the table."""
    best_of: int = 1
    """The most games of a match. No charter has it, since it changes nothing in a game."""

    @classmethod
    def usual(cls, settings: Settings) -> Self:
        return cls(settings, usual_customs(settings))

    @classmethod
    def of(cls, plan: Plan, leeway: frozenset[str] = frozenset()) -> Self:
        return cls(settings_of(plan.terms), plan.customs, leeway, plan.best_of)

    @property
    def grows(self) -> bool:
        return "players" in self.leeway

    @property
    def most_seats(self) -> int:
        return MAX_PLAYERS if self.grows else self.settings.players

    def having_chosen(self, *names: str) -> Self:
        return replace(self, leeway=self.leeway.difference(names))

    def changed(self, players: int, teams: int, rules: str) -> Self:
        """What was chosen stays, and the rest is as usual at such a table."""
        target = None if "target" in self.leeway else self.settings.target
        settings, customs = Settings.choose(players, teams, rules, target), self.customs
        if "stand_ins" in self.leeway:
            customs = replace(customs, stand_ins=usual_customs(settings).stand_ins)
        return replace(self, settings=settings, customs=customs)

    def fitting(self, seats: int) -> Self:
        """If it grows, the smallest table with this many seats, or else the largest."""
        if not self.grows:
            return self
        players, teams = next(
            (players, teams)
            for players, teams in SEATINGS
            if players >= min(seats, MAX_PLAYERS)
            and ("teams" in self.leeway or teams == self.settings.teams)
        )
        same = players == self.settings.players
        return self if same else self.changed(players, teams, self.settings.rules)


def remember_setup(store: Store, setup: Setup, solo: bool) -> None:
    """The number of bots in a solo game says nothing of how many friends will come."""
    chosen = msgspec.to_builtins(setup)
    leeway = sorted(setup.leeway | SIZE if solo else setup.leeway)
    table = {"settings": chosen["settings"], "best_of": setup.best_of, "leeway": leeway}
    store.remember_setup(table | chosen["customs"])


def recall_setup(store: Store) -> Setup | None:
    """The table that a person last hosted or played alone. What it leaves open is as usual."""
    chosen = {name: value for name, value in store.last_setup().items() if value is not None}
    with suppress(Failure, KeyError, ValueError):
        settings = msgspec.convert(chosen["settings"], Settings)
        usual = msgspec.to_builtins(usual_customs(settings))
        leeway = msgspec.convert(chosen.get("leeway", ["stand_ins"]), frozenset[str])
        best_of = msgspec.convert(chosen.get("best_of", 1), int)
        customs = msgspec.convert(usual | chosen, Customs)
        return Setup(settings, customs, leeway & LEEWAY, best_of if is_a_length(best_of) else 1)
    return None
