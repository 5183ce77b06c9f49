"""Cheating peers: our own `Peer`, with one seat's author replaced by a liar."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.crypto import dleq, knowledge, shuffle
from p2p_sequence.crypto.elgamal import (
    Ciphertext,
    decode_ciphertexts,
    encode_ciphertexts,
    flatten,
    reencrypt,
)
from p2p_sequence.crypto.group import (
    IDENTITY,
    POINT_SIZE,
    G,
    encode_points,
    hash_to_point,
    times,
    total,
)
from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.rules.board import CORNERS, LAYOUT, SPACES_OF
from p2p_sequence.rules.cards import DECK, JACKS
from p2p_sequence.rules.moves import Move
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.dealing import commitment, due_from
from p2p_sequence.table.log.deck import bases, card_points, face_up
from p2p_sequence.table.log.state import State
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import Message, decode, encode
from p2p_sequence.wire.rows import AnySeating
from p2p_sequence.wire.signed import Entry, Signed
from tests.table.seating import key_of


class Trick(NamedTuple):
    phases: tuple[str, ...]
    foul: str
    """The code that the referee must give."""
    forge: Callable[["Liar", State, Message], Message | None]
    """From the honest body to the false one, or to None if there is no occasion yet."""

    @property
    def needs_a_leaver(self) -> bool:
        return self.phases[0] in ("recast", "blind", "tag")


TRICKS: dict[str, Trick] = {}
"""Those that any table gives occasion for."""
SEAT_TRICKS: dict[str, Trick] = {}
"""Those that need a computer with several seats, or a stand-in."""


def trick(phases: str, foul: str, among=TRICKS):
    def register(forge):
        among[forge.__name__] = Trick(tuple(phases.split()), foul, forge)
        return forge

    return register


class Liar(Author):
    def __init__(self, seating: AnySeating, name: str) -> None:
        super().__init__(seating.seed, seating.computer)
        self.honest = Author(seating.seed, seating.computer)
        self.played: list = []
        self._trick = (TRICKS | SEAT_TRICKS)[name]

    def write(self, state: State) -> Message:
        return self._forged(state, super().write(state))

    def play(self, state: State, move: Move) -> Message:
        honest = super().play(state, move)
        body = self._forged(state, honest)
        self.played += [
            (card, move.card)
            for card in state.held_by(self.writer)
            if card.position in honest.positions
        ]
        return body

    def faces(self, state: State):
        return self.hand(state, state.game.mover)

    def secret(self, state: State) -> int:
        return self.key(state.keyed_at)[0]

    def opening(self, state: State, move: object, cards) -> bodies.Play:
        """Any claim at all, with true shares and a true proof for these cards."""
        positions = tuple(card.position for card in cards)
        return bodies.Play(str(move), positions, *self.shares(state, "open", bases(cards)))

    def _forged(self, state: State, body: Message) -> Message:
        due = state.phase in self._trick.phases
        return (self._trick.forge(self, state, body) if due else None) or body


class TwoFaced(Author):
    """Makes one move, and has `second_face` show some peers another."""

    def __init__(self, seating: AnySeating, after: int = 0) -> None:
        super().__init__(seating.seed, seating.computer)
        self.other: Signed | None = None
        self._after = after

    def play(self, state: State, move: Move) -> bodies.Play:
        others = [
            each
            for each in state.game.legal_moves(self.hand(state, state.game.mover))
            if each != move
        ]
        if others and not self.other and state.game.turns >= self._after:
            body = encode(super().play(state, others[0]))
            entry = Entry(state.table, self.writer, state.step, state.head, body)
            self.other = Signed.by(key_of(self.writer), entry)
        return super().play(state, move)

    def second_face(self, message: Message) -> Message:
        if self.other and isinstance(message, Signed):
            said, other = message.read(), self.other.read()
            if isinstance(said, Entry) and replace(said, body=other.body) == other:
                return self.other
        return message


class _Elsewhere:
    """A state whose proofs are bound to some other table or seat."""

    def __init__(self, state: State, table: bytes, shift: int) -> None:
        self._state, self._table, self._shift = state, table, shift

    def __getattr__(self, name: str):
        return getattr(self._state, name)

    def context(self, seat: int) -> bytes:
        return digest("context", self._table, self._state.head, seat + self._shift)


def _entropy() -> Stream:
    return Stream(b"a cheat's")


def _spoilt(points: bytes) -> bytes:
    return encode_points([G]) + points[POINT_SIZE:]


def _borrow_proofs(phase: str, foul: str) -> None:
    TRICKS[f"{phase}_proof_from_another_table"] = Trick(
        (phase,), foul, lambda me, state, _: me.honest.write(_Elsewhere(state, bytes(32), 0))
    )
    TRICKS[f"{phase}_proof_from_another_seat"] = Trick(
        (phase,), foul, lambda me, state, _: me.honest.write(_Elsewhere(state, state.table, 1))
    )


_borrow_proofs("reveal", "key proof")
_borrow_proofs("prove", "shuffle proof")
_borrow_proofs("draw", "share proof")
_borrow_proofs("recast", "recast proof")
_borrow_proofs("blind", "blind proof")
_borrow_proofs("tag", "share proof")


@trick("commit", "malformed")
def body_of_another_phase(me, state, body):
    return bodies.Agree()


@trick("reveal", "commitment")
def reveal_of_another_nonce(me, state, body):
    return replace(body, nonce=bytes(32))


@trick("reveal", "commitment")
def reveal_of_another_share(me, state, body):
    proof = knowledge.prove(knowledge.owns_key(times(7)), state.context(me.writer), [7], _entropy())
    return replace(body, share=encode_points([times(7)]), proof=proof)


@trick("commit reveal", "key proof")
def key_share_without_its_secret(me, state, body):
    share, nonce = encode_points([hash_to_point("rogue", 0)]), bytes(32)
    if state.phase == "commit":
        return bodies.Commit(commitment(state.table, me.writer, share, nonce))
    return replace(body, share=share, nonce=nonce)


@trick("commit reveal", "malformed")
def identity_as_a_key_share(me, state, body):
    share, nonce = encode_points([IDENTITY]), bytes(32)
    if state.phase == "commit":
        return bodies.Commit(commitment(state.table, me.writer, share, nonce))
    proof = knowledge.prove(knowledge.owns_key(IDENTITY), state.context(me.writer), [0], _entropy())
    return bodies.Reveal(share, proof, nonce)


@trick("shuffle", "shuffle proof")
def shuffle_that_duplicates_a_card(me, state, body):
    _, second, *rest = decode_ciphertexts(body.cards, len(state.deck))
    return bodies.Shuffle(encode_ciphertexts([reencrypt(second, state.joint, 5), second, *rest]))


@trick("shuffle", "malformed")
def shuffle_that_drops_a_card(me, state, body):
    return bodies.Shuffle(body.cards[2 * POINT_SIZE :])


@trick("shuffle", "shuffle proof")
def shuffle_that_swaps_in_a_jack(me, state, body):
    _, *rest = decode_ciphertexts(body.cards, len(state.deck))
    [jack] = face_up([DECK.index("JD")], state.joint)
    return bodies.Shuffle(encode_ciphertexts([reencrypt(jack, state.joint, 5), *rest]))


@trick("prove", "shuffle proof")
def proof_of_another_shuffle(me, state, body):
    statement = state.mixes[me.writer].statement
    witness = shuffle.Witness.choose(len(state.deck), _entropy())
    other = statement._replace(after=shuffle.shuffle(state.joint, statement.before, witness))
    return bodies.Prove(*shuffle.prove(other, witness, state.context(me.writer), _entropy()))


@trick("draw", "share proof")
def false_share(me, state, body):
    return replace(body, shares=_spoilt(body.shares))


@trick("draw", "share proof")
def share_under_another_key(me, state, body):
    points = bases(due_from(state, me.writer))
    shares, proof = dleq.multiply_all("draw", state.context(me.writer), 7, points, _entropy())
    return bodies.Draw(encode_points(shares), proof)


@trick("draw", "malformed")
def share_withheld_from_a_batch(me, state, body):
    return replace(body, shares=body.shares[POINT_SIZE:])


@trick("move", "malformed")
def move_that_is_not_one(me, state, body):
    return replace(body, move="7H z99")


@trick("move", "not held")
def card_from_the_pile(me, state, body):
    return me.opening(state, body.move, state.pile[:1]) if state.pile else None


@trick("move", "not held")
def card_from_another_hand(me, state, body):
    other = next(seat for seat in state.seats if state.holders[seat] != me.writer)
    return me.opening(state, body.move, state.hand(other)[:1])


@trick("move", "not held")
def card_played_already(me, state, body):
    for card, face in me.played:
        for move in state.game.legal_moves([face])[:1]:
            return me.opening(state, move, [card])
    return None


@trick("move", "wrong card")
def card_played_as_a_jack(me, state, body):
    held = zip(state.hand(state.game.mover), me.faces(state), strict=True)
    move = state.game.legal_moves(["JD"])[0]
    return me.opening(state, move, [next(card for card, face in held if face != "JD")])


@trick("move", "share proof")
def share_that_opens_a_card_as_a_jack(me, state, body):
    card = state.hand(state.game.mover)[0]
    number = DECK.index("JC" if me.faces(state)[0] == "JD" else "JD")
    share = total((card.ciphertext.b, times(-1, card_points()[number])))
    play = me.opening(state, state.game.legal_moves([DECK[number]])[0], [card])
    return replace(play, shares=encode_points([share]))


@trick("move", "wrong opening")
def move_that_opens_two_cards(me, state, body):
    hand = sorted(state.hand(state.game.mover), key=lambda card: card.position != body.positions[0])
    return me.opening(state, body.move, hand[:2])


@trick("move", "illegal move")
def illegal_space(me, state, body):
    for card in set(me.faces(state)[:1]) - JACKS:
        spaces = (n for n in range(len(LAYOUT)) if n not in (*CORNERS, *SPACES_OF[card]))
        return me.honest.play(state, Move("play", card, next(spaces)))
    return me.honest.play(state, Move("play", me.faces(state)[0], min(CORNERS)))


@trick("move", "illegal move")
def false_dead_card(me, state, body):
    live = [card for card in me.faces(state) if not state.game.chips.is_dead(card)]
    return me.honest.play(state, Move("dead", live[0])) if live else None


@trick("move", "illegal move")
def false_pass(me, state, body):
    forced = Move.read(body.move).kind == "pass"
    return None if forced else me.honest.play(state, Move("pass", me.faces(state)[0]))


@trick("move", "wrong opening")
def pass_that_hides_cards(me, state, body):
    return me.opening(state, Move("pass", me.faces(state)[0]), state.hand(state.game.mover)[:1])


@trick("move", "wrong opening")
def pass_that_shows_one_card_over_and_over(me, state, body):
    hand = state.hand(state.game.mover)
    return me.opening(state, Move("pass", me.faces(state)[0]), hand[:1] * len(hand))


@trick("move", "wrong opening")
def pass_that_shows_a_card_twice(me, state, body):
    hand = state.hand(state.game.mover)
    cards = (*hand, hand[0])[: bodies.LARGEST_HAND]
    return me.opening(state, Move("pass", me.faces(state)[0]), cards) if cards != hand else None


@trick("move", "not held", SEAT_TRICKS)
def card_from_my_other_hand(me, state, body):
    """Its shares and its proof are true, and the move would be legal from the other seat's hand."""
    for seat in set(state.seats_of([me.writer])) - {state.game.mover}:
        for card, face in zip(state.hand(seat), me.hand(state, seat), strict=True):
            for move in state.game.legal_moves([face])[:1]:
                return me.opening(state, move, [card])
    return None


@trick("draw", "malformed", SEAT_TRICKS)
def false_heir_who_keeps_a_stand_ins_shares(me, state, body):
    """It writes as if the seat that passed to another computer had passed to it."""
    inherited = [seat for seat in state.game.draws if not state.hand(seat) and state.dealt]
    holders = tuple(me.writer if n in inherited else w for n, w in enumerate(state.holders))
    if holders == state.holders:
        return None
    shares = (body.shares[n : n + POINT_SIZE] for n in range(0, len(body.shares), POINT_SIZE))
    due = zip(due_from(state, me.writer), shares, strict=True)
    given = due_from(replace(state, holders=holders), me.writer)
    return replace(body, shares=b"".join(share for card, share in due if card in given))


@trick("recast", "recast proof")
def swapped_held_card(me, state, body):
    held = state.held_by(me.writer)
    face = card_points()[DECK.index("JC" if me.hand(state)[-1] == "JD" else "JD")]
    card = reencrypt(Ciphertext(IDENTITY, face), state.joint, 5)
    claim = knowledge.same_card(state.keys[me.writer], held[-1].ciphertext, state.joint, card)
    proof = knowledge.prove(claim, state.context(me.writer), [me.secret(state), 5], _entropy())
    cards = body.cards[: -2 * POINT_SIZE] + encode_ciphertexts([card])
    return bodies.Recast(cards, body.proofs[: -len(proof)] + proof)


@trick("recast", "malformed")
def recast_with_a_spare_proof(me, state, body):
    return replace(body, proofs=body.proofs + bytes(96))


@trick("blind", "malformed")
def zero_blinding_secret(me, state, body):
    cards = encode_points(times(0, point) for point in flatten(state.deck))
    return replace(body, key=encode_points([times(0)]), cards=cards)


@trick("blind", "blind proof")
def uneven_blinding_secret(me, state, body):
    """The held cards get another secret than the pile, so that none would be struck out."""
    points, split = flatten(state.deck), 2 * len(state.pile)
    images, proof = dleq.multiply_all("blind", state.context(me.writer), 5, points, _entropy())
    images[split:] = [times(7, point) for point in points[split:]]
    return bodies.Blind(encode_points([times(5)]), encode_points(images), proof)


@trick("tag", "share proof")
def false_tag_share(me, state, body):
    return replace(body, shares=_spoilt(body.shares))


@trick("show", "share proof")
def false_last_hand(me, state, body):
    return replace(body, shares=_spoilt(body.shares))


def body_of(entry: Entry) -> Message:
    return decode(entry.body, *bodies.BODIES)
