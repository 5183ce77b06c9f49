"""The titles and headings of the sheets that a player can open and read."""

from p2p_sequence.language import Phrase, tr

HOW_TO_PLAY = Phrase("How to play")
RULES_HERE = Phrase("The rules at this table")
RULES_FOR_TWO = Phrase("The rules for two players")
THIS_TABLE = Phrase("This table")
DISCARDS = Phrase("The discards")
CARDS_GONE = Phrase("How many of each card are gone (the deck has two)")
LATEST_FIRST = Phrase("Latest first")
NONE_YET = Phrase("None yet.")
IN_FULL = Phrase("The game in full")
RESULT = Phrase("The result")
CHECKED = Phrase("What was checked")
GAMES_WON = Phrase("Games won")
RECORD = Phrase("The record")
WHO_KNOWS = Phrase("Who can see a hand")
HOW_TO_VERIFY = Phrase("Anyone can check it with `p2p-sequence verify FILE`.")
LANGUAGE = Phrase("Language")
USUAL_LANGUAGE = Phrase("The usual one here")
SO_FAR = Phrase("So far")
TALK = Phrase("Chat and news, latest first")
MOVES = Phrase("Moves, latest first")


def the_cut(cards: list[tuple[str, str]]) -> str:
    return tr("The cut: {cards}", cards=", ".join(f"{name} {card}" for name, card in cards))
