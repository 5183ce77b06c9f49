"""Which computer has the table after a game, and the plan that it begins from.

It is the lowest that stayed and is still here. But a computer that was away may find that the table
has passed on, and two may each open a lobby. So whoever is called says where the table is, and of
two lobbies one gives way.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.session.game.common import GameStage
from p2p_sequence.session.lobby.guest_list import Company
from p2p_sequence.session.options import Setup, usual_customs
from p2p_sequence.session.seating import Seating, everyone, is_person
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.lobby import Member, Occupant, Plan


class Succession:
    """For one time between games. Computers go by their keys."""

    def __init__(self) -> None:
        self.gone: set[bytes] = set()
        """They have said goodbye."""
        self._silent: set[bytes] = set()
        self._named: bytes | None = None

    def line(self, stayers: Sequence[bytes]) -> list[bytes]:
        """Those whose seats are kept, with the one to try as host first. Empty if all have gone."""
        here = [key for key in stayers if key not in self.gone]
        if here and self._silent >= set(here):
            # One who said goodbye may have come back, and have the table again.
            self._silent, self.gone, here = set(), set(), list(stayers)
        return sorted(here, key=lambda key: (key != self._named, key in self._silent))

    def pass_over(self, key: bytes) -> None:
        """It has shown no lobby, though it may still be at the table, or come back to it."""
        self._silent.add(key)
        self._named = None

    def refer_to(self, key: bytes) -> None:
        self._named = key
        self.gone.discard(key)
        self._silent.discard(key)

    def passed_on(self, plan: Plan, host: bytes, me: bytes) -> Plan | None:
        """A first lobby under another of its members, for one who slept through a false start."""
        members = [it.key for it in plan.members]
        if host not in members or host in {me, *self.gone}:
            return None
        return hand_on(plan, [host, *(key for key in members if key != host)], me, {})


def gives_way(mine: Company, rival_has_guests: bool, rival_is_lower: bool) -> bool:
    """Whether my lobby should join a rival's. Of two that say the truth, at most one does.

    A rival's word cannot be checked, so it takes guests from me only if it came before me anyway.
    """
    if mine == "newcomers":
        return False
    if mine == "nobody":
        return rival_has_guests or rival_is_lower
    return rival_has_guests and rival_is_lower


def plan_after(game: GameStage, best_of: int) -> Plan:
    """The table as this game leaves it, for `hand_on`. A person's number is their seat's."""
    lineup, in_play = game.lineup, game.snapshot().game.seats
    seats = tuple(
        Occupant(lineup.keys[it.computer], 0 if it.kind == "bot" else seat, it.name, it.kind, None)
        if seat in in_play or it.kind == "bot"
        else None
        for seat, it in enumerate(game.credits.last)
    )
    members = tuple(_member(name, lineup.keys[n]) for n, name in lineup.computers.items())
    customs = lineup.customs if lineup.version > 1 else usual_customs(lineup.settings)
    return Plan(PROTOCOL_VERSION, terms_of(lineup.settings), customs, members, (), seats, best_of)


def hand_on(plan: Plan, line: Sequence[bytes], me: bytes, names: Mapping[bytes, str]) -> Plan:
    """The same table under the first of `line`, with seats kept for the rest, and nobody ready."""
    host, names = line[0], {**names, **{it.key: it.name for it in everyone(plan)}}
    kept = [None if is_person(it) and it.computer not in (*line, me) else it for it in plan.seats]
    seats = Seating(Setup.of(plan), host, kept).seats
    holders = dict.fromkeys((host, *(seat.computer for seat in seats if seat)))
    return replace(
        plan,
        members=tuple(_member(names[key], key) for key in holders),
        watchers=() if me in holders else (_member(names[me], me),),
        seats=tuple(seats),
    )


def changes_colours(before: Plan, after: Plan) -> bool:
    """Whether the table has been turned round for its new host."""

    def teams(plan: Plan) -> set[tuple[bytes, int, int]]:
        seats = ((n % plan.terms.teams, it) for n, it in enumerate(plan.seats))
        return {(it.computer, it.number, team) for team, it in seats if is_person(it)}

    return not teams(after) <= teams(before)


def _member(name: str, key: bytes) -> Member:
    return Member(name, key, bytes(32), PROTOCOL_VERSION, ready=False, away=False)
