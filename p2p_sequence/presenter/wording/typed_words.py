"""The words that a person types, in their own language. The English ones always work too.

A catalogue gives each as a list with commas between, of which the first is the one to show.
"""

import unicodedata
from collections.abc import Iterable, Mapping

from p2p_sequence.language import Phrase, cached_by_language, phrase_as

COMMAND_WORDS = (
    phrase_as("to type", "help"),
    phrase_as("to type", "who"),
    phrase_as("to type", "rules"),
    phrase_as("to type", "say"),
    phrase_as("to type", "phones"),
    phrase_as("to type", "internet"),
    phrase_as("to type", "invitation"),
    phrase_as("to type", "language"),
    phrase_as("to type", "quit"),
    phrase_as("to type", "yes"),
    phrase_as("to type", "team"),
    phrase_as("to type", "keep team"),
    phrase_as("to type", "rename"),
    phrase_as("to type", "add player"),
    phrase_as("to type", "stand"),
    phrase_as("to type", "sit"),
    phrase_as("to type", "ready"),
    phrase_as("to type", "unready"),
    phrase_as("to type", "bots"),
    phrase_as("to type", "swap"),
    phrase_as("to type", "shuffle teams"),
    phrase_as("to type", "remove"),
    phrase_as("to type", "begin"),
    phrase_as("to type", "change table"),
    phrase_as("to type", "set"),
    phrase_as("to type", "start"),
    phrase_as("to type", "back"),
    phrase_as("to type", "options"),
    phrase_as("to type", "hint"),
    phrase_as("to type", "hand"),
    phrase_as("to type", "last"),
    phrase_as("to type", "history"),
    phrase_as("to type", "nudge"),
    phrase_as("to type", "vote"),
    phrase_as("to type", "unvote"),
    phrase_as("to type", "resign"),
    phrase_as("to type", "undo"),
    phrase_as("to type", "cover"),
    phrase_as("to type", "uncover"),
    phrase_as("to type", "play for me"),
    phrase_as("to type", "take back"),
    phrase_as("to type", "give up seat"),
    phrase_as("to type", "take seat"),
    phrase_as("to type", "approve"),
    phrase_as("to type", "decline"),
    phrase_as("to type", "unseat"),
    phrase_as("to type", "let in"),
    phrase_as("to type", "send away"),
    phrase_as("to type", "board"),
    phrase_as("to type", "chips"),
    phrase_as("to type", "row"),
    phrase_as("to type", "column"),
    phrase_as("to type", "space"),
    phrase_as("to type", "card"),
    phrase_as("to type", "score"),
    phrase_as("to type", "discards"),
    phrase_as("to type", "rematch"),
    phrase_as("to type", "lobby"),
    phrase_as("to type", "replay"),
    phrase_as("to type", "result"),
    phrase_as("to type", "menu"),
    phrase_as("to type", "chat"),
    phrase_as("to type", "next"),
    phrase_as("to type", "end"),
    phrase_as("to type", "all"),
    phrase_as("to type", "hands"),
    phrase_as("to type", "turns"),
    phrase_as("to type", "advise"),
    phrase_as("to type", "dead"),
    phrase_as("to type", "pass"),
    # The fields of the form, and their values.
    phrase_as("to type", "players"),
    phrase_as("to type", "target"),
    phrase_as("to type", "level"),
    phrase_as("to type", "people"),
    phrase_as("to type", "locked"),
    phrase_as("to type", "best of"),
    phrase_as("to type", "clock"),
    phrase_as("to type", "hints"),
    phrase_as("to type", "stand ins"),
    phrase_as("to type", "any"),
    phrase_as("to type", "no"),
    phrase_as("to type", "none"),
    phrase_as("to type", "house"),
    phrase_as("to type", "official"),
    phrase_as("to type", "easy"),
    phrase_as("to type", "normal"),
    phrase_as("to type", "hard"),
    phrase_as("to type", "usual"),
)
SUIT_WORDS = (
    phrase_as("in a move", "spades"),
    phrase_as("in a move", "hearts"),
    phrase_as("in a move", "diamonds"),
    phrase_as("in a move", "clubs"),
)
RANK_WORDS = (
    phrase_as("in a move", "two"),
    phrase_as("in a move", "three"),
    phrase_as("in a move", "four"),
    phrase_as("in a move", "five"),
    phrase_as("in a move", "six"),
    phrase_as("in a move", "seven"),
    phrase_as("in a move", "eight"),
    phrase_as("in a move", "nine"),
    phrase_as("in a move", "ten"),
    phrase_as("in a move", "jack"),
    phrase_as("in a move", "queen"),
    phrase_as("in a move", "king"),
    phrase_as("in a move", "ace"),
)
MOVE_WORDS = (
    *SUIT_WORDS,
    *RANK_WORDS,
    phrase_as("in a move", "play"),
    phrase_as("in a move", "swap"),
    phrase_as("in a move", "remove"),
    phrase_as("in a move", "wild"),
    phrase_as("in a move", "on"),
    phrase_as("in a move", "with"),
    phrase_as("in a move", "of"),
    phrase_as("in a move", "space"),
)

_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "_": " ", "-": " "})


def word_for(name: str) -> str:
    """What to tell the reader to type for this command or value."""
    return words_to_type().get(name, name)


@cached_by_language(8)
def words_to_type() -> Mapping[str, str]:
    """By name, to fill the places of a sentence that tells of commands."""
    return {_name(each): spellings(each)[0] for each in COMMAND_WORDS}


def command_named(typed: str) -> str:
    """The name of the command or value that this is a word for, or else itself, tidied."""
    return _commands().get(folded(typed), typed.lower().replace("-", "_").replace(" ", "_"))


@cached_by_language(8)
def move_words() -> Mapping[str, str]:
    """From each word of a move, folded, to the English. In English there are none."""
    discards = (each for each in COMMAND_WORDS if each.message in ("dead", "pass"))
    meanings = _meanings((*MOVE_WORDS, *discards))
    return {word: english for word, english in meanings.items() if word != english}


def spellings(word: Phrase) -> list[str]:
    return [each.strip() for each in word().split(",")]


def folded(word: str) -> str:
    """Accents are the first thing that a hurried player or a foreign keyboard leaves out."""
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN_LETTERS))
    return "".join(each for each in letters if not unicodedata.combining(each))


@cached_by_language(8)
def _commands() -> Mapping[str, str]:
    english = {each.message: _name(each) for each in COMMAND_WORDS}
    return {**_meanings(COMMAND_WORDS), **english}


def _meanings(words: Iterable[Phrase]) -> dict[str, str]:
    return {folded(spelling): _name(word) for word in words for spelling in spellings(word)}


def _name(word: Phrase) -> str:
    return word.message.replace(" ", "_")
