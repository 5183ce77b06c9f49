"""The steps that show cards: a move, and the open hands at the close."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move, MoveError
from p2p_sequence.table.events import Moved
from p2p_sequence.table.log.dealing import check_shares, play_on
from p2p_sequence.table.log.deck import Sealed, bases, card_number, unmask
from p2p_sequence.table.log.state import Foul, State
from p2p_sequence.wire.bodies import DeckPosition, Play, Show


class JudgedMove(NamedTuple):
    move: Move
    game: Game
    opened: dict[DeckPosition, int]
    """The card that leaves the hand comes first."""


def judge_move(state: State, writer: int, body: Play) -> JudgedMove:
    try:
        move = Move.read(body.move)
    except MoveError:
        raise Foul("malformed", "move") from None
    hand = {card.position: card for card in state.hand(state.game.mover)}
    if any(position not in hand for position in body.positions):
        raise Foul("not held")
    expected = len(hand) if move.kind == "pass" else 1
    if not len(body.positions) == len(set(body.positions)) == expected:
        raise Foul("wrong opening")
    opened = _open(state, writer, [hand[position] for position in body.positions], body)
    faces = [DECK[number] for number in opened.values()]
    if faces[0] != move.card:
        raise Foul("wrong card", faces[0], move.card)
    try:
        return JudgedMove(move, state.game.play(move, faces), opened)
    except MoveError:
        raise Foul("illegal move", str(move)) from None


def after_move(state: State, plays: Mapping[int, JudgedMove]) -> State:
    [(move, game, opened)] = plays.values()
    seat = state.game.mover
    position, number = next(iter(opened.items()))
    hand = tuple(card for card in state.hand(seat) if card.position != position)
    state = replace(
        state,
        game=game,
        hands={**state.hands, seat: hand},
        discards=(*state.discards, number),
        opened=opened,
        last_move=Moved(state.moves + 1, seat, move, sum(game.scores) - sum(state.game.scores)),
    )
    return play_on(state)


def after_close(state: State, _: Mapping[int, None]) -> State:
    holders = tuple(writer for writer in state.writers if state.held_by(writer))
    return replace(state, phase="show" if holders else "done", due=holders)


def judge_show(state: State, writer: int, body: Show) -> dict[DeckPosition, int]:
    return _open(state, writer, state.held_by(writer), body)


def after_show(state: State, hands: Mapping[int, Mapping[DeckPosition, int]]) -> State:
    opened = {position: number for hand in hands.values() for position, number in hand.items()}
    return replace(state, phase="done", due=(), opened=opened)


def _open(
    state: State, writer: int, cards: Sequence[Sealed], body: Play | Show
) -> dict[DeckPosition, int]:
    shares = check_shares(state, writer, "open", bases(cards), body.shares, body.proof)
    return {
        card.position: card_number(unmask(card.ciphertext, [share]))
        for card, share in zip(cards, shares, strict=True)
    }
