"""Moves as people type them. Every front end reads its moves through here.

It reads English, into which `readings` first puts the words of any other language.

A refusal never quotes what was typed, so it is short and free of control characters. It shows
cards with suit glyphs; `phrases.without_glyphs` makes it ASCII.
"""

import re
import unicodedata
from collections.abc import Sequence

from p2p_sequence.language import Phrase, tr
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.readings import readings
from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.causes.rules import objection_to
from p2p_sequence.presenter.wording.moves import written
from p2p_sequence.presenter.wording.phrases import with_glyphs
from p2p_sequence.rules.board import CORNERS, LAYOUT, NAMES, SPACE_NAMED, Space
from p2p_sequence.rules.cards import JACKS, ONE_EYED, TWO_EYED, Card, rank
from p2p_sequence.rules.legality import check_move
from p2p_sequence.rules.moves import IllegalMove, MalformedMove, Move, MoveError
from p2p_sequence.rules.view import View

MAX_TYPED = 1000
_MOST_CHOICES_NAMED = 4
_RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_NONE_HELD = {
    "J": Phrase("You hold no jack."),
    "Q": Phrase("You hold no queen."),
    "K": Phrase("You hold no king."),
    "A": Phrase("You hold no ace."),
}
_NO_NUMBER_HELD = Phrase("You hold no {rank}.")
_NUMBER_NAMES = "two three four five six seven eight nine ten".split()  # noqa: SIM905
_SUIT_NAMES = ("spade", "heart", "diamond", "club")

_SPELLINGS = str.maketrans(
    {
        **dict.fromkeys("♠♤", "s"),
        **dict.fromkeys("♥♡❤", "h"),
        **dict.fromkeys("♦♢", "d"),
        **dict.fromkeys("♣♧", "c"),
        # A byte-order mark, and the selectors that make a suit text or emoji.
        **dict.fromkeys("\ufeff\ufe0e\ufe0f", ""),
        ",": " ",
    }
)
_BETWEEN = re.compile("[-‐–—>→/:;@]")
_AROUND = " .。!\"'`‘’“”()"
_WORDS = {
    **{name: letter.lower() for letter, name in _RANK_NAMES.items()},
    **{name: str(number) for number, name in enumerate(_NUMBER_NAMES, 2)},
    **{suit + ending: suit[0] for suit in _SUIT_NAMES for ending in ("", "s")},
    **dict.fromkeys(("put", "place"), "play"),
    **dict.fromkeys(("to", "onto", "at", "in", "from"), "on"),
    **dict.fromkeys(("swap", "exchange"), "dead"),
    **dict.fromkeys(("of", "the", "my", "chip", "space"), ""),
}
_RANK = r"(?P<rank>10|[2-9tjqka])"
_CARD = rf"{_RANK} ?(?P<suit>[shdc])"
_SPACE = r"(?P<column>[a-z]) ?(?P<row>[0-9]{1,2})"
_TURNED_SPACE = r"(?P<row>[0-9]{1,2}) ?(?P<column>[a-z])"
_KIND = r"(?P<kind>dead|pass)"
_JACKS_FOR = {"remove": ONE_EYED, "wild": TWO_EYED}
_PERHAPS_A_SUIT = rf"{_RANK} ?(?P<suit>[shdc])?"
_FORMS = tuple(
    re.compile(f"(?:play )?{form}")
    for form in (
        _CARD,
        f"(?:on )?{_SPACE}",
        _KIND,
        f"{_CARD} ?(?:on )?{_SPACE}",
        f"{_SPACE} ?(?:with )?{_CARD}",
        f"{_KIND} {_CARD}",
        f"{_CARD} {_KIND}",
        # A bare rank needs its gap, or `jd5`, a slip for `jd e5`, would spend the jack on d5.
        f"{_RANK} (?:on )?{_SPACE}",
        f"{_SPACE} (?:with )?{_RANK}",
        f"{_KIND} {_RANK}",
        f"(?P<jack>remove|wild) (?:on )?{_SPACE}",
        f"(?P<jack>remove) (?:on )?{_SPACE} (?:with )?{_PERHAPS_A_SUIT}",
        f"{_PERHAPS_A_SUIT} (?P<jack>remove) (?:on )?{_SPACE}",
        # The row comes first only in what no form above reads, so `9d` is a card and `9e` is e9.
        _TURNED_SPACE,
        f"on {_TURNED_SPACE}",
        f"{_CARD} (?:on )?{_TURNED_SPACE}",
        f"{_TURNED_SPACE} {_CARD}",
        f"{_RANK} on {_TURNED_SPACE}",
    )
)


class TypedMoveError(MoveError):
    """What was typed cannot be played. The message says why, and is fit to show."""

    def __init__(self, message: str) -> None:
        ValueError.__init__(self, message)


class NotAMove(TypedMoveError, MalformedMove):
    """The text does not have the shape of a move."""


class RefusedMove(TypedMoveError):
    """The text is a move that the rules forbid now."""


class AmbiguousMove(TypedMoveError):
    """The text may mean more than one thing. The message is a question."""

    def __init__(self, question: str, choices: Sequence[Move]) -> None:
        super().__init__(question)
        self.choices = tuple(choices)


@wording_of.register
def _as_worded(error: TypedMoveError) -> Explanation:
    return Explanation(str(error))


def parse_move(text: str, view: View) -> Move:
    """The legal move that `text` means, or a `TypedMoveError`."""
    first, *others = _with_a_shape(text) or [text]
    meant = {move: None for each in others if (move := _if_legal(each, view))}
    plainly = _if_legal(first, view) if meant else None
    if not meant.keys() - {plainly}:
        return _parse(first, view)
    choices = list(dict.fromkeys(filter(None, (plainly, *meant))))
    moves = listed([with_glyphs(written(move)) for move in choices], "or")
    raise AmbiguousMove(tr("Do you mean {moves}?", moves=moves), choices)


def _with_a_shape(text: str) -> list[str]:
    """Those of its readings that could be moves."""
    return [each for each in readings(text) if _parts(each)] if len(text) <= MAX_TYPED else []


def _if_legal(text: str, view: View) -> Move | None:
    try:
        return _parse(text, view)
    except TypedMoveError:
        return None


def _parse(text: str, view: View) -> Move:
    parts = _parts(text)
    if parts is None:
        move = written(view.legal[0])
        raise NotAMove(
            tr("That is not a move; type a card and a space, such as {move}.", move=move)
        )
    if "jack" in parts:
        return _with_jack(parts, view)
    if "rank" in parts and "suit" not in parts:
        return _with_rank(parts, view)
    card = _card(parts) if "rank" in parts else None
    space = _space(parts) if "column" in parts else None
    if "kind" in parts:
        return _discard(parts["kind"] == "dead", [card] if card else [], view)
    if card is None:
        return _on_space(_space(parts), view)
    if space is None:
        _ask_if_also_a_space(text, card, view)
        return _with_card(card, view)
    _ask_if_both_are_cards(text, card, view)
    return _checked(Move("play", card, space), view)


def completions(text: str, view: View) -> list[str]:
    """The legal moves, written in full, that `text` could be the start of."""
    found = (_completions(each, view) for each in readings(text))
    # Jacks fit nearly anywhere and are worth keeping, so they come last.
    matches = sorted(next(filter(None, found), []), key=lambda move: move.card in JACKS)
    return list(map(written, matches))


def _completions(text: str, view: View) -> list[Move]:
    spaced = re.sub(r"(?<![a-z])t", "10", _spelled(text).removeprefix("play "))
    spaced = re.sub(r" on\b", "", spaced)
    typed = spaced.replace(" ", "")
    matches = []
    for move in view.legal:
        first, second = str(move).lower().split()
        by_rank = move.kind == "play" and f"{first[:-1]} {second}".startswith(spaced)
        if by_rank or (first + second).startswith(typed) or (second + first).startswith(typed):
            matches.append(move)
    return matches


def looks_like_move(text: str) -> bool:
    """Whether `text` has the shape of a move, legal or not."""
    return bool(_with_a_shape(text))


def read_card(text: str) -> Card | None:
    """The card that `text` names, if it names a card and nothing else."""
    found = next(filter(None, (re.fullmatch(_CARD, _spelled(it)) for it in readings(text))), None)
    return _card(found.groupdict()) if found else None


def read_space(text: str) -> Space | None:
    """The space that `text` names, if it names a space and nothing else."""
    typed = _spelled(text).replace(" ", "")
    return SPACE_NAMED.get(typed) if read_card(text) else _either_way(typed)


def tidy(text: str) -> str:
    """Lower case, single spaces and letters for suits. NFKC admits full-width typing."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SPELLINGS).lower().split())


def _spelled(text: str) -> str:
    """Tidied, without the marks around a sentence, and with each word in its shortest spelling."""
    words = _BETWEEN.sub(" ", tidy(text)).strip(_AROUND).split()
    return " ".join(filter(None, (_WORDS.get(word, word) for word in words)))


def _either_way(name: str) -> Space | None:
    return SPACE_NAMED.get(name, SPACE_NAMED.get(name[-1:] + name[:-1]))


def _also_a_space(text: str, word: str) -> Space | None:
    """The space that a card such as `9d` could be too. A suit's name or glyph is never a column."""
    typed = re.findall(r"[0-9]+[a-z]\b", unicodedata.normalize("NFKC", text).lower())
    return _either_way(word) if word in typed else None


def _ask_if_also_a_space(text: str, card: Card, view: View) -> None:
    """A card that I hold is that card. One that I do not may be a space typed backwards."""
    space = _also_a_space(text, card.lower())
    if space is None or card in view.hand:
        return
    if (move := Move("play", LAYOUT[space], space)) in view.legal:
        shown, name = with_glyphs(card), NAMES[space]
        raise AmbiguousMove(
            tr("You don't hold {card}; do you mean the space {space}?", card=shown, space=name),
            [move],
        )


def _ask_if_both_are_cards(text: str, card: Card, view: View) -> None:
    """In `4s 9d`, the second could be a space or another card, so nothing is played on a guess."""
    *_, last = _spelled(text).split()
    if " on " in _spelled(text) or not read_card(last) or read_card(last) == card:
        return
    if (space := _either_way(last)) is None:
        return
    move = _checked(Move("play", card, space), view)
    raise AmbiguousMove(
        tr("Do you mean {card} on {space}?", card=with_glyphs(card), space=NAMES[space]), [move]
    )


def _parts(text: str) -> dict[str, str] | None:
    if len(text) > MAX_TYPED:
        return None
    typed = _spelled(text)
    return next((found.groupdict("") for form in _FORMS if (found := form.fullmatch(typed))), None)


def _card(parts: dict[str, str]) -> Card:
    return _rank(parts) + parts["suit"].upper()


def _rank(parts: dict[str, str]) -> str:
    return parts["rank"].replace("t", "10").upper()


def _space(parts: dict[str, str]) -> Space:
    name = parts["column"] + parts["row"]
    if name not in SPACE_NAMED:
        raise NotAMove(tr("There is no such space; columns are a to j, and rows 1 to 10."))
    return SPACE_NAMED[name]


def _objection(move: Move, view: View) -> str | None:
    # With a dead card in hand, only an earlier exchange keeps it out of the legal moves.
    exchanged = all(legal.kind != "dead" for legal in view.legal)
    try:
        check_move(view.chips, view.team, view.hand, exchanged, move)
    except IllegalMove as error:
        return with_glyphs(objection_to(error))
    return None


def _checked(move: Move, view: View) -> Move:
    if reason := _objection(move, view):
        raise RefusedMove(reason)
    return move


def _on_space(space: Space, view: View) -> Move:
    """A bare space never spends a jack: the refusal says how to."""
    move = Move("play", LAYOUT[space], space)
    if move in view.legal:
        return move
    if space in CORNERS:
        return _checked(Move("play", view.hand[0], space), view)
    if view.chips.is_empty(space):
        reason = tr(
            "{space} shows {card}, which you don't hold.",
            space=NAMES[space],
            card=with_glyphs(move.card),
        )
    else:
        reason = tr("{space} already has a chip.", space=NAMES[space])
    jack = next((legal for legal in view.legal if legal.space == space), None)
    raise RefusedMove(
        " ".join((reason, tr("To spend your jack, type {move}.", move=jack))) if jack else reason
    )


def _with_card(card: Card, view: View) -> Move:
    shown = with_glyphs(card)
    if card not in view.hand:
        raise RefusedMove(tr("You don't hold {card}.", card=shown))
    places = {m: NAMES[m.space] for m in view.legal if m.card == card and m.space is not None}
    moves = list(places)
    if len(moves) == 1:
        return moves[0]
    if len(moves) > _MOST_CHOICES_NAMED:
        raise AmbiguousMove(
            tr("{card} on which space? Add one, as in {move}.", card=shown, move=moves[0]), moves
        )
    if moves:
        raise AmbiguousMove(
            tr("{card} on {spaces}?", card=shown, spaces=listed(list(places.values()), "or")), moves
        )
    if card in ONE_EYED:
        reason = tr(
            "{card} is a one-eyed jack, and there is no chip that it can remove.", card=shown
        )
    else:
        reason = tr("{card} is dead: both of its spaces have chips.", card=shown)
    discard = next((move for move in view.legal if move.card == card), None)
    if discard:
        reason += " " + tr("To discard it, type {move}.", move=written(discard))
    raise RefusedMove(reason)


def _with_rank(parts: dict[str, str], view: View) -> Move:
    """A space settles the suit. If two jacks fit it, they are of one kind and do the same."""
    held = [card for card in view.hand if rank(card) == _rank(parts)]
    if not held:
        raise RefusedMove(_NONE_HELD.get(_rank(parts), _NO_NUMBER_HELD)(rank=_rank(parts)))
    if "kind" in parts:
        return _discard(parts["kind"] == "dead", held, view)
    moves = [Move("play", card, _space(parts)) for card in held]
    return _checked(next((move for move in moves if move in view.legal), moves[0]), view)


def _with_jack(parts: dict[str, str], view: View) -> Move:
    """`remove` and `wild` say which kind is meant, so the other is never spent."""
    named = _card(parts) if "rank" in parts else ""
    jacks = sorted(card for card in _JACKS_FOR[parts["jack"]] if card.startswith(named))
    if not jacks:
        raise RefusedMove(tr("Only a one-eyed jack can remove a chip."))
    held = [card for card in view.hand if card in jacks]
    if not held:
        raise RefusedMove(tr("You don't hold {card}.", card=with_glyphs(listed(jacks, "or"))))
    return _checked(Move("play", held[0], _space(parts)), view)


def _discard(dead: bool, named: Sequence[Card], view: View) -> Move:
    """One of the cards that were named, or with none named, one of the hand."""
    among = dict.fromkeys(named or view.hand)
    cards = [card for card in among if not dead or view.chips.is_dead(card)]
    if not (cards or named):
        raise RefusedMove(tr("You hold no dead card."))
    moves = [_checked(Move("dead" if dead else "pass", card), view) for card in cards or named]
    if len(moves) > 1:
        raise AmbiguousMove(tr("Discard {cards}?", cards=with_glyphs(listed(cards, "or"))), moves)
    return moves[0]
