"""The bare command: a full-screen menu, or the same choices line by line."""

import sys
from argparse import Namespace
from collections.abc import Callable

from p2p_sequence.cli.arguments import COMMANDS, PROGRAM, misuse, parse
from p2p_sequence.cli.choices import ascii_only, full_screen, options_of
from p2p_sequence.cli.exits import DONE, UsageError
from p2p_sequence.cli.process import run_until_stopped
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import standard_input
from p2p_sequence.session.options import Options

_OFFERED = ("host", "join", "solo", "resume", "replay", "games", "doctor")


def menu(arguments: Namespace, dispatch: Callable[[Namespace], int]) -> int:
    options = options_of(arguments)
    if full_screen(arguments):
        from p2p_sequence.console.screen.menu import menu as screen_menu

        return run_until_stopped(screen_menu(options, ascii_only(arguments)))
    if not (arguments.plain or sys.stdin.isatty()):
        raise misuse("a command is needed when there is no terminal, such as solo", PROGRAM)
    chosen = run_until_stopped(_ask(arguments, options))
    return DONE if chosen is None else dispatch(chosen)


async def _ask(arguments: Namespace, options: Options) -> Namespace | None:
    from p2p_sequence.console.plain.search import announcing_tables

    say("Type one of these, with any of its flags, or quit:")
    for name in _OFFERED:
        say(f"  {name}: {COMMANDS[name][0]}", indent=4)
    async with announcing_tables(options):
        while (line := await standard_input().read()) is not None:
            command, *rest = line.split() or [""]
            if command.lower() in ("quit", "exit", "q"):
                break
            try:
                return _choice(command.lower(), rest, arguments)
            except UsageError as error:
                say(str(error))
    return None


def _choice(command: str, rest: list[str], menu_arguments: Namespace) -> Namespace:
    if command not in _OFFERED:
        raise UsageError(f"That is not on the menu. Type {', '.join(_OFFERED)} or quit.")
    chosen = parse(["--plain", command, *rest])
    # Flags such as --data-dir that were given to the menu hold for what is chosen from it.
    for name, value in vars(menu_arguments).items():
        if getattr(chosen, name) is None:
            setattr(chosen, name, value)
    return chosen
