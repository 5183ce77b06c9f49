import pytest

from p2p_sequence.language import languages, speaking
from p2p_sequence.presenter.parser import (
    AmbiguousMove,
    MoveError,
    RefusedMove,
    completions,
    parse_move,
)
from p2p_sequence.presenter.wording.moves import written
from p2p_sequence.rules.board import LAYOUT, NAMES
from p2p_sequence.rules.cards import FACES
from tests.presenter.test_parser import view_of

VIEW = view_of("7S QH 2D AC JS JD 7H", theirs="e5 d6 i5")


def meaning(typed, view=VIEW):
    try:
        return str(parse_move(typed, view))
    except MoveError as error:
        return type(error)


def space_of(card):
    return NAMES[LAYOUT.index(card)]


@pytest.mark.parametrize(
    ("tag", "typed", "card"),
    [
        ("nb", "spar 7 {}", "7S"),
        ("nb", "Spar sju på {}.", "7S"),
        ("nb", "spar7 {}", "7S"),
        ("nb", "{} spar syv", "7S"),
        ("nb", "spill hjerterdame paa {}", "QH"),
        ("nb", "ruter to på {}", "2D"),
        ("nb", "ruter 2 to {}", "2D"),
        ("nb", "KLØVER ESS {}", "AC"),
        ("nb", "klover ess, {}", "AC"),
        ("nb", "dame {}", "QH"),
        ("es", "siete de picas {}", "7S"),
        ("es", "¡Jugar la reina de corazones en {}!", "QH"),
        ("es", "as de tréboles a {}", "AC"),
        ("es", "as de tre\u0301boles {}", "AC"),
        ("es", "2 de diamantes {}", "2D"),
    ],
)
def test_a_move_in_ones_own_words(tag, typed, card):
    with speaking(tag):
        assert meaning(typed.format(space_of(card))) == f"{card} {space_of(card)}"


@pytest.mark.parametrize("tag", languages())
def test_what_is_shown_to_be_typed_can_be(tag):
    with speaking(tag):
        assert [parse_move(written(move), VIEW) for move in VIEW.legal] == list(VIEW.legal)
        assert completions("dea", VIEW) == [written(it) for it in VIEW.legal if it.kind == "dead"]


@pytest.mark.parametrize("tag", languages()[1:])
def test_english_never_changes_its_meaning_and_a_clash_gets_a_question(tag):
    forms = "{card} {space}", "{card} to {space}", "to {space}", "a {space}", "{space}", "{card}"
    typed = {
        form.format(card=card, space=space)
        for form in (*forms, "dead {card}")
        for card in FACES
        for space in (space_of("AC"), space_of("2D"), "e5", "c3")
    }
    english = {each: meaning(each) for each in typed}
    with speaking(tag):
        changed = {each: meaning(each) for each in typed if meaning(each) != english[each]}
    assert set(changed.values()) <= {AmbiguousMove}
    assert not any(isinstance(english[each], str) for each in changed)


def test_as_is_the_ace_of_spades_and_is_taken_for_another_ace_only_by_asking():
    space = space_of("AC")
    with speaking("es"):
        assert meaning(f"as {space_of('AS')}", view_of("AS AC")) == f"AS {space_of('AS')}"
        with pytest.raises(AmbiguousMove) as question:
            parse_move(f"as {space}", VIEW)
    assert list(map(str, question.value.choices)) == [f"AC {space}"]


@pytest.mark.parametrize(
    ("tag", "typed", "meant"),
    [
        ("en", "Remove the chip on e5 with J♠", "JS e5"),
        ("en", "remove e5", "JS e5"),
        ("en", "jack remove e5", "JS e5"),
        ("en", "e5 with jack", "JS e5"),
        ("en", "wild on c3", "JD c3"),
        ("en", "swap 7h", "dead 7H"),
        ("en", "remove c3", RefusedMove),
        ("en", "wild e5", RefusedMove),
        ("en", "remove c3 with jd", RefusedMove),
        ("en", "remove e5 with jh", RefusedMove),
        ("nb", "fjern brikken på e5 med spar knekt", "JS e5"),
        ("nb", "joker på c3", "JD c3"),
        ("nb", "bytt hjerter 7", "dead 7H"),
        ("es", "quitar la ficha de e5 con la jota", "JS e5"),
        ("es", "jota de picas quita e5", "JS e5"),
        ("es", "comodín en la casilla c3", "JD c3"),
    ],
)
def test_a_move_named_by_what_it_does_spends_only_the_card_that_does_that(tag, typed, meant):
    with speaking(tag):
        assert meaning(typed) == meant


def test_one_languages_words_mean_nothing_in_another():
    assert meaning(f"spar 7 {space_of('7S')}") is meaning("nonsense")
