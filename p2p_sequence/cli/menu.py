"""The bare command without a full screen: the other commands, typed one to a line."""

from p2p_sequence.cli.arguments import COMMANDS, parse
from p2p_sequence.cli.commands import Command, PlainMenu, command_of
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import standard_input
from p2p_sequence.console.plain.search import announcing_tables

_OFFERED = ("host", "join", "watch", "solo", "resume", "replay", "games", "doctor")


async def choose(menu: PlainMenu) -> Command | None:
    say("Type one of these, with any of its flags, or quit:")
    for name in _OFFERED:
        say(COMMANDS[name][0], label=f"  {name}: ")
    async with announcing_tables(menu.options):
        while (line := await standard_input().read()) is not None:
            name, *rest = line.split() or [""]
            if name.lower() in ("quit", "exit", "q"):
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
