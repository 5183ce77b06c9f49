"""The steps that make a new pile when seats leave, without opening anyone's hand."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from p2p_sequence.crypto import dleq, knowledge
from p2p_sequence.crypto.elgamal import Ciphertext, decode_ciphertexts, flatten
from p2p_sequence.crypto.group import SCALAR_SIZE, BadEncoding, Point, decode_points
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.game import Game
from p2p_sequence.table.log.dealing import begin_shuffle, check_shares, play_on
from p2p_sequence.table.log.deck import strike, unmask
from p2p_sequence.table.log.state import Foul, State
from p2p_sequence.wire.bodies import Blind, Recast, Tag

_RECAST_PROOF = 3 * SCALAR_SIZE


def after_drop(state: State, leavers: Collection[int]) -> State:
    game, seats = state.game, state.seats_of(leavers)
    state = replace(state, writers=tuple(each for each in state.writers if each not in leavers))
    replaced = state.stand_ins and game.survives(seats)
    if replaced:
        heirs = {seat: state.holders[game.heir(seat, seats)] for seat in seats}
        holders = tuple(heirs.get(seat, writer) for seat, writer in enumerate(state.holders))
        state = replace(state, holders=holders)
    if not state.dealt:
        game = Game.start(game.settings, 0, game.absent.union(() if replaced else seats))
        return replace(state, game=game, cut=None).for_all("close" if game.result else "commit")
    game = game.with_stand_ins(seats) if replaced else game.without(seats)
    hands = {seat: hand for seat, hand in state.hands.items() if seat not in seats}
    state = replace(state, game=game, hands=hands, pile=(), purpose="new pile")
    if game.result:
        return play_on(state)
    return begin_shuffle(state, (n for n in range(len(DECK)) if n not in state.discards))


def judge_recast(state: State, writer: int, body: Recast) -> tuple[Ciphertext, ...]:
    hand = state.held_by(writer)
    cards = decode_ciphertexts(body.cards, len(hand))
    if len(body.proofs) != _RECAST_PROOF * len(hand):
        raise BadEncoding("the wrong number of proofs")
    for n, (held, card) in enumerate(zip(hand, cards, strict=True)):
        claim = knowledge.same_card(state.keys[writer], held.ciphertext, state.joint, card)
        proof = body.proofs[n * _RECAST_PROOF : (n + 1) * _RECAST_PROOF]
        if not knowledge.verify(claim, state.context(writer), proof):
            raise Foul("recast proof")
    return cards


def after_recast(state: State, hands: Mapping[int, tuple[Ciphertext, ...]]) -> State:
    held = (card for hand in hands.values() for card in hand)
    return replace(state, deck=(*state.deck, *held)).in_turn("blind", "tag")


def judge_blind(state: State, writer: int, body: Blind) -> tuple[Ciphertext, ...]:
    # A zero secret would make this the identity, which has no encoding.
    [key] = decode_points(body.key, 1)
    cards = decode_ciphertexts(body.cards, len(state.deck))
    before, after = flatten(state.deck), flatten(cards)
    if not dleq.verify_all("blind", state.context(writer), key, before, after, body.proof):
        raise Foul("blind proof")
    return cards


def after_blind(state: State, decks: Mapping[int, tuple[Ciphertext, ...]]) -> State:
    [deck] = decks.values()
    return replace(state, deck=deck).in_turn("blind", "tag")


def judge_tag(state: State, writer: int, body: Tag) -> list[Point]:
    points = [card.a for card in state.deck]
    return check_shares(state, writer, "tag", points, body.shares, body.proof)


def after_tag(state: State, shares: Mapping[int, list[Point]]) -> State:
    tags = [unmask(card, given) for card, *given in zip(state.deck, *shares.values(), strict=True)]
    size = len(state.pile)
    return play_on(replace(state, pile=tuple(strike(state.pile, tags[:size], tags[size:]))))
