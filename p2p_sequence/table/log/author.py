"""One writer's secrets, and the bodies that it writes with them.

Every secret derives from one seed, a purpose and the hash of the step before. So no secret serves
twice, and saving the seed saves them all. No method takes a position from outside: the state alone
decides which cards get a share.
"""

from collections.abc import Iterable, Sequence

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
    def __init__(self, seed: bytes, writer: int) -> None:
        self.writer = writer
        self._seed = seed
        self._seen: dict[Ciphertext, int] = {}

    def hand(self, state: State, seat: int | None = None) -> tuple[Card, ...]:
        """The hand of one of my seats, or else all of mine end to end."""
        cards = state.held_by(self.writer) if seat is None else state.hand(seat)
        return tuple(DECK[self._look(state, card)] for card in cards)

    def write(self, state: State) -> Message:
        """My body for any step but a move, which takes a decision."""
        match state.phase:
            case "agree":
                return bodies.Agree()
            case "commit":
                secret, nonce = self.key(state.head)
                share = encode_points([times(secret)])
                return bodies.Commit(commitment(state.table, self.writer, share, nonce))
            case "reveal":
                return self._reveal(state)
            case "shuffle":
                witness = self.witness(state.head, len(state.deck))
                deck = shuffle.shuffle(state.joint, state.deck, witness)
                return bodies.Shuffle(encode_ciphertexts(deck))
            case "prove":
                return self._prove(state)
            case "draw":
                return bodies.Draw(*self.shares(state, "draw", bases(due_from(state, self.writer))))
            case "recast":
                return self._recast(state)
            case "blind":
                return self._blind(state)
            case "tag":
                return bodies.Tag(*self.shares(state, "tag", [card.a for card in state.deck]))
            case "close":
                return bodies.Close()
            case "show":
                return bodies.Show(*self.shares(state, "open", bases(state.held_by(self.writer))))
            case "move" | "done":
                raise ValueError(f"nothing is written unasked in the {state.phase} phase")

    def play(self, state: State, move: Move) -> bodies.Play:
        seat = state.game.mover
        cards = list(state.hand(seat))
        # Always playing the older twin would tell the table that no older card has this face.
        twins = [n for n, face in enumerate(self.hand(state, seat)) if face == move.card]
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
        shares, proof = dleq.multiply_all(
            label, state.context(self.writer), secret, points, entropy
        )
        return encode_points(shares), proof

    def _reveal(self, state: State) -> bodies.Reveal:
        secret, nonce = self.key(state.keyed_at)
        share, entropy = times(secret), self._entropy("reveal", state.head)
        claim = knowledge.owns_key(share)
        nonces = _bound(entropy, state, claim.points)
        proof = knowledge.prove(claim, state.context(self.writer), [secret], nonces)
        return bodies.Reveal(encode_points([share]), proof, nonce)

    def _prove(self, state: State) -> bodies.Prove:
        parent, statement = state.mixes[self.writer]
        witness, entropy = self.witness(parent, len(state.deck)), self._entropy("prove", state.head)
        points = (statement.key, *flatten(statement.before), *flatten(statement.after))
        nonces = _bound(entropy, state, points)
        return bodies.Prove(*shuffle.prove(statement, witness, state.context(self.writer), nonces))

    def _recast(self, state: State) -> bodies.Recast:
        secret, _ = self.key(state.keyed_at)
        entropy = self._entropy("recast", state.head)
        cards, proofs = [], []
        for held in state.held_by(self.writer):
            mask, face = random_scalar(entropy), card_points()[self._look(state, held)]
            card = reencrypt(Ciphertext(IDENTITY, face), state.joint, mask)
            claim = knowledge.same_card(state.keys[self.writer], held.ciphertext, state.joint, card)
            cards.append(card)
            nonces = _bound(entropy, state, claim.points)
            proofs.append(
                knowledge.prove(claim, state.context(self.writer), [secret, mask], nonces)
            )
        return bodies.Recast(encode_ciphertexts(cards), b"".join(proofs))

    def _blind(self, state: State) -> bodies.Blind:
        entropy = self._entropy("blind", state.head)
        secret, context = random_scalar(entropy), state.context(self.writer)
        points, proof = dleq.multiply_all("blind", context, secret, flatten(state.deck), entropy)
        return bodies.Blind(encode_points([times(secret)]), encode_points(points), proof)

    def _look(self, state: State, card: Sealed) -> int:
        hidden = card.ciphertext
        if hidden not in self._seen:
            share = times(self.key(state.keyed_at)[0], hidden.a)
            self._seen[hidden] = card_number(unmask(hidden, [share]))
        return self._seen[hidden]

    def _entropy(self, purpose: str, parent: bytes) -> Stream:
        return Stream(digest("secret", self._seed, self.writer, purpose.encode(), parent))


def _bound(entropy: Stream, state: State, statement: Iterable[Point]) -> Stream:
    """A proof's nonces. Using one for two statements would give the secret away.

    The parent already fixes the statement, so hashing it too guards against a fault. Version 1 did
    not, and its games must be written as they began. The proofs in `dleq` do it themselves.
    """
    if state.version == 1:
        return entropy
    return Stream(digest("nonce", entropy.block(), encode_points(statement)))
