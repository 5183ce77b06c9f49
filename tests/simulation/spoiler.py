"""A cheat that breaks no proof, and tries to stop the table or to turn it against itself.

It signs only with its own key, or sends again what it has heard. The honest computers are a
majority and wait longer than any fault lasts, so all that stay must finish one game together.
"""

from dataclasses import replace as changed
from math import inf
from random import Random

from msgspec.structs import replace

from p2p_sequence.rules.settings import RULE_SETS, Settings
from p2p_sequence.table.gossip.inbox import DROPS, VERSIONS
from p2p_sequence.wire.record import Aside
from p2p_sequence.wire.signed import Drop, Entry, Presence, Signed, Stance
from tests.simulation.node import Node
from tests.simulation.plan import LONG_WAIT, Mishap, Plan, plan_for
from tests.simulation.watch import require
from tests.simulation.world import World
from tests.table.tables import drops_at, says, signed

HIDING = ("a hidden vote", "a hidden signature", "hidden entries")
TRICKS = (
    *HIDING,
    "no stance",
    "no signature",
    "a grudge",
    "two faces",
    "a rising ballot",
    "a ballot out of reach",
    "a ballot left behind",
    "a new start at every beat",
)
LAST = 2**32 - 1
ROUND = 0.5
"""Seconds between two lots of junk and replays."""


def spoiling_for(seed: int) -> Plan:
    """Six computers, of which one cheats and one leaves, in the storm of an ordinary seed."""
    rng = Random(f"spoiler {seed}")
    cheat, leaver, *stayers = rng.sample(range(6), 6)
    storm = rng.uniform(5, 15)
    mishaps = [Mishap(rng.uniform(1, 2), rng.choice(("quit", "resign")), (leaver,))]
    for _ in range(rng.randrange(4)):
        at, (one, other) = rng.uniform(2, storm), sorted(rng.sample(stayers, 2))
        crash = Mishap(at, "crash", (one, rng.randrange(10), 1))
        mishaps.append(rng.choice((crash, Mishap(at, "partition", (((one, other),), 3, True)))))
    return changed(
        plan_for(seed),
        temper="patient",
        settings=Settings(6, rng.choice((2, 3)), rng.choice(RULE_SETS), 1),
        holders=tuple(range(6)),
        storm=storm,
        waits={**dict.fromkeys(range(6), LONG_WAIT), cheat: inf},
        people=frozenset(each for each in stayers if rng.random() < 0.15),
        never_linked=frozenset([tuple(sorted(stayers[:2]))] if rng.random() < 0.3 else ()),
        lag=rng.choice((0.002, 0.03, 0.15)),
        cheat=(cheat, TRICKS[seed % len(TRICKS)]),
        mishaps=tuple(sorted(mishaps)),
    )


class Spoiler(Node):
    """An honest peer, whose messages are changed on their way out."""

    def __init__(self, world: World, computer: int, trick: str) -> None:
        super().__init__(world, world.nodes[computer].seating)
        self._trick = trick
        going = {each.arguments[0] for each in world.plan.mishaps if len(each.arguments) == 1}
        self._favourite, *self._victims = sorted(world.honest - going)
        self._heard: dict[Signed, None] = {}
        self._junk = 0
        self._has_deserted = False
        self._clock.after(ROUND, self._meddle)

    def boot(self) -> None:
        super().boot()
        if self._trick not in HIDING:
            # It gives nobody its signature, so it must not go on as if it had.
            self.peer.voter.carried = lambda: None

    def receive(self, source: int, messages: list) -> None:
        self._heard |= {each: None for each in messages if says(each, Drop | Presence)}
        super().receive(source, messages)

    def _send(self, target: int, messages: list) -> None:
        batch = (self._disguised(target, message) for message in messages)
        super()._send(target, [message for message in batch if message])

    def _disguised(self, target: int, message):
        if isinstance(message, Aside):
            return None
        if not isinstance(message, Signed) or (said := message.read()).writer != self.computer:
            return message
        match said, self._trick:
            case Entry(), "hidden entries":
                return message if target == self._favourite else None
            case Drop(), "a hidden signature":
                return message if target == self._favourite else None
            case Drop(), trick if trick not in HIDING:
                return None
            case Presence(), "a new start at every beat" if said.stance.leavers:
                stance = said.stance if said.beat % 2 else Stance(0, (), ())
                return signed(replace(said, boot=said.boot + said.beat, stance=stance))
            case Presence(), _ if said.stance.leavers:
                return signed(replace(said, stance=self._stance(target, said)))
        return message

    def _stance(self, target: int, presence: Presence) -> Stance:
        ballot, leavers = presence.stance.ballot, presence.stance.leavers
        match self._trick:
            case "no stance":
                return Stance(0, (), ())
            case "two faces" if target != self._favourite:
                return Stance(0, (), ())
            case "a grudge":
                return Stance(ballot, tuple(sorted({*leavers, self._favourite})), ())
            case "a rising ballot":
                return Stance(ballot + 1, leavers, ())
            case "a ballot out of reach":
                return Stance(LAST, leavers, ())
            case "a ballot left behind":
                return Stance(0, leavers, ())
        return presence.stance

    def _meddle(self) -> None:
        if not self.running:
            return
        self._clock.after(ROUND, self._meddle)
        state, send = self.peer.chain.state, self._world.network.send
        if state.phase == "agree":
            return
        [alone] = drops_at(state, [each for each in state.writers if each != self.computer])
        # It can never be placed, and is later than any Drop that can.
        count = 1 if self._junk else DROPS
        junk = [signed(replace(alone, step=LAST, ballot=self._junk + n)) for n in range(count)]
        self._junk += count
        for step in (state.step, state.step + 1) if self._trick == "hidden entries" else ():
            nowhere = Entry(state.table, self.computer, step, bytes(32), b"")
            junk += [signed(replace(nowhere, body=bytes([n]))) for n in range(VERSIONS)]
        start = self._rng.randrange(len(self._heard) + 1)
        replays = list(self._heard)[start : start + 8]
        for victim in self._victims:
            send(self.computer, victim, [*junk, Aside(tuple(junk[:1])), *replays])
        if self._trick == "a hidden vote" and state.moves and not self._has_deserted:
            self._has_deserted = True
            self._world.watch.sent(self, [signed(alone)])
            send(self.computer, self._favourite, [signed(alone)])


class SpoiledWorld(World):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.nodes[plan.cheat[0]] = Spoiler(self, *plan.cheat)

    def run(self) -> "SpoiledWorld":
        super().run()
        stayers = [self.nodes[each] for each in self.honest if not self.nodes[each].fate]
        results = {node.peer.chain.result for node in stayers}
        require(len(results) == 1, "the honest majority did not finish one game together")
        cheat, trick = self.plan.cheat
        dropped = cheat not in stayers[0].peer.chain.state.writers
        self.tally[f"{trick}: {'went on without it' if dropped else 'did no harm'}"] += 1
        return self

    def _corrupt(self, node: Node, trick: str) -> None:
        """The spoiler needs nothing more."""
