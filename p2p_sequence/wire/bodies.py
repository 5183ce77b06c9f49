"""What an entry can say: one body for each kind of step."""

from typing import Annotated

from p2p_sequence.rules.cards import DECK
from p2p_sequence.wire.codec import Array, Int, Message, Nested, Text
from p2p_sequence.wire.fields import Bytes32, Bytes64, Number, Packed

LARGEST_HAND = 8


class Agree(Message, tag="agree", frozen=True):
    """The entry around it names the table, and so signs the charter."""


class Commit(Message, tag="commit", frozen=True):
    commitment: Bytes32


class Reveal(Message, tag="reveal", frozen=True):
    share: Packed
    proof: Bytes64
    nonce: Bytes32


class Shuffle(Message, tag="shuffle", frozen=True):
    cards: Packed


class Prove(Message, tag="prove", frozen=True):
    commitments: Packed
    chain: Packed
    scalars: Packed


class Draw(Message, tag="draw", frozen=True):
    shares: Packed
    proof: Bytes64


class DeckPosition(Message, tag="position", frozen=True):
    shuffle: Number
    index: Annotated[int, Int(len(DECK) - 1)]


Positions = Annotated[tuple[DeckPosition, ...], Array(Nested(DeckPosition), LARGEST_HAND)]


class Play(Message, tag="move", frozen=True):
    """The first position is the card that leaves the hand. A pass opens all the others too."""

    move: Annotated[str, Text(8)]
    positions: Positions
    shares: Packed
    proof: Bytes64


class Recast(Message, tag="recast", frozen=True):
    cards: Packed
    proofs: Packed


class Blind(Message, tag="blind", frozen=True):
    key: Packed
    cards: Packed
    proof: Bytes64


class Tag(Message, tag="tag", frozen=True):
    shares: Packed
    proof: Bytes64


class Close(Message, tag="close", frozen=True):
    """The entry around it names the last step, and so signs the result."""


class Show(Message, tag="show", frozen=True):
    shares: Packed
    proof: Bytes64


BODIES = (Agree, Commit, Reveal, Shuffle, Prove, Draw, Play, Recast, Blind, Tag, Close, Show)
