"""One cheating entry for each way to foul: why, the table before, writer, body, and the foul."""

from msgspec.structs import replace

from p2p_sequence.crypto import dleq
from p2p_sequence.crypto.elgamal import flatten
from p2p_sequence.crypto.group import ORDER, G, encode_points, times
from p2p_sequence.crypto.hashing import Stream
from p2p_sequence.rules.board import CORNERS, NAMES, SPACES_OF
from p2p_sequence.rules.cards import FACES, JACKS, ONE_EYED, TWO_EYED
from p2p_sequence.rules.moves import Move
from p2p_sequence.table.log.deck import bases
from p2p_sequence.wire.bodies import Close, Draw, Play, Show
from p2p_sequence.wire.codec import encode

POINT = encode_points([G])


def _spoilt(table, why, foul, **changes):
    """The last due writer's honest body, with some fields changed or passed through a function."""
    seat = table.state.due[-1]
    body = table.body(seat)
    fields = {k: v(getattr(body, k)) if callable(v) else v for k, v in changes.items()}
    return why, table, seat, replace(body, **fields), foul


def in_the_deal(start):
    table = start.branch()
    yield "a body that is not msgpack", table, 1, b"\xc1", "malformed"
    yield "another phase's body", table, 1, Close(), "malformed"

    table = table.branch().until("reveal")
    yield _spoilt(table, "another nonce", "commitment", nonce=bytes(32))
    yield _spoilt(table, "another key share", "commitment", share=POINT)
    yield _spoilt(table, "the identity as a key share", "malformed", share=bytes(33))
    yield _spoilt(table, "another seat's key proof", "key proof", proof=table.body(0).proof)
    both = {"nonce": bytes(32), "proof": ORDER.to_bytes(32) * 2}
    yield _spoilt(table, "another nonce, and then a scalar of N", "commitment", **both)
    yield _spoilt(table, "a scalar of N", "malformed", proof=ORDER.to_bytes(32) * 2)

    table = table.branch().until("shuffle")
    yield _spoilt(table, "a shuffle of one card", "malformed", cards=POINT * 2)

    table = table.branch().until("prove")
    yield "another seat's shuffle proof", table, 1, table.body(0), "shuffle proof"

    table = table.branch().until("draw")
    yield _spoilt(table, "a false share", "share proof", shares=lambda old: POINT + old[33:])
    yield _spoilt(table, "a share too many", "malformed", shares=lambda old: old + POINT)


def in_a_move(start):
    table = start.branch().after_moves(2).until("move")
    state = table.state
    [seat] = state.due
    author, hand = table.authors[seat], state.hand(seat)
    faces = author.hand(state)
    card = next(face for face in faces if face not in JACKS)
    sealed = hand[faces.index(card)]
    free = NAMES[next(filter(state.game.chips.is_empty, SPACES_OF[card]))]
    other = next(face for face in FACES if face not in (card, *JACKS))

    def case(why, foul, move, cards):
        positions = tuple(each.position for each in cards)
        body = Play(move, positions, *author.shares(state, "open", bases(cards)))
        return why, table, seat, body, foul

    played = start.branch().until("move")
    gone = next(each for each in played.state.hand(seat) if each not in hand)
    yield case("a move in lower case", "malformed", f"{card.lower()} {free}", [sealed])
    yield case("a card from the pile", "not held", f"{card} {free}", state.pile[:1])
    yield case("a card from another hand", "not held", f"{card} {free}", state.hand(1 - seat)[:1])
    yield case("a card already played", "not held", f"{card} {free}", [gone])
    yield case("two cards for one move", "wrong opening", f"{card} {free}", hand[:2])
    yield case("a pass that shows one card", "wrong opening", f"pass {card}", [sealed])
    yield case("a pass that repeats a card", "wrong opening", f"pass {card}", [sealed] * len(hand))
    yield case("one card played as another", "wrong card", f"{other} a2", [sealed])
    yield case("a corner", "illegal move", f"{card} a1", [sealed])
    yield case(
        "another card's space", "illegal move", f"{card} {NAMES[SPACES_OF[other][0]]}", [sealed]
    )
    yield case("a false dead card", "illegal move", f"dead {card}", [sealed])
    yield "a false pass", table, seat, author.play(state, Move("pass", card)), "illegal move"
    yield _spoilt(table, "a false opening", "share proof", shares=POINT)
    padded = encode(table.body(seat)) + b"\x00"
    yield "a byte after the body", table, seat, padded, "malformed"

    table = start.branch().until("show")
    yield _spoilt(table, "a false last card", "share proof", shares=lambda old: POINT + old[33:])


def with_other_seats_cards(start):
    """At a table where each of two computers holds two seats."""
    table = start.branch().after_moves(2).until("move")
    state = table.state
    [writer] = state.due
    author, mover = table.authors[writer], state.game.mover
    [other] = set(state.seats_of([writer])) - {mover}
    move = next(each for each in state.game.legal_moves(author.hand(state, other)) if each.space)

    def opening(move, cards):
        positions = tuple(each.position for each in cards)
        return Play(str(move), positions, *author.shares(state, "open", bases(cards)))

    card = state.hand(other)[author.hand(state, other).index(move.card)]
    yield "a card from the computer's other hand", table, writer, opening(move, [card]), "not held"
    passing = Move("pass", author.hand(state, mover)[0])
    body = opening(passing, [*state.hand(mover)[:-1], card])
    yield "a pass that swaps in a card of the other hand", table, writer, body, "not held"

    table = start.branch().until("draw")
    state = table.state
    own = table.authors[1].shares(state, "draw", bases(state.pile[: len(state.game.draws)]))
    yield "shares for the computer's own cards too", table, 1, Draw(*own), "malformed"

    table = start.branch().until("show")
    state = table.state
    first, second = (state.hand(seat) for seat in state.seats_of([1]))
    for why, cards, foul in (
        ("one hand shown of a computer's two", first, "malformed"),
        ("a computer's hands shown in the wrong order", second + first, "share proof"),
    ):
        yield why, table, 1, Show(*table.authors[1].shares(state, "open", bases(cards))), foul


def with_an_old_hand(before, after):
    """`before` is the table at a Drop, and `after` is at the first move of one of its stand-ins."""
    state = after.state
    [heir] = state.due
    old = before.state.hand(state.game.mover)[0].position
    body = replace(after.body(heir), positions=(old,))
    return "a card of the hand that the leaver held", after, heir, body, "not held"


def _first_chance(start, why, find):
    """Play on until `find` names an illegal move with a card that the mover really holds."""

    def found(table):
        state = table.state
        if state.phase == "done":
            raise LookupError(f"this game gives no occasion for {why}")
        hand = table.authors[state.due[0]].hand(state) if state.phase == "move" else ()
        return next(filter(None, (find(state.game, card, hand) for card in hand)), None)

    table = start.branch().until(found)
    [seat] = table.state.due
    return why, table, seat, table.authors[seat].play(table.state, found(table)), "illegal move"


def _aimed(cards, test):
    def find(game, card, _):
        spaces = (n for n in SPACES_OF[card] or range(100) if card in cards and test(game, n))
        return next((Move("play", card, space) for space in spaces), None)

    return find


def _theirs(game, space):
    return game.chips.owner(space) not in (None, game.team)


def against_the_rules(start):
    finders = {
        "a space that is taken": _aimed(set(FACES) - JACKS, _theirs),
        "a wild jack on a corner": _aimed(TWO_EYED, lambda _, space: space in CORNERS),
        "a wild jack on a chip": _aimed(TWO_EYED, _theirs),
        "removing no chip": _aimed(ONE_EYED, lambda game, space: game.chips.is_empty(space)),
        "removing one's own chip": _aimed(ONE_EYED, lambda g, n: g.chips.owner(n) == g.team),
        "removing a locked chip": _aimed(
            ONE_EYED, lambda game, space: _theirs(game, space) and space in game.chips.locked
        ),
        "a dead jack": lambda _, card, __: card in JACKS and Move("dead", card),
    }
    return [_first_chance(start, why, find) for why, find in finders.items()]


def with_dead_cards(start):
    def again(game, card, _):
        return game.exchanged and game.chips.is_dead(card) and Move("dead", card)

    def passing(game, card, hand):
        return {move.kind for move in game.legal_moves(hand)} == {"dead"} and Move("pass", card)

    yield _first_chance(start, "a second exchange in a turn", again)
    yield _first_chance(start, "a pass in place of an exchange", passing)


def in_a_new_pile(dropped):
    table = dropped.branch().until("recast")
    swapped = {"cards": lambda old: old[66:132] + old[:66] + old[132:]}
    yield _spoilt(table, "a swapped held card", "recast proof", **swapped)
    yield _spoilt(table, "a recast proof too few", "malformed", proofs=lambda old: old[:-96])

    table = table.branch().until("blind")
    state = table.state
    [seat] = state.due
    yield _spoilt(table, "a zero blinding secret", "malformed", key=bytes(33))
    points, proof = dleq.multiply_all(
        "blind", state.context(seat), 2, flatten(state.deck), Stream(b"")
    )
    points[-2:] = (times(3, point) for point in state.deck[-1])
    cards = encode_points(points)
    uneven = {"key": encode_points([times(2)]), "cards": cards, "proof": proof}
    yield _spoilt(table, "an uneven blinding secret", "blind proof", **uneven)

    table = table.branch().until("tag")
    yield _spoilt(table, "a false tag share", "share proof", shares=lambda old: POINT + old[33:])
