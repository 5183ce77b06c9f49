"""What the user asked for, however they asked."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.people import OWNER_ID, LocalPlayer
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import settings_of
from p2p_sequence.wire.lobby import Plan
from p2p_sequence.wire.signed import Customs as Customs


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
    arranges_teams: bool = False
    """The host can rearrange a full table, so a game of teams waits for `Begin`."""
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

    @classmethod
    def usual(cls, settings: Settings) -> Self:
        return cls(settings, usual_customs(settings))

    @classmethod
    def of(cls, plan: Plan) -> Self:
        return cls(settings_of(plan.terms), plan.customs)


def remember_setup(store: Store, setup: Setup) -> None:
    chosen = msgspec.to_builtins(setup)
    store.remember_setup({"settings": chosen["settings"], **chosen["customs"]})


def recall_setup(store: Store) -> Setup | None:
    """The table that a person last hosted or played alone. What it leaves open is as usual."""
    chosen = {name: value for name, value in store.last_setup().items() if value is not None}
    with suppress(Failure, KeyError, ValueError):
        settings = msgspec.convert(chosen["settings"], Settings)
        usual = msgspec.to_builtins(usual_customs(settings))
        return Setup(settings, msgspec.convert(usual | chosen, Customs))
    return None
