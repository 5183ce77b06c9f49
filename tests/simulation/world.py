"""One seed, from the charter to the last record."""

from collections import Counter
from random import Random

from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.signed import Signed
from tests.simulation.clock import Clock
from tests.simulation.network import Network, pair_of
from tests.simulation.node import Node
from tests.simulation.outcome import check_outcome
from tests.simulation.plan import Plan
from tests.simulation.watch import Watch, require
from tests.table.cheats import Liar, TwoFaced
from tests.table.memo import shared_verifications
from tests.table.seating import charter2_for, charter_for, seatings_for
from tests.table.tables import drops_at, signed

TIME_TO_FINISH = 400.0
"""Simulated seconds after the storm."""


class SelfChecking(Chain):
    """A liar's chain, which checks its own proofs too, and so knows when it has fouled."""

    def offer(self, item, entry, **_) -> bool:
        return super().offer(item, entry)


class World:
    def __init__(self, plan: Plan) -> None:
        if plan.version == 1:
            charter = charter_for(plan.settings, plan.holders.count(0) - 1, plan.seed)
        else:
            charter = charter2_for(plan.settings, plan.holders, plan.seed, stand_ins=plan.stand_ins)
        self.plan = plan
        self.clock = Clock()
        self.tally: Counter[str] = Counter()
        self.lineup = lineup_of(charter)
        self.nodes = {seat: Node(self, each) for seat, each in seatings_for(charter).items()}
        self.honest = set(self.nodes).difference(plan.cheat[:1] if plan.cheat else ())
        self.reached_the_honest: set = set()
        self.network = Network(plan, self.clock, self.nodes)
        self.watch = Watch(self)
        self._rng = Random(f"world {plan.seed}")
        self._spite = self._rng.choice((0.05, 0.1, 0.3))
        self._two_faced: TwoFaced | None = None

    @property
    def has_forked(self) -> bool:
        return bool(self._two_faced and self._two_faced.other)

    @property
    def has_fouled(self) -> bool:
        """A cheat's own referee is honest, and so knows. The Show step alone may go unread."""
        if not self.plan.cheat or self.has_forked:
            return False
        chain = self.nodes[self.plan.cheat[0]].peer.chain
        if not chain.accusation or chain.state.game.result:
            return False
        # One who is cut off may foul and give up before anyone has heard it.
        return not self.reached_the_honest.isdisjoint(chain.accusation.evidence)

    def run(self) -> "World":
        """Raises `Broken`, or whatever a peer raised."""
        with shared_verifications({}):
            self._begin()
            honest = [self.nodes[seat] for seat in self.honest]
            while not self._is_at_rest(honest):
                stuck = [node.computer for node in honest if not node.settled]
                require(self.clock.now < self.plan.storm + TIME_TO_FINISH, f"{stuck} never finish")
                self.clock.run(self.clock.now + 1)
            check_outcome(self)
        self._count()
        return self

    def vote_stirred(self, seat: int) -> None:
        """Chance alone seldom strikes between a vote's messages, so some faults wait for them."""
        rng, left = self._rng, self.plan.storm - self.clock.now
        if self.plan.temper != "flapping" or left <= 0 or rng.random() > self._spite:
            return
        delay, length = rng.uniform(0, self.plan.lag), min(left, rng.uniform(0.5, 12))
        match rng.choice(("crash", "isolate", "split", "split")):
            case "crash":
                self.nodes[seat].crash(rng.randrange(6), length)
                return
            case "isolate":
                side = {seat}
            case _:
                side = {seat, *rng.sample(sorted(self.nodes), len(self.nodes) // 3)}
        pairs = [pair_of(one, other) for one in side for other in self.nodes if other not in side]
        self.clock.after(delay, self.network.partition, pairs, length, rng.random() < 0.6)

    def _is_at_rest(self, honest: list[Node]) -> bool:
        # Patient peers stay at the closing screen, where late evidence can still reach them.
        lingering = self.plan.temper == "patient" and self.plan.cheat
        calm = not lingering or self.clock.now > self.plan.storm + 15
        return calm and all(node.settled for node in honest)

    def _begin(self) -> None:
        for node in self.nodes.values():
            node.boot()
        if self.plan.cheat:
            self._corrupt(self.nodes[self.plan.cheat[0]], self.plan.cheat[1])
        self.network.start()
        for at, kind, arguments in self.plan.mishaps:
            if kind == "partition":
                self.clock.after(at, self.network.partition, *arguments)
            else:
                self.clock.after(at, getattr(self.nodes[arguments[0]], kind), *arguments[1:])

    def _corrupt(self, node: Node, trick: str) -> None:
        if trick == "forged_vote":
            self.clock.after(self._rng.uniform(0, self.plan.storm), self._forge_vote, node)
        elif trick == "fork":
            cheat = self._two_faced = TwoFaced(node.seating, after=self._rng.randrange(20))
            deceived = self._rng.sample(sorted(self.honest), (len(self.honest) + 1) // 2)
            node.peer.authors[node.computer] = cheat
            node.disguise = lambda to, said: cheat.second_face(said) if to in deceived else said
        else:
            node.peer.authors[node.computer] = Liar(node.seating, trick)
            node.peer.chain.__class__ = SelfChecking

    def _forge_vote(self, node: Node) -> None:
        if len(self.honest) < 2:
            return
        state, victim = node.peer.chain.state, self._rng.choice(sorted(self.honest))
        leavers = self.lineup.writers_of([victim])
        votes: list[Signed] = [signed(drop, by=node.computer) for drop in drops_at(state, leavers)]
        self.watch.sent(node, votes)
        for target in self.honest:
            self.network.send(node.computer, target, votes)

    def _count(self) -> None:
        chains = [self.nodes[seat].peer.chain for seat in self.honest]
        states = self.watch.states.values()
        self.tally.update(
            {
                "moves": max(chain.verdict().moves for chain in chains),
                "drops": len({each for chain in chains for each in chain.drop_hashes}),
                "new piles": sum(state.phase == "tag" for state in states),
                "reshuffles": sum(s.phase == "prove" and s.purpose == "reshuffle" for s in states),
                "games with stand-ins": int(any(s.holders != self.lineup.holders for s in states)),
                "disputed endings": int(any(chain.disputed for chain in chains)),
                "cheats named": int(any(chain.accusation for chain in chains)),
                "told that they were dropped": sum(n.fate == "ousted" for n in self.nodes.values()),
            }
        )
