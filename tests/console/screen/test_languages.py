"""Every page at 80x24 in each language, and in a made-up one with longer words.

With LAYOUT_PICTURES set to a folder, the text of each is left there to be read.
"""

import os
from pathlib import Path

from p2p_sequence.language import choice, set_computers_language, tr
from p2p_sequence.presenter.viewer import OWNER
from tests.console.screen.driver import DOWN, END, ENTER, ESCAPE, LEFT, TAB, running
from tests.console.screen.test_invitation import F2
from tests.evening.test_returning import serve
from tests.language import made_up
from tests.presenter.evenings import until


class Reader:
    def __init__(self, terminal, tag):
        self.terminal, self.tag, self.faults = terminal, tag, []

    async def read(self, page, *keys):
        """Only in the made-up language may a line be cut short."""
        for key in keys or "\x0c":
            await self.terminal.typed(key)
        self._inspect(page)

    def _inspect(self, page):
        text = self.terminal.text
        self.faults += ((page, each) for each in made_up.english_in(text, self.tag))
        if self.tag != made_up.TAG:
            lines = text.replace(tr("Seats…"), "").splitlines()
            self.faults += ((page, line.strip()) for line in lines if "…" in line)
        if not self.terminal.lines[-1].strip():
            self.faults.append((page, "no keys"))
        if folder := os.environ.get("LAYOUT_PICTURES"):
            Path(folder, f"{self.tag} {page}.txt").write_text(text, encoding="utf-8")


async def test_the_pages_before_a_table(town, foreign):
    set_computers_language(foreign)
    await town.host("bob", 4)
    async with running(town.computer("menu", serve=serve)) as terminal:
        reader = Reader(terminal, foreign)
        await until(lambda: terminal.evening.model(OWNER).action("table"))
        await reader.read("home")
        await reader.read("rules", "?")
        await reader.read("languages", ESCAPE, "g")
        await reader.read("address", ESCAPE, "a")
        await reader.read("form", ESCAPE, "h")
        await reader.read("first lobby", ENTER)
        await reader.read("invitation", F2)
        await reader.read("online lobby", ESCAPE)
        await reader.read("phones", "+")
        await reader.read("lobby with phones", ESCAPE)
    assert reader.faults == []


async def test_the_pages_at_a_table(in_lobby, foreign):
    set_computers_language(foreign)
    script = {"guests": ["bob"], "bots": 2, "target": 1, "chips": ["b1 c1 d1"], "best_of": 3}
    hand = "5S", "JD", "JS", "7H"
    async with in_lobby(4, clock=60, hand=hand, **script) as (terminal, company):
        reader, ada = Reader(terminal, foreign), company.mine
        await reader.read("lobby")
        await reader.read("menu", ESCAPE)
        await terminal.typed(ESCAPE)
        await ada.do("begin")
        await company.at_rest()
        await reader.read("my turn")
        await reader.read("aim", TAB)
        await reader.read("refusal", "a1", ENTER)
        await reader.read("question", "!")
        await reader.read("hint", DOWN, ENTER)
        await reader.read("help", "?")
        await reader.read("more help", " ")
        await terminal.typed(ESCAPE)
        await company.advance("5S e1")
        await company.ended()
        await reader.read("result")
        await reader.read("details", "?")
        await terminal.typed(ESCAPE)
        await terminal.typed(LEFT)
        await ada.reaches("replay")
        await reader.read("replay", "!")
        await reader.read("end of replay", END)
    assert reader.faults == []


async def test_a_change_rewords_the_screen_with_its_news_and_is_remembered(at_table):
    async with at_table() as (terminal, company):
        await company["bob"].do("say", "hola")
        await company.advance()
        await terminal.shows("bob says: hola", "You played")
        await terminal.from_the_menu("g")
        await terminal.choose("Norsk bokmål")
        await terminal.shows("bob sier: hola", "Du ")
        assert made_up.english_in(terminal.text, "nb") == []
        assert choice.recall(company.mine.folder) == "nb"
