"""Getting to a table: the menu of the bare command, and the live list of a bare `join`."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from p2p_sequence.console.folding import say
from p2p_sequence.console.screen import sheets
from p2p_sequence.console.screen.game import Evening
from p2p_sequence.console.screen.pages.home import Errand, HomePage
from p2p_sequence.console.screen.pages.replay import watch
from p2p_sequence.console.screen.pages.setup import SetupPage
from p2p_sequence.console.screen.toolkit.dialogs import Pick, Prompt, Sheet
from p2p_sequence.console.screen.toolkit.shell import Shell
from p2p_sequence.errors import CodeNeeded, Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import WHICH_SEAT, counted
from p2p_sequence.presenter.wording.reports import describe_own_seat, describe_saved, how_to_resume
from p2p_sequence.session import openings
from p2p_sequence.session.events import Listing, SavedGame
from p2p_sequence.session.nearby import Nearby as Finder
from p2p_sequence.session.options import Options
from p2p_sequence.session.session import Session
from p2p_sequence.storage.records import audit_file
from p2p_sequence.storage.store import Store
from p2p_sequence.wire.text import check_name

LONE_TABLE_PAUSE = 0.6
"""Seconds for a second table to answer before the first is taken for the only one."""

_BY_ADDRESS: tuple[Errand, str, str, str] = ("address", "a", "Join by address", "")


async def menu(options: Options, ascii_only: bool) -> int:
    """Failures are shown in the menu, so leaving it is always a success."""
    front = _Menu(options)
    try:
        await Shell(ascii_only).run(front.run)
    finally:
        # The full screen leaves nothing behind, and Ctrl-C skips the menu's own message.
        if front.unfinished:
            say(how_to_resume(front.unfinished))
    return 0


async def choose_table(options: Options, ascii_only: bool) -> Listing | SavedGame | str | None:
    """A table, a game of mine, or a typed address; None if the player gave up."""
    return await Shell(ascii_only).run(partial(_choose_table, options=options))


async def ask_code(problem: str, ascii_only: bool, typed: str = "") -> str | None:
    return await Shell(ascii_only).run(partial(_ask_code, problem=problem, typed=typed))


async def choose_seat(seats: Sequence[SavedGame], ascii_only: bool) -> SavedGame | None:
    lines = [(describe_own_seat(game), game) for game in seats]
    question: Pick[SavedGame] = Pick("Resume a game", lines, text=WHICH_SEAT)
    return await Shell(ascii_only).run(lambda shell: shell.ask(question))


async def _choose_table(shell: Shell, options: Options) -> Listing | SavedGame | str | None:
    hasty = True
    while (choice := await _browse(shell, options, hasty)) != "quit":
        hasty = False
        if isinstance(choice, Listing | SavedGame):
            return choice
        if address := await _ask_address(shell, options):
            return address
    return None


async def _browse(shell: Shell, options: Options, hasty: bool) -> Listing | SavedGame | Errand:
    changed = asyncio.Event()

    def on_change() -> None:
        changed.set()
        shell.redraw()

    async def take_lone_table() -> None:
        while not page.touched:
            changed.clear()
            if finder.tables:
                await asyncio.sleep(LONE_TABLE_PAUSE)
            if len(finder.tables) == 1 and not finder.going and not page.touched:
                page.answer(finder.tables[0])
            await changed.wait()

    async with Finder(options, on_change) as finder:
        page = HomePage("Join a table", finder, options.discovery, [_BY_ADDRESS])
        page.touched = not hasty
        taking = asyncio.create_task(take_lone_table())
        try:
            return await shell.ask(page)
        finally:
            taking.cancel()


async def _ask_code(shell: Shell, problem: str, typed: str) -> str | None:
    text = "This table is locked. Type the code that is on the host's screen."
    return await shell.ask(Prompt("The table's code", text, problem=problem, typed=typed))


async def _ask_address(shell: Shell, options: Options, typed: str = "") -> str | None:
    text = "Type the address that is on the host's screen, such as 192.168.1.20."
    earlier = Store(options.data_dir).addresses()
    return await shell.ask(Prompt("Join by address", text, earlier=earlier, typed=typed))


class _Menu:
    def __init__(self, options: Options) -> None:
        self.unfinished: str | None = None
        """The game that the player last walked away from."""
        self._options = options
        self._message = ("", "")
        self._failed_address = ""
        """Offered again, so that one wrong digit is all there is to retype."""

    async def run(self, shell: Shell) -> None:
        while (choice := await self._ask(shell)) != "quit":
            self._message = ("", "")
            try:
                await self._do(shell, choice)
            except Failure as failure:
                self._message = (str(explain(failure)), "warning")

    async def _ask(self, shell: Shell) -> Listing | SavedGame | Errand:
        store = Store(self._options.data_dir)
        games = store.games()
        unfinished = sum(game.unfinished for game in games)
        errands: list[tuple[Errand, str, str, str]] = [
            ("solo", "s", "Play against bots", "the quickest way to learn"),
            ("host", "h", "Host a table", "for friends on this network"),
            _BY_ADDRESS,
            (
                "resume",
                "r",
                "Resume a game",
                counted(unfinished, "unfinished game") * bool(unfinished),
            ),
            ("replay", "w", "Watch a replay", ""),
            ("name", "n", "Change your name", self._options.name or store.last_name()),
            ("rules", "?", "How to play", ""),
        ]
        async with Finder(self._options, shell.redraw) as finder:
            title = "Five in a line wins"
            page = HomePage(title, finder, self._options.discovery, errands, self._message)
            return await shell.ask(page)

    async def _do(self, shell: Shell, choice: Listing | SavedGame | Errand) -> None:
        options = self._options
        match choice:
            case Listing():
                await self._join(shell, choice)
            case SavedGame():
                await self._play(shell, openings.resume(options, choice.id))
            case "solo" | "host":
                await self._open_table(shell, solo=choice == "solo")
            case "address":
                if address := await _ask_address(shell, options, self._failed_address):
                    self._failed_address = address
                    await self._join(shell, address)
                self._failed_address = ""
            case "resume":
                games = [game for game in Store(options.data_dir).games() if game.unfinished]
                if game := await _pick(shell, "Resume a game", games, "No game is unfinished."):
                    await self._play(shell, openings.resume(options, game.id))
            case "replay":
                games = [game for game in Store(options.data_dir).games() if game.record]
                game = await _pick(shell, "Watch a replay", games, "Finish a game first.")
                if game and game.record:
                    await watch(shell, await asyncio.to_thread(audit_file, game.record))
            case "name":
                text = "What should the others call you?"
                if name := await shell.ask(Prompt("Your name", text, check_name)):
                    self._options = replace(options, name=name)
                    Store(options.data_dir).remember_name(name)
            case "rules":
                await shell.ask(Sheet(shell, "How to play", sheets.primer))

    async def _open_table(self, shell: Shell, solo: bool) -> None:
        if (plan := await shell.ask(SetupPage(self._options.level, solo))) is None:
            return
        options = self._options = replace(self._options, level=plan.level)
        if solo:
            await self._play(shell, openings.solo(options, plan.settings))
        else:
            options = replace(options, code="" if plan.locked else None, arranges_teams=True)
            await self._play(shell, openings.host(options, plan.settings, plan.bots))

    async def _join(self, shell: Shell, where: Listing | str) -> None:
        locked, problem, code = isinstance(where, Listing) and where.locked, "", None
        while not locked or (code := await _ask_code(shell, problem, code or "")):
            try:
                await self._play(shell, openings.join(replace(self._options, code=code), where))
                return
            except CodeNeeded as refusal:
                locked, problem = True, explain(refusal).cause if code else ""

    async def _play(self, shell: Shell, session: Session) -> None:
        evening = Evening(session, self._options)
        try:
            await evening.run(shell)
        finally:
            games = Store(self._options.data_dir).games()
            saved = (g.id for g in games if g.unfinished and g.id == evening.session.game_id)
            self.unfinished = next(saved, None)
        if self.unfinished:
            self._message = ("Your game is saved. Choose Resume a game to return to it.", "good")


async def _pick(shell: Shell, title: str, games: list[SavedGame], none: str) -> SavedGame | None:
    return await shell.ask(Pick(title, [(describe_saved(game), game) for game in games], none))
