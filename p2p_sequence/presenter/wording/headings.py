"""The titles and headings of the sheets that a player can open and read."""

HOW_TO_PLAY = "How to play"
RULES_HERE = "The rules at this table"
RULES_FOR_TWO = "The rules for two players"
THIS_TABLE = "This table"
DISCARDS = "The discards"
CARDS_GONE = "How many of each card are gone (the deck has two)"
LATEST_FIRST = "Latest first"
NONE_YET = "None yet."
IN_FULL = "The game in full"
RESULT = "The result"
CHECKED = "What was checked"
GAMES_WON = "Games won"
RECORD = "The record"
WHO_KNOWS = "Who can see a hand"
HOW_TO_VERIFY = "Anyone can check it with `p2p-sequence verify FILE`."
SO_FAR = "So far"
TALK = "Chat and news, latest first"
MOVES = "Moves, latest first"


def the_cut(cards: list[tuple[str, str]]) -> str:
    return f"The cut: {', '.join(f'{name} {card}' for name, card in cards)}"
