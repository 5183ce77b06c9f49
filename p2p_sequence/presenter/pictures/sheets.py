"""What is only for reading: the rules, the table, the discards, the result and the history."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from p2p_sequence.language import Phrase, cached_by_language
from p2p_sequence.presenter.model import Played, Section, Sheet, Standing, Summary, Table
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.wording import headings, score, seating
from p2p_sequence.presenter.wording.moves import spelled
from p2p_sequence.presenter.wording.phrases import SUIT_GLYPHS, rules_in_force
from p2p_sequence.presenter.wording.verbatim import Verbatim
from p2p_sequence.rules.cards import RANKS, SUITS, Card
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Snapshot


@cached_by_language(8)
def rules(settings: Settings, suits: bool, heading: Phrase = headings.RULES_HERE) -> Sheet:
    lines = tuple(spelled(line, suits) for line in rules_in_force(settings))
    return Sheet("rules", headings.HOW_TO_PLAY(), (Section(heading(), lines),))


def primer(suits: bool) -> Sheet:
    """For somebody who is not at a table yet."""
    return rules(Settings.choose(), suits, headings.RULES_FOR_TWO)


def about_lobby(lobby: LobbyView, table: Table, owner: bool) -> Sheet:
    lines = [seating.a_table_of(lobby.setup.settings)]
    if owner:
        lines += seating.how_to_join(lobby)
    lines += _company(table)
    if len(lobby.computers) > 1:
        lines.append(seating.WORDS_TO_COME())
    return _this_table([*lines, *(note.text for note in table.notes)])


def about_game(snapshot: Snapshot, table: Table, suits: bool) -> Sheet:
    customs, players = snapshot.customs, snapshot.players
    lines = [seating.a_table_of(snapshot.game.settings), *_company(table)]
    lines += seating.terms(customs, snapshot.game.settings)
    lines.append(seating.how_it_is_shuffled(len(snapshot.computers)))
    for cards in snapshot.cut.rounds if snapshot.cut else ():
        lines.append(headings.the_cut([(players[n].name, spelled(c, suits)) for n, c in cards]))
    return _this_table(lines)


def _company(table: Table) -> list[str]:
    lines = [seat.description for seat in table.seats]
    computers = [seat.computer for seat in table.seats if seat.kind != "empty"]
    if len(set(computers)) < len(computers):
        lines.append(seating.A_COMPUTER_KNOWS())
    if table.watchers:
        lines.append(seating.watching(table.watchers))
    if table.words:
        lines.append(f"{table.words}.")
    if table.match:
        lines.append(table.match.text)
    return [*lines, *filter(None, [table.queue]), *score.in_sentences(table.score)]


def _this_table(lines: Sequence[str]) -> Sheet:
    return Sheet("table", headings.THIS_TABLE(), (Section(headings.THIS_TABLE(), tuple(lines)),))


@cached_by_language(4)
def discards(cards: tuple[Card, ...], suits: bool) -> Sheet:
    counts, none = Counter(cards), "·" if suits else "."
    grid = ["   " + "".join(f"{rank:>4}" for rank in RANKS)]
    for suit in SUITS:
        row = "".join(f"{counts[rank + suit] or none:>4}" for rank in RANKS)
        grid.append(f"  {SUIT_GLYPHS[suit] if suits else suit}{row}")
    latest = spelled(" ".join(reversed(cards)), suits) or headings.NONE_YET()
    sections = (
        Section(headings.CARDS_GONE(), tuple(grid), verbatim=True),
        Section(headings.LATEST_FIRST(), (latest,)),
    )
    return Sheet("discards", headings.DISCARDS(), sections)


def result(ending: Summary, standings: Sequence[Standing], record: Path | None) -> Sheet:
    sections = [
        Section(headings.RESULT(), (ending.result, *score.in_sentences(standings))),
        Section(headings.CHECKED(), ending.checked),
    ]
    if record:
        path = Verbatim(str(record), record)
        sections.append(Section(headings.RECORD(), (path, headings.HOW_TO_VERIFY())))
    return Sheet("result", headings.IN_FULL(), tuple(sections))


def history(talk: Sequence[News], moves: Sequence[Played]) -> Sheet:
    told = [f"{each.n}. {each.text}" for each in reversed(moves)]
    sections = (
        Section(
            headings.TALK(), tuple(news.text for news in reversed(talk)) or (headings.NONE_YET(),)
        ),
        Section(headings.MOVES(), tuple(told) or (headings.NONE_YET(),)),
    )
    return Sheet("history", headings.SO_FAR(), sections)
