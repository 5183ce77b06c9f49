"""The bare command without a full screen: the other commands, typed one to a line."""

import asyncio

from p2p_sequence.cli.arguments import COMMANDS, parse
from p2p_sequence.cli.commands import Command, PlainMenu, command_of
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import standard_input
from p2p_sequence.console.plain.front_end import announce_tables
from p2p_sequence.console.plain.typed_actions import QUIT
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening

_OFFERED = ("host", "join", "watch", "solo", "resume", "replay", "games", "standings", "doctor")


async def choose(menu: PlainMenu) -> Command | None:
    say("Type one of these, with any of its flags, or quit:")
    for name in _OFFERED:
        say(COMMANDS[name][0], label=f"  {name}: ")
    announcing = asyncio.ensure_future(announce_tables(Evening(Opening("menu"), menu.options)))
    try:
        return await _read_choice(menu)
    finally:
        announcing.cancel()
        await asyncio.wait([announcing])


async def _read_choice(menu: PlainMenu) -> Command | None:
    while (line := await standard_input().read()) is not None:
        name, *rest = line.split() or [""]
        if name.lower() in QUIT:
            break
        try:
            return _command(name.lower(), rest, menu)
        except UsageError as error:
            say(str(error))
    return None


def _command(name: str, rest: list[str], menu: PlainMenu) -> Command:
    if name not in _OFFERED:
        raise UsageError(f"That is not on the menu. Type {', '.join(_OFFERED)} or quit.")
    return command_of(menu.given | parse(["--plain", name, *rest]))
