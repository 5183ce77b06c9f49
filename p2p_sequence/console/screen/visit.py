"""What the pages of one session share: the session itself, and what it has told them."""

from collections import Counter, deque
from dataclasses import dataclass, field

from p2p_sequence.console.screen.cards import label
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.widgets import Field
from p2p_sequence.presenter.wording.phrases import (
    describe_wins,
    names_of,
    sentence,
    words_to_compare,
)
from p2p_sequence.rules.cards import Card, rank
from p2p_sequence.rules.cut import Cut
from p2p_sequence.session.events import REMATCH, Ended, Event, Notice, Seated
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import Drew, Left, Moved, Player, Resigned, Said, Snapshot, Started

_MOST_ENTRIES = 200
_CHAT_LIMIT = 400
_TOO_EARLY = "Chat opens when the game starts. Esc closes this line."


@dataclass(slots=True)
class Tally:
    """The running score over rematches. It goes by name, since people may change teams."""

    games: int = 0
    wins: Counter[str] = field(default_factory=Counter)

    def count(self, table: Snapshot, ended: Ended) -> None:
        self.games += 1
        winner = ended.verdict.result.winner if ended.verdict.result else None
        for seat, player in enumerate(table.players):
            self.wins[player.name] += table.game.settings.team(seat) == winner

    def __str__(self) -> str:
        return describe_wins(self.wins)


class Visit:
    def __init__(self, session: Session, tally: Tally, watching: bool) -> None:
        self.session = session
        self.tally = tally
        self.watching = watching
        """A bot plays my seat."""
        self.feed: deque[tuple[str, str]] = deque(maxlen=_MOST_ENTRIES)
        """Chat and notices, each with its style."""
        self.cut: Cut | None = None
        self.drew: Card | None = None
        self.ended: Ended | None = None
        self.rematchers: set[int] = set()
        """The other seats that have asked for a rematch."""
        self.chat: Field | None = None
        """Set while I am typing a message. It outlasts a change of page, as the typing does."""
        self._refusal = ""

    def hear(self, event: Event) -> None:
        table = self.session.table
        match event:
            case Notice(text, warning):
                self.feed.append((text, "warning" if warning else "faint"))
            case Started():
                self.cut = event.cut
                self.forget_small_news()
                self.feed.appendleft((_the_cut(event), "faint"))
                if table and any(p.runner is None for p in _others(table)):
                    self.feed.appendleft((words_to_compare(table.words), "faint"))
            case Drew(card):
                self.drew = card
            case Moved() if table and event.seat == table.seat:
                self.drew = None
                self.forget_small_news()
            case Said(seat, text) if table:
                self.feed.append((f"{table.players[seat].name}: {text}", ""))
                if text == REMATCH and table.verdict and seat != table.seat:
                    self.rematchers.add(seat)
            case Resigned(seat) if table:
                self.feed.append((f"{table.players[seat].name} has resigned.", "warning"))
            case Seated():
                self.forget_small_news()
            case Left(seats) if table and not table.verdict:
                gone = names_of(seats, table.players)
                self.feed.append((f"The table goes on without {gone}.", "warning"))

    def forget_small_news(self) -> None:
        """Comings and goings grow stale, but chat and warnings do not."""
        kept = [entry for entry in self.feed if entry[1] != "faint"]
        self.feed.clear()
        self.feed.extend(kept)

    def chat_press(self, key: str) -> bool:
        """Whether the key was for the chat."""
        if self.chat is None:
            if key == "/":
                self.chat = Field(limit=_CHAT_LIMIT)
            return key == "/"
        self._refusal = ""
        if key == "enter" and self.chat.text.strip():
            if self.session.table is None:
                return True
            try:
                self.session.say(self.chat.text.strip())
            except ValueError as error:
                self._refusal = sentence(str(error))
                return True
        if key in ("enter", "escape"):
            self.chat = None
        else:
            self.chat.press(key)
        return True

    def stray_press(self, key: str) -> None:
        """A character that commands nothing begins a word, whose other letters must not either."""
        if len(key) == 1 and not key.isspace():
            self.chat = Field(limit=_CHAT_LIMIT)
            self.chat.press(key)

    def chat_paste(self, text: str) -> None:
        if self.chat:
            self.chat.paste(text)

    def chat_keys(self) -> list[tuple[str, str]]:
        """The key bar while the chat has the keys, and otherwise nothing."""
        if self.chat is None:
            return []
        return [("Enter", "send")] * bool(self.session.table) + [("Esc", "cancel")]

    def paint_chat(self, canvas: Canvas, footer: Area) -> None:
        if self.chat:
            lines = footer.below(footer.bottom - 2)
            canvas.fill(lines)
            problem = self._refusal if self.session.table else _TOO_EARLY
            text = problem or "Everyone at the table will see this."
            canvas.put(lines.x, lines.y, text, "warning" if problem else "faint")
            self.chat.paint(canvas, lines.below(lines.y + 1), "Say ▸")


def _others(table: Snapshot) -> list[Player]:
    return [player for seat, player in enumerate(table.players) if seat != table.seat]


def _the_cut(started: Started) -> str:
    cut = started.cut
    card = f" ({label(dict(cut.rounds[-1])[cut.dealer])})" if cut.rounds else ""
    if len(cut.rounds) > 1:
        card += " after a tie"
    elif cut.rounds and any(rank(each) == "A" for _, each in cut.rounds[0]):
        card += ", with aces high,"
    if cut.dealer == started.seat:
        return f"You cut the lowest card{card.rstrip(',')}, so you deal."
    return f"{started.players[cut.dealer].name} cut the lowest card{card} and deals."
