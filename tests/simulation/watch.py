"""The invariants that must hold at every instant. `Watch` knows every computer's secrets."""

from collections import defaultdict

from msgspec.structs import replace

from p2p_sequence.crypto.group import encode_points, minus, times
from p2p_sequence.rules.cards import DECK
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.deck import Sealed, card_points
from p2p_sequence.table.log.state import State
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.record import Step
from p2p_sequence.wire.rows import Kept, Voted
from p2p_sequence.wire.signed import Drop, Entry, Signed
from tests.simulation.network import pair_of
from tests.table.cheats import body_of

SOUND_LINK = 4.0
"""Seconds of a working link, after which a peer has had time to say all that it has to say."""


class Broken(Exception):
    """An invariant does not hold."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Broken(problem)


class Watch:
    def __init__(self, world) -> None:
        self.states: dict[bytes, State] = {}
        self.votes: dict[Drop, set[int]] = defaultdict(set)
        """Who has signed each Drop, under the name of seat 0's copy."""
        self._world = world
        self._seen: set[bytes] = set()
        self._entries: dict[tuple[int, bytes], Entry] = {}
        self._drawer: dict[tuple[int, Sealed], int] = {}
        self._faces: dict[Sealed, int | None] = {}
        self._numbers = {point: number for number, point in enumerate(card_points())}
        self._live: dict[int, tuple[bytes, list]] = {}
        self._given_up: set[Drop] = set()

    def carried(self) -> list[Drop]:
        return [drop for drop, signers in self.votes.items() if signers >= set(drop.stayers)]

    def worked(self, node) -> None:
        chain, state = node.peer.chain, node.peer.chain.state
        if node.computer not in self._world.honest:
            return
        for accusation in chain.cheats:
            innocent = self._world.lineup.computer_of[accusation.writer] in self._world.honest
            require(not innocent, f"{node.computer} accuses honest {accusation.writer}")
        if state.head not in self.states:
            self.states[state.head] = state
            self._count_cards(state)
        self._follow_vote(node, state)

    def stopped(self, node) -> None:
        self._live.pop(node.computer, None)

    def went_back(self, node) -> None:
        """An old copy may sign again what no other computer holds. It must not be convicted.

        Likewise a signature that it has forgotten, and that nobody holds, was never given.
        """
        for writer, parent in list(self._entries):
            if self._world.lineup.computer_of[writer] == node.computer:
                del self._entries[writer, parent]
        others = [it.peer for it in self._world.nodes.values() if it is not node and it.running]
        held = {item.payload for peer in others for item in peer._inbox.drops_from(0)}
        held |= {it.payload for peer in others for v in peer.chain.drops.values() for it in v.votes}
        for drop, signers in self.votes.items():
            for writer in signers.intersection(self._world.lineup.writers_of([node.computer])):
                if (payload := encode(replace(drop, seat=writer))) not in held:
                    signers.remove(writer)
                    self._seen.discard(payload)

    def saved(self, node, rows: list) -> None:
        """What is on disk is as good as sent."""
        for row in rows:
            if isinstance(row, Step | Kept):
                self.sent(node, row.items if isinstance(row, Step) else [row.item])
            elif isinstance(row, Voted) and row.stance.signed:
                self._world.tally["ballots signed"] += 1

    def sent(self, node, messages) -> None:
        for item in messages:
            if not isinstance(item, Signed) or item.payload in self._seen:
                continue
            said = item.read()
            if (
                not isinstance(said, Entry | Drop)
                or node.peer.lineup.computer_of[said.writer] != node.computer
            ):
                continue
            self._seen.add(item.payload)
            if isinstance(said, Drop):
                self._note_vote(said)
            elif node.computer in self._world.honest:
                first = self._entries.setdefault((said.writer, said.parent), said)
                require(first == said, f"{said.writer} signed two entries in step {said.step}")
                self._check_shares(said)

    def _note_vote(self, vote: Drop) -> None:
        drop = replace(vote, seat=0)
        self.votes[drop].add(vote.writer)
        self._check_still_dead(drop)

    def _check_still_dead(self, drop: Drop) -> None:
        revived = drop in self._given_up and self.votes[drop] >= set(drop.stayers)
        require(not revived, f"a ballot in step {drop.step} was given up, yet all signed it")

    def _follow_vote(self, node, state: State) -> None:
        head, before = self._live.get(node.computer, (b"", []))
        now = [replace(node.peer.voter.drop(each), seat=0) for each in node.peer.voter.vote.signed]
        self._live[node.computer] = state.head, now
        if head != state.head:
            return
        for drop in before:
            if drop not in now:
                self._world.tally["ballots given up"] += 1
                self._given_up.add(drop)
                self._check_still_dead(drop)
        if now and now[-1] not in before:
            pledged = before[-1].leavers if before else ()
            # A drill withholds entries, so only a signature can be expected of anyone in time.
            if pledged or not self._world.plan.drill:
                for seat in set(now[-1].leavers).difference(pledged):
                    self._check_cause(node, seat)

    def _check_cause(self, node, seat: int) -> None:
        """Nobody signs away a peer who is there, at the same table, and doing its part."""
        world = self._world
        other = world.nodes.get(seat)
        if other is None or seat not in world.honest or not other.awake:
            return
        troubled = world.network.troubled_at[pair_of(node.computer, seat)]
        if world.clock.now - troubled < SOUND_LINK or other.peer.chain.decided:
            return
        against = (drop for drop, signers in self.votes.items() if seat in signers)
        require(
            any(node.computer in drop.leavers for drop in against),
            f"{node.computer} signed away {seat}, who was there and had done nothing",
        )

    def _secret(self, state: State, writer: int) -> int:
        seed = self._world.nodes[self._world.lineup.computer_of[writer]].seating.seed
        return Author(seed, writer).key(state.keyed_at)[0]

    def _check_shares(self, entry: Entry) -> None:
        """Works out what is due from the engine's queue, and not as the dealing code does."""
        body, writer, state = body_of(entry), entry.writer, self.states[entry.parent]
        require(body.tag == state.phase, f"{writer} wrote {body.tag} in a {state.phase} step")
        match body:
            case bodies.Draw():
                require(not state.mixes, f"{writer} gave a share before every shuffle was proved")
                owed = zip(state.pile, state.game.owed, strict=False)
                drawers = {card: to for card, to in owed if state.holders[to] != writer}
                for card, to in drawers.items():
                    first = self._drawer.setdefault((writer, card), to)
                    require(first == to, f"{writer} opened one card to both {first} and {to}")
                due = [card.ciphertext.a for card in drawers]
            case bodies.Play():
                shown = body.positions if body.move.startswith("pass") else body.positions[:1]
                held = {card.position: card.ciphertext.a for card in state.hand(state.game.mover)}
                due = [held[position] for position in shown]
            case bodies.Show():
                require(state.game.result, f"{writer} showed its hand before the end")
                due = [card.ciphertext.a for card in state.held_by(writer)]
            case bodies.Tag():
                due = [card.a for card in state.deck]
                plain = {card.ciphertext.a for card in state.pile}
                require(plain.isdisjoint(due), f"{writer} gave a share for a card not yet blinded")
            case _:
                return
        secret = self._secret(state, writer)
        expected = encode_points(times(secret, point) for point in due)
        require(body.shares == expected, f"{writer} gave a share that was not due")

    def _count_cards(self, state: State) -> None:
        if state.phase not in ("draw", "move"):
            return
        secrets = {writer: self._secret(state, writer) for writer in state.writers}
        joint = sum(secrets.values())
        cards = [*state.discards, *(self._open(card, joint) for card in state.pile)]
        for seat in state.seats:
            cards += [self._open(card, secrets[state.holders[seat]]) for card in state.hand(seat)]
            require(len(state.hand(seat)) == state.game.held[seat], f"{seat} holds a stray card")
            require(state.game.held[seat] <= state.game.settings.hand_size + 1, "a hand has grown")
        whole = len(cards) == len(DECK) and set(cards) == set(range(len(DECK)))
        require(whole, f"the 104 cards are not all there in step {state.step}")
        require(len(state.pile) == state.game.pile, "the engine has miscounted the pile")

    def _open(self, card: Sealed, secret: int) -> int | None:
        if card not in self._faces:
            a, b = card.ciphertext
            self._faces[card] = self._numbers.get(minus(b, times(secret, a)))
        return self._faces[card]
