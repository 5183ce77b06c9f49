"""All that a coalition holds, with every message ever sent, opens only its own hands."""

from itertools import combinations, product

import pytest

from p2p_sequence.crypto.group import POINT_SIZE, decode_points, minus, times, total
from p2p_sequence.rules.cards import DECK
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.deck import card_points
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.signed import Entry
from tests.table.cheats import body_of
from tests.table.tables import Table, says

pytestmark = pytest.mark.usefixtures("both_versions")

FACES = dict(zip(card_points(), DECK, strict=True))


@pytest.fixture(params=["first pile", "new pile"])
def table(request):
    table = Table(3 if request.param == "first pile" else 4).pause(moves=3)
    if request.param == "new pile":
        table.resign(3)
        table.run(lambda: table.state.phase == "move" and table.state.game.absent)
    return table.wait(2)


def secret_of(table, seat):
    return Author(table.seatings[seat].seed, seat).key(table.state.keyed_at)[0]


def published(table, seat):
    """Every decryption share that this seat has sent to anyone."""
    entries = {message.read() for _, _, message in table.sent if says(message, Entry)}
    said = (body_of(entry) for entry in entries if entry.seat == seat)
    packed = b"".join(
        b.shares for b in said if isinstance(b, bodies.Draw | bodies.Play | bodies.Tag)
    )
    return decode_points(packed, len(packed) // POINT_SIZE)


def opened(table, coalition, cards):
    """The faces found by taking off any of their own shares, and any one that an outsider sent."""
    secrets = [secret_of(table, seat) for seat in coalition]
    sums = [sum(some) for n in range(len(secrets) + 1) for some in combinations(secrets, n)]
    leaked = [
        share for seat in set(table.peers) - set(coalition) for share in published(table, seat)
    ]
    targets = {
        total((point, share)): face for (point, face), share in product(FACES.items(), leaked)
    }
    targets.update(FACES)
    found = []
    for _, (a, b) in cards:
        results = (minus(b, times(secret, a)) for secret in sums)
        found += [targets[point] for point in results if point in targets]
    return found


@pytest.mark.parametrize("coalition", [(0,), (1, 2)], ids=["one peer", "all but one"])
@pytest.mark.slow
def test_a_coalition_opens_neither_another_hand_nor_the_pile(table, coalition):
    state = table.state
    assert opened(table, coalition, state.pile) == []
    for seat in state.seats:
        hand = list(table[seat].authors[seat].hand(state))
        assert hand
        assert opened(table, coalition, state.hand(seat)) == (hand if seat in coalition else [])


def test_all_of_them_together_do_open_everything(table):
    state = table.state
    hidden = [*state.pile, *(card for seat in state.seats for card in state.hand(seat))]
    assert sorted([*opened(table, state.seats, hidden), *state.game.discards]) == sorted(DECK)


def test_no_secret_reaches_a_link_or_another_journal(table):
    sent = b"".join(encode(message) for _, _, message in table.sent)
    for seat, seating in table.seatings.items():
        saved = b"".join(
            encode(r) for other in table.rows if other != seat for r in table.rows[other]
        )
        for secret in (seating.seed, *seating.keys, secret_of(table, seat).to_bytes(32)):
            assert secret not in sent + saved


@pytest.mark.slow
def test_each_new_pile_is_blinded_with_fresh_secrets():
    table = Table(6).pause(moves=1)
    for leaver in (5, 4):
        table.resign(leaver)
        table.reach("tag").reach("move")
    entries = {message.read() for _, _, message in table.sent if says(message, Entry)}
    keys = [body.key for body in map(body_of, entries) if isinstance(body, bodies.Blind)]
    assert len(set(keys)) == len(keys) == 5 + 4
