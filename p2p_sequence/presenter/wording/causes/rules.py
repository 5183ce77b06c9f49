"""Why the rules refuse a move or a table, and why a name or a message cannot be sent."""

from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.typed_words import words_to_type
from p2p_sequence.rules.board import LAYOUT, NAMES
from p2p_sequence.rules.moves import IllegalMove, MalformedMove, Objection
from p2p_sequence.rules.settings import (
    MAX_TARGET,
    RULE_SETS,
    BadSize,
    BadTarget,
    BadTeams,
    UnknownRules,
)
from p2p_sequence.wire.text import BadText

_OBJECTIONS: dict[Objection, Phrase] = {
    "not begun": Phrase("The game has not started yet."),
    "not your turn": Phrase("It is not your turn."),
    "draw due": Phrase("A card is still to be drawn."),
    "game over": Phrase("The game is over."),
    "not held": Phrase("You don't hold {card}."),
    "corner": Phrase("{space} is a corner, which counts for everyone and takes no chip."),
    "other card": Phrase("{space} shows {shown}, not {card}."),
    "taken": Phrase("{space} already has a chip."),
    "no chip": Phrase("{card} is a one-eyed jack, which removes a chip, and {space} has none."),
    "own chip": Phrase("The chip on {space} is your own team's."),
    "locked": Phrase("The chip on {space} is locked in a sequence."),
    "jack never dead": Phrase("A jack is never dead."),
    "not dead": Phrase("{card} is not dead: {space} is free."),
    "exchanged": Phrase("Only one dead card can be exchanged in a turn."),
    "can move": Phrase("You can't pass while you have a move, such as {move}."),
}
_NOT_PLAIN = Phrase("That is not plain text.")
_FLAWS = {
    ("name", "too long"): Phrase("A name can have at most {longest} characters."),
    ("name", "forbidden"): Phrase("A name cannot hold control or invisible characters."),
    ("name", "empty"): Phrase("A name cannot be empty."),
    ("name", "invisible"): Phrase("A name needs a visible character."),
    ("message", "too long"): Phrase("A message can have at most {longest} characters."),
    ("message", "forbidden"): Phrase("A message cannot hold control or invisible characters."),
    ("message", "empty"): Phrase("A message cannot be empty."),
}


def objection_to(error: IllegalMove) -> str:
    words, move = _OBJECTIONS[error.objection], error.move
    if move is None:
        return words()
    if move.space is None:
        return words(move=move, card=move.card)
    return words(move=move, card=move.card, space=NAMES[move.space], shown=LAYOUT[move.space])


@wording_of.register
def _illegal_move(error: IllegalMove) -> Explanation:
    return Explanation(objection_to(error))


@wording_of.register
def _malformed_move(error: MalformedMove) -> Explanation:
    return Explanation(
        tr("A move is written like 7H d6, {dead} 7H or {pass} 7H.", **words_to_type())
    )


@wording_of.register
def _unknown_rules(error: UnknownRules) -> Explanation:
    return Explanation(
        tr("There is no such rule set."), tr("Choose {rules}.", rules=listed(RULE_SETS, "or"))
    )


@wording_of.register
def _bad_target(error: BadTarget) -> Explanation:
    cause = tr("A game cannot be played to {target} sequences.", target=error.target)
    return Explanation(cause, tr("Choose 1 to {most}.", most=MAX_TARGET))


@wording_of.register
def _bad_teams(error: BadTeams) -> Explanation:
    return Explanation(
        tr("Sequence cannot be played in {teams} teams.", teams=error.teams), tr("Choose 2 or 3.")
    )


@wording_of.register
def _bad_size(error: BadSize) -> Explanation:
    if error.teams:
        cause = tr(
            "{players} players do not make {teams} equal teams.",
            players=error.players,
            teams=error.teams,
        )
    else:
        cause = tr_n(
            "There is no table for {count} player.",
            "There is no table for {count} players.",
            error.players,
        )
    sizes, larger = listed(list(map(str, error.nearest)), "or"), error.nearest[-1]
    if 0 < error.players < larger:
        example = " ".join(
            map(str, ("host", "--players", larger, "--bots", larger - error.players))
        )
        return Explanation(
            cause,
            tr(
                "Try --players {sizes}; bots can fill spare seats, as in: {example}.",
                sizes=sizes,
                example=example,
            ),
        )
    return Explanation(cause, tr("Try --players {sizes}; bots can fill spare seats.", sizes=sizes))


@wording_of.register
def _bad_text(error: BadText) -> Explanation:
    return Explanation.of(
        _FLAWS.get((error.subject, error.flaw), _NOT_PLAIN), longest=error.longest
    )
