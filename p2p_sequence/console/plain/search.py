"""Finding a table line by line."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import Lines
from p2p_sequence.console.plain.commands import QUIT
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import describe_listing
from p2p_sequence.presenter.wording.reports import describe_saved
from p2p_sequence.session.events import Listing, SavedGame
from p2p_sequence.session.nearby import Nearby as Finder
from p2p_sequence.session.options import Options

SETTLE = 0.3
"""Seconds for other tables to answer, before the first one is taken for the only one."""


class _Offers:
    """Numbers never change or move, so a number that was read out stays true."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._numbers: dict[bytes, str] = {}
        self._said: dict[bytes, str] = {}
        self._trouble: Failure | None = None

    @property
    def open(self) -> dict[bytes, Listing | SavedGame]:
        going: dict[bytes, Listing | SavedGame] = {g.id.encode(): g for g in self._finder.going}
        return going | {table.key: table for table in self._finder.tables}

    def numbered(self, number: str) -> Listing | SavedGame | None:
        return next((o for key, o in self.open.items() if self._numbers.get(key) == number), None)

    def announce(self, numbered: bool) -> None:
        if self._finder.trouble and self._finder.trouble != self._trouble:
            self._trouble = self._finder.trouble
            say(explain(self._trouble).cause)
        offers = self.open
        for key in [key for key in self._said if key not in offers]:
            say(f"No longer open: {self._said.pop(key)}")
        for key, offer in offers.items():
            number = self._numbers.setdefault(key, str(len(self._numbers) + 1))
            if isinstance(offer, Listing):
                text = f"Table {describe_listing(offer)}"
            else:
                text = f"Your game {offer.id} is still going: {describe_saved(offer)}"
            text = f"{number}. {text}" if numbered else text
            if self._said.get(key) != text:
                self._said[key] = text
                say(text)


@asynccontextmanager
async def announcing_tables(options: Options) -> AsyncIterator[None]:
    """Name the tables on the LAN as they come and go."""
    loop = asyncio.get_running_loop()

    def changed() -> None:
        loop.call_soon(lambda: offers.announce(numbered=False))

    finder = Finder(options, changed)
    offers = _Offers(finder)
    async with finder:
        yield


async def choose_table(options: Options, lines: Lines) -> Listing | SavedGame | str | None:
    """A lone table at once, or else what the player picks or types. None if they quit."""
    news = asyncio.Event()
    async with Finder(options, news.set) as finder:
        say("Looking for a table." + " You can also type its address, or quit." * lines.interactive)
        offers = _Offers(finder)
        if not lines.interactive:
            # A pipe's lines may be moves, so they are left unread unless there is a choice.
            await _first_offer(offers, news, options.wait)
            await asyncio.sleep(SETTLE)
            if lone := _lone_table(finder):
                return lone
            offers.announce(numbered=True)
        watching = asyncio.ensure_future(_watch(finder, offers, news))
        asking = asyncio.ensure_future(_ask(offers.numbered, lines))
        try:
            done, _ = await asyncio.wait((watching, asking), return_when=asyncio.FIRST_COMPLETED)
        finally:
            watching.cancel()
            asking.cancel()
        return asking.result() if asking in done else watching.result()


def _lone_table(finder: Finder) -> Listing | None:
    return finder.tables[0] if len(finder.tables) == 1 and not finder.going else None


async def _first_offer(offers: _Offers, news: asyncio.Event, seconds: float) -> None:
    try:
        async with asyncio.timeout(seconds):
            while not offers.open:
                offers.announce(numbered=True)
                news.clear()
                await news.wait()
    except TimeoutError:
        raise Failure(
            "No table was found.",
            "Ask the host for the address to type after `join`, or run `p2p-sequence doctor`.",
        ) from None


async def _watch(finder: Finder, offers: _Offers, news: asyncio.Event) -> Listing:
    """Return a lone table. Once a list has been offered, only the player chooses."""
    asked = False
    while True:
        if offers.open and not asked:
            await asyncio.sleep(SETTLE)
            if lone := _lone_table(finder):
                return lone
        news.clear()
        offers.announce(numbered=True)
        if offers.open and not asked:
            asked = True
            say("Type a number to choose.")
        await news.wait()


async def _ask(
    numbered: Callable[[str], Listing | SavedGame | None], lines: Lines
) -> Listing | SavedGame | str | None:
    while (line := await lines.read()) is not None:
        typed = line.strip()
        if typed.lower() in QUIT:
            return None
        if choice := numbered(typed.rstrip(".")):
            return choice
        if typed and not typed.isdecimal() and typed not in ("help", "?"):
            return typed
        say("Type a number from the list, a table's name or address, or quit.")
    if lines.interactive:
        return None
    raise Failure(
        "The input ended before a table was chosen.",
        "Name the table, as in `p2p-sequence join ada`, or run `p2p-sequence resume`.",
    )
