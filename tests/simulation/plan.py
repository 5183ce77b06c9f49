"""From a seed to a table, and to everything that will go wrong at it."""

from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import NamedTuple

from p2p_sequence.rules.settings import RULE_SETS, Settings
from tests.table.cheats import SEAT_TRICKS, TRICKS

TABLES = {
    (2, 2): 14,
    (3, 3): 30,
    (4, 2): 32,
    (6, 2): 7,
    (6, 3): 7,
    (8, 2): 2,
    (9, 3): 2,
    (10, 2): 2,
    (12, 2): 1,
    (12, 3): 1,
}
"""Players and teams, with a weight. Small tables cost less and reach the same code."""

LONG_WAIT = 60.0
"""Longer than any storm, with time to spare for links to come back."""


class Mishap(NamedTuple):
    at: float
    kind: str
    arguments: tuple


@dataclass(frozen=True)
class Plan:
    seed: int
    temper: str
    """`patient` peers outwait every fault. `hasty` ones do not, and `flapping` is aimed at them."""
    settings: Settings
    version: int
    holders: tuple[int, ...]
    """By seat, its computer. At version 1, only the host holds more than one: its bots."""
    stand_ins: bool
    storm: float
    """Seconds until the network is sound again."""
    waits: dict[int, float]
    people: frozenset[int]
    """Peers at which a person votes, and sometimes thinks better of it."""
    never_linked: frozenset[tuple[int, int]]
    lag: float
    cheat: tuple[int, str] | None
    mishaps: tuple[Mishap, ...]
    drill: bool = False
    """Only votes: the deal is held back, and the seed ends when the shuffles would begin."""
    vote_loss: float = 0

    def __str__(self) -> str:
        table = self.settings
        cheat = f", computer {self.cheat[0]} tries {self.cheat[1]}" if self.cheat else ""
        return (
            f"{self.temper}, {table.players} players in {table.teams} teams, {table.rules}, "
            f"version {self.version}, holders {self.holders}, stand-ins {self.stand_ins}{cheat}"
        )


def plan_for(seed: int) -> Plan:
    rng = Random(f"plan {seed}")
    temper = rng.choices(("patient", "hasty", "flapping"), (3, 3, 4))[0]
    tables = {table: n for table, n in TABLES.items() if temper != "flapping" or 2 < table[0] < 8}
    [(players, teams)] = rng.choices(list(tables), list(tables.values()))
    # Only a long game empties the pile.
    target = 4 if players < 6 and temper != "flapping" and rng.random() < 0.1 else 1
    settings = Settings(players, teams, rng.choice(RULE_SETS), target)
    version, holders, stand_ins = _seating(rng, players)
    peers = sorted(set(holders))
    storm = rng.uniform(5, 30)
    cheat = _cheat(rng, peers, version) if temper != "flapping" and rng.random() < 0.35 else None
    honest = [peer for peer in peers if not cheat or peer != cheat[0]]
    mishaps = _departures(rng, honest, storm, cheat)
    if temper == "flapping":
        mishaps += _flaps(rng, peers, storm)
    mishaps += [_fault(rng, peers, honest, storm) for _ in range(rng.randint(2, 12))]
    mishaps += _old_copies(seed, peers, honest, storm)
    shortest = {"patient": (LONG_WAIT,), "hasty": (2, 4, 8, 15), "flapping": (0, 1, 2, 3)}[temper]
    wait, alike = rng.choice(shortest), rng.random() < 0.6
    # A gap in the mesh lasts the whole game, so it must not hang on a peer that may go.
    going = {mishap.arguments[0] for mishap in mishaps if mishap.kind in ("quit", "resign")}
    return Plan(
        seed=seed,
        temper=temper,
        settings=settings,
        version=version,
        holders=holders,
        stand_ins=stand_ins,
        storm=storm,
        waits={peer: wait if alike else rng.choice(shortest) for peer in peers},
        people=frozenset(peer for peer in peers if rng.random() < 0.15),
        never_linked=_gaps(rng, peers, [peer for peer in honest if peer not in going]),
        lag=rng.choice((0.002, 0.03, 0.15, 0.5)),
        cheat=cheat,
        mishaps=tuple(sorted(mishaps)),
    )


def drill_for(seed: int) -> Plan:
    rng = Random(f"drill {seed}")
    settings = Settings.choose(rng.choice((3, 4, 4, 6, 6, 6)))
    version, holders, stand_ins = _seating(rng, settings.players, fewest=3)
    peers = sorted(set(holders))
    storm = rng.uniform(8, 19)
    mishaps = [
        Mishap(rng.uniform(0.7, storm / 2), rng.choice(("quit", "resign")), (peer,))
        for peer in rng.sample(peers, rng.choice((0, 1, 1, 1, 2)))
    ]
    if rng.random() < 0.5:
        mishaps += _flaps(rng, peers, storm)
    mishaps += [_fault(rng, peers, peers, storm) for _ in range(rng.randint(0, 3))]
    mishaps += _old_copies(seed, peers, peers, storm)
    return Plan(
        seed=seed,
        temper="flapping",
        settings=settings,
        version=version,
        holders=holders,
        stand_ins=stand_ins,
        storm=storm,
        waits={peer: rng.choice((0, 2, 2, 3, 5)) for peer in peers},
        people=frozenset(peer for peer in peers if rng.random() < 0.15),
        never_linked=frozenset(),
        lag=rng.choice((0.03, 0.15, 0.3)),
        cheat=None,
        mishaps=tuple(sorted(mishaps)),
        drill=True,
        vote_loss=rng.choice((0, 0.6, 0.9)),
    )


def _seating(rng: Random, players: int, fewest: int = 2) -> tuple[int, tuple[int, ...], bool]:
    """The version, each seat's computer, and whether there are stand-ins."""
    version = rng.choice((1, 2, 2, 2))
    shared = rng.random() < (0.2 if version == 1 else 0.55)
    computers = rng.randint(fewest, players) if shared else players
    if version == 1:
        return 1, (*range(computers), *[0] * (players - computers)), False
    others = [*range(1, computers), *rng.choices(range(computers), k=players - computers)]
    return 2, (0, *rng.sample(others, len(others))), rng.random() < 0.5


def _cheat(rng: Random, peers: list[int], version: int) -> tuple[int, str]:
    tricks = [*TRICKS, *(list(SEAT_TRICKS) * 3 if version == 2 else ())]
    return rng.choice(peers), rng.choice([*tricks, *["fork"] * 12, *["forged_vote"] * 4])


def _departures(rng: Random, honest: list[int], storm: float, cheat) -> list[Mishap]:
    needed = bool(cheat and cheat[1] in TRICKS and TRICKS[cheat[1]].needs_a_leaver)
    count = min(max(needed, rng.choice((0, 0, 0, 1, 1, 2, 3))), len(honest) - 1)
    together = rng.uniform(0, storm) if rng.random() < 0.3 else None
    return [
        Mishap(together or rng.uniform(0, storm), rng.choice(("quit", "resign")), (peer,))
        for peer in rng.sample(honest, count)
    ]


def _fault(rng: Random, peers: list[int], honest: list[int], storm: float) -> Mishap:
    at = rng.uniform(0, storm)
    length = min(rng.expovariate(1 / 5), storm - at)
    match rng.choice(("crash", "crash", "crash", "sleep", "partition", "partition")):
        case "crash":
            return Mishap(at, "crash", (rng.choice(honest), rng.randrange(40), length / 2))
        case "sleep":
            clock = rng.choice(("jumps", "stops", "notices"))
            return Mishap(at, "sleep", (rng.choice(peers), length, clock))
        case _:
            return Mishap(at, "partition", (_cut(rng, peers), length, rng.random() < 0.5))


def _old_copies(seed: int, peers: list[int], honest: list[int], storm: float) -> list[Mishap]:
    """Most are cut off at first, which gives them the time to make another move."""
    rng, mishaps = Random(f"copies {seed}"), []
    for _ in range(rng.choice((0, 0, 1, 2))):
        at, syncs = rng.uniform(1, storm), int(rng.expovariate(1 / rng.choice((3, 40)))) + 1
        peer, downtime = rng.choice(honest), min(rng.uniform(0.1, 3), storm - at)
        mishaps.append(Mishap(at, "old_copy", (peer, syncs, downtime)))
        if rng.random() < 0.7:
            pairs = tuple(pair for pair in combinations(peers, 2) if peer in pair)
            mishaps.append(Mishap(at, "partition", (pairs, min(downtime + 2, storm - at), True)))
    return mishaps


def _flaps(rng: Random, peers: list[int], storm: float) -> list[Mishap]:
    """Outages about as long as a vote takes to start, and upsets timed by the vote itself."""
    mishaps = []
    for _ in range(int(storm * rng.uniform(0.2, 0.8))):
        at = rng.uniform(0.2, storm)
        length = min(rng.uniform(0.5, 5), storm - at)
        mishaps.append(Mishap(at, "partition", (_cut(rng, peers), length, rng.random() < 0.8)))
    return mishaps


def _cut(rng: Random, peers: list[int]) -> tuple[tuple[int, int], ...]:
    pairs = list(combinations(peers, 2))
    if rng.random() < 0.25:
        return tuple(rng.sample(pairs, rng.randint(1, len(pairs))))
    side = rng.sample(peers, rng.choice((1, rng.randint(1, len(peers) // 2))))
    return tuple((one, other) for one, other in pairs if (one in side) != (other in side))


def _gaps(rng: Random, peers: list[int], lasting: list[int]) -> frozenset[tuple[int, int]]:
    """Pairs that can never link. A line through the lasting peers, and spurs, are spared."""
    if rng.random() > 0.25:
        return frozenset()
    line = rng.sample(lasting, len(lasting))
    spared = [{*line[n : n + 2]} for n in range(len(line))]
    spared += [{peer, rng.choice(line)} for peer in peers if peer not in line]
    share = rng.choice((0.4, 1))
    return frozenset(
        pair for pair in combinations(peers, 2) if {*pair} not in spared and rng.random() < share
    )
