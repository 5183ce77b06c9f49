"""What a finished game leaves behind: a line of the score, and the seats of the next lobby."""

from collections.abc import Mapping, Sequence

from p2p_sequence.session.lobby.common import LastGame
from p2p_sequence.session.lobby.seating_plan import BOT_NAMES, SeatingPlan, is_form_of, is_person
from p2p_sequence.session.options import Setup
from p2p_sequence.session.views import Outcome
from p2p_sequence.table.events import Snapshot, Verdict
from p2p_sequence.table.log.charter import Lineup, terms_of
from p2p_sequence.wire.lobby import Member, Occupant, Plan
from p2p_sequence.wire.signed import Computer


def outcome_of(table: bytes, snapshot: Snapshot, verdict: Verdict) -> Outcome:
    """One who left has played the game, but has no share in a win."""
    settings, winner = snapshot.game.settings, verdict.result.winner if verdict.result else None
    teams = tuple(
        tuple(
            player.name
            for seat, player in enumerate(snapshot.players)
            if settings.team(seat) == team and (team != winner or seat in snapshot.game.seats)
        )
        for team in range(settings.teams)
    )
    return Outcome(table.hex(), teams, winner, verdict.is_claim)


def stayers(lineup: Lineup, snapshot: Snapshot) -> list[int]:
    """The computers that may come to the next lobby. The first that is still here hosts it."""
    cheater = snapshot.verdict.cheater if snapshot.verdict else None
    cheat = None if cheater is None else lineup.players[cheater].computer
    staying = {snapshot.players[seat].computer for seat in snapshot.game.seats} - {cheat}
    if snapshot.verdict and snapshot.verdict.disputed_by:
        staying -= {lineup.players[seat].computer for seat in snapshot.verdict.disputed_by}
    return sorted(staying if snapshot.computer is None else staying | {snapshot.computer})


def setup_after(lineup: Lineup) -> Setup:
    """The same terms again, with stand-ins left open unless they were refused."""
    customs = lineup.customs
    stand_ins = None if customs.stand_ins or lineup.version == 1 else False
    return Setup(lineup.settings, stand_ins, customs.clock, customs.hints)


def table_after(
    lineup: Lineup,
    snapshot: Snapshot,
    here: Sequence[int],
    protocols: Mapping[bytes, int],
    me: Computer,
) -> LastGame:
    """The same seats, kept for the computers that are still `here`. The first of them hosts."""
    keys = {computer: lineup.keys[computer] for computer in here}
    host = keys[here[0]]
    seats: list[Occupant | None] = []
    for seat, player in enumerate(snapshot.players):
        # A person for whom a bot is playing keeps their own name.
        if player.kind == "bot" and any(is_form_of(player.name, name) for name in BOT_NAMES):
            seats.append(Occupant(host, 0, player.name, "bot", None))
        elif player.computer in keys and seat in snapshot.game.seats:
            kind = "keyboard" if player.kind == "bot" else player.kind
            seats.append(Occupant(keys[player.computer], seat, player.name, kind, None))
        else:
            seats.append(None)
    plan = SeatingPlan(lineup.settings, host)
    plan.reserve(seats)

    def member(name: str, key: bytes) -> Member:
        protocol = 2 if key == me.key else protocols.get(key, lineup.version)
        return Member(name, key, bytes(32), protocol, False, False)

    holders = {host, *(seat.computer for seat in plan.seats if seat and is_person(seat))}
    members = tuple(member(lineup.computers[n], key) for n, key in keys.items() if key in holders)
    watchers = () if me.key in holders else (member(me.name, me.key),)
    protocol = min(each.protocol for each in members)
    terms = terms_of(lineup.settings)
    after = Plan(protocol, terms, lineup.customs, members, watchers, tuple(plan.seats))
    return LastGame(lineup.table, after, snapshot.verdict is not None, snapshot.computer is None)
