"""The steps that make keys, shuffle and draw.

Each phase has a `judge_` function, which checks one writer's body and returns what it establishes,
and an `after_` function, which takes the judged bodies of a complete step to the next state.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from p2p_sequence.crypto import dleq, knowledge, shuffle
from p2p_sequence.crypto.elgamal import Ciphertext, decode_ciphertexts
from p2p_sequence.crypto.group import IDENTITY, Point, decode_points, total
from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.cut import cut_for_dealer
from p2p_sequence.rules.game import Game
from p2p_sequence.table.log.deck import Sealed, Unplayable, bases, face_up, unmask
from p2p_sequence.table.log.state import Foul, Mix, State
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire.bodies import Commit, DeckPosition, Draw, Prove, Reveal, Shuffle


def after_agree(state: State, _: Mapping[int, None]) -> State:
    return state.for_all("commit")


def commitment(table: bytes, writer: int, share: bytes, nonce: bytes) -> bytes:
    return digest("commit", table, writer, share, nonce)


def judge_commit(state: State, writer: int, body: Commit) -> bytes:
    return body.commitment


def after_commit(state: State, commitments: Mapping[int, bytes]) -> State:
    return replace(state, commitments=commitments, keyed_at=state.head).for_all("reveal")


def judge_reveal(state: State, writer: int, body: Reveal) -> tuple[Point, bytes]:
    [share] = decode_points(body.share, 1)
    if commitment(state.table, writer, body.share, body.nonce) != state.commitments[writer]:
        raise Foul("commitment")
    if not knowledge.verify(knowledge.owns_key(share), state.context(writer), body.proof):
        raise Foul("key proof")
    return share, body.nonce


def after_reveal(state: State, reveals: Mapping[int, tuple[Point, bytes]]) -> State:
    # Only committed values go in. The step's hash would let the last to reveal try many proofs.
    seed = digest("seed", state.table, *(nonce for _, nonce in reveals.values()))
    stream = Stream(seed)
    cut = cut_for_dealer(state.seats, lambda: stream.shuffled(DECK))
    game = Game.start(state.game.settings, cut.dealer, state.game.absent)
    keys = {writer: share for writer, (share, _) in reveals.items()}
    # A host can try charters until two read alike, but it has no say in the seed.
    words = state.words if state.version == 1 else words_for(digest("words", seed))
    state = replace(state, game=game, cut=cut, keys=keys, words=words, purpose="deal")
    return begin_shuffle(state, stream.shuffled(range(len(DECK))))


def begin_shuffle(state: State, cards: Iterable[int]) -> State:
    joint = total(state.keys[writer] for writer in state.writers)
    if joint == IDENTITY:
        raise Unplayable("the key shares cancel out")
    deck = face_up(cards, joint)
    return replace(state, joint=joint, deck=deck, mixes={}, phase="shuffle", due=state.writers[:1])


def judge_shuffle(state: State, writer: int, body: Shuffle) -> tuple[Ciphertext, ...]:
    return decode_ciphertexts(body.cards, len(state.deck))


def after_shuffle(state: State, decks: Mapping[int, tuple[Ciphertext, ...]]) -> State:
    [(writer, deck)] = decks.items()
    mix = Mix(state.head, shuffle.Statement(state.joint, state.deck, deck))
    return replace(state, deck=deck, mixes={**state.mixes, writer: mix}).in_turn("shuffle", "prove")


def judge_prove(state: State, writer: int, body: Prove) -> None:
    proof = shuffle.Proof(body.commitments, body.chain, body.scalars)
    if not shuffle.verify(state.mixes[writer].statement, proof, state.context(writer)):
        raise Foul("shuffle proof")


def after_prove(state: State, proofs: Mapping[int, None]) -> State:
    pile = tuple(Sealed(DeckPosition(state.shuffles, n), card) for n, card in enumerate(state.deck))
    state = replace(
        state, pile=pile, mixes={}, shuffles=state.shuffles + 1, proofs=state.proofs + len(proofs)
    )
    if state.purpose == "new pile":
        return state.for_all("recast")
    if state.purpose == "reshuffle":
        state = replace(state, game=state.game.reshuffled(), discards=())
    return play_on(state)


def due_from(state: State, writer: int) -> list[Sealed]:
    """The cards now drawn by others' seats, which are all that this writer gives shares for."""
    drawn = zip(state.pile, state.game.draws, strict=False)
    return [card for card, seat in drawn if state.holders[seat] != writer]


def judge_draw(state: State, writer: int, body: Draw) -> dict[DeckPosition, Point]:
    cards = due_from(state, writer)
    shares = check_shares(state, writer, "draw", bases(cards), body.shares, body.proof)
    return {card.position: share for card, share in zip(cards, shares, strict=True)}


def read_draw(state: State, writer: int, body: Draw) -> dict[DeckPosition, Point]:
    positions = [card.position for card in due_from(state, writer)]
    return dict(zip(positions, decode_points(body.shares, len(positions)), strict=True))


def check_shares(
    state: State, writer: int, label: str, points: list[Point], data: bytes, proof: bytes
) -> list[Point]:
    shares = decode_points(data, len(points))
    if not dleq.verify_all(label, state.context(writer), state.keys[writer], points, shares, proof):
        raise Foul("share proof")
    return shares


def after_draw(state: State, shares: Mapping[int, Mapping[DeckPosition, Point]]) -> State:
    hands, draws = dict(state.hands), state.game.draws
    for (position, card), to in zip(state.pile, draws, strict=False):
        others = (
            given[position] for writer, given in shares.items() if writer != state.holders[to]
        )
        held = Sealed(position, Ciphertext(card.a, unmask(card, others)))
        hands[to] = (*hands.get(to, ()), held)
    pile = state.pile[len(draws) :]
    return play_on(replace(state, hands=hands, pile=pile, game=state.game.drawn(), dealt=True))


def play_on(state: State) -> State:
    """The step that the engine calls for."""
    match state.game.needs:
        case "draw":
            drawers = {state.holders[seat] for seat in state.game.draws}
            givers = tuple(writer for writer in state.writers if drawers != {writer})
            # A writer that holds every seat needs nobody's share, so its draw takes no step.
            return replace(state, phase="draw", due=givers) if givers else after_draw(state, {})
        case "reshuffle":
            return begin_shuffle(replace(state, purpose="reshuffle"), state.discards)
        case "move":
            return replace(state, phase="move", due=(state.holders[state.game.mover],))
        case "nothing":
            return state.for_all("close")
