"""One seat's secrets, and the bodies that it writes with them.

Every secret derives from one seed, a purpose and the hash of the step before. So no secret serves
twice, and saving the seed saves them all. No method takes a position from outside: the state alone
decides which cards get a share.
"""

from collections.abc import Sequence

from p2p_sequence.crypto import dleq, knowledge, shuffle
from p2p_sequence.crypto.elgamal import (
    Ciphertext,
    encode_ciphertexts,
    flatten,
    reencrypt,
)
from p2p_sequence.crypto.group import IDENTITY, Point, encode_points, random_scalar, times
from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.rules.cards import DECK, Card
from p2p_sequence.rules.moves import Move
from p2p_sequence.table.log.dealing import commitment, due_from
from p2p_sequence.table.log.deck import Sealed, bases, card_number, card_points, unmask
from p2p_sequence.table.log.state import State
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import Message


class Author:
    def __init__(self, seed: bytes, seat: int) -> None:
        self.seat = seat
        self._seed = seed
        self._seen: dict[Sealed, int] = {}

    def hand(self, state: State) -> tuple[Card, ...]:
        return tuple(DECK[self._look(state, card)] for card in state.hand(self.seat))

    def write(self, state: State) -> Message:
        """My body for any step but a move, which takes a decision."""
        match state.phase:
            case "agree":
                return bodies.Agree()
            case "commit":
                secret, nonce = self.key(state.head)
                share = encode_points([times(secret)])
                return bodies.Commit(commitment(state.table, self.seat, share, nonce))
            case "reveal":
                return self._reveal(state)
            case "shuffle":
                witness = self.witness(state.head, len(state.deck))
                deck = shuffle.shuffle(state.joint, state.deck, witness)
                return bodies.Shuffle(encode_ciphertexts(deck))
            case "prove":
                return self._prove(state)
            case "draw":
                return bodies.Draw(*self.shares(state, "draw", bases(due_from(state, self.seat))))
            case "recast":
                return self._recast(state)
            case "blind":
                return self._blind(state)
            case "tag":
                return bodies.Tag(*self.shares(state, "tag", [card.a for card in state.deck]))
            case "close":
                return bodies.Close()
            case "show":
                return bodies.Show(*self.shares(state, "open", bases(state.hand(self.seat))))
            case "move" | "done":
                raise ValueError(f"nothing is written unasked in the {state.phase} phase")

    def play(self, state: State, move: Move) -> bodies.Play:
        cards = list(state.hand(self.seat))
        # Always playing the older twin would tell the table that no older card has this face.
        twins = [n for n, face in enumerate(self.hand(state)) if face == move.card]
        played = cards.pop(twins[self._entropy("twin", state.head).below(len(twins))])
        shown = [played, *cards] if move.kind == "pass" else [played]
        positions = tuple(card.position for card in shown)
        return bodies.Play(str(move), positions, *self.shares(state, "open", bases(shown)))

    def key(self, keyed_at: bytes) -> tuple[int, bytes]:
        """The secret of my key share, and the nonce that I commit to with it."""
        stream = self._entropy("key", keyed_at)
        return random_scalar(stream), stream.block()

    def witness(self, parent: bytes, size: int) -> shuffle.Witness:
        return shuffle.Witness.choose(size, self._entropy("shuffle", parent))

    def shares(self, state: State, label: str, points: Sequence[Point]) -> tuple[bytes, bytes]:
        secret, _ = self.key(state.keyed_at)
        entropy = self._entropy("shares", state.head)
        shares, proof = dleq.multiply_all(label, state.context(self.seat), secret, points, entropy)
        return encode_points(shares), proof

    def _reveal(self, state: State) -> bodies.Reveal:
        secret, nonce = self.key(state.keyed_at)
        share, entropy = times(secret), self._entropy("reveal", state.head)
        claim = knowledge.owns_key(share)
        proof = knowledge.prove(claim, state.context(self.seat), [secret], entropy)
        return bodies.Reveal(encode_points([share]), proof, nonce)

    def _prove(self, state: State) -> bodies.Prove:
        parent, statement = state.mixes[self.seat]
        witness, entropy = self.witness(parent, len(state.deck)), self._entropy("prove", state.head)
        return bodies.Prove(*shuffle.prove(statement, witness, state.context(self.seat), entropy))

    def _recast(self, state: State) -> bodies.Recast:
        secret, _ = self.key(state.keyed_at)
        entropy = self._entropy("recast", state.head)
        cards, proofs = [], []
        for held in state.hand(self.seat):
            mask, face = random_scalar(entropy), card_points()[self._look(state, held)]
            card = reencrypt(Ciphertext(IDENTITY, face), state.joint, mask)
            claim = knowledge.same_card(state.keys[self.seat], held.ciphertext, state.joint, card)
            cards.append(card)
            proofs.append(knowledge.prove(claim, state.context(self.seat), [secret, mask], entropy))
        return bodies.Recast(encode_ciphertexts(cards), b"".join(proofs))

    def _blind(self, state: State) -> bodies.Blind:
        entropy = self._entropy("blind", state.head)
        secret, context = random_scalar(entropy), state.context(self.seat)
        points, proof = dleq.multiply_all("blind", context, secret, flatten(state.deck), entropy)
        return bodies.Blind(encode_points([times(secret)]), encode_points(points), proof)

    def _look(self, state: State, card: Sealed) -> int:
        if card not in self._seen:
            share = times(self.key(state.keyed_at)[0], card.ciphertext.a)
            self._seen[card] = card_number(unmask(card.ciphertext, [share]))
        return self._seen[card]

    def _entropy(self, purpose: str, parent: bytes) -> Stream:
        return Stream(digest("secret", self._seed, self.seat, purpose.encode(), parent))
