"""Runs the command that was asked for, importing only what that command needs."""

import sys
from argparse import Namespace

from p2p_sequence.cli.arguments import LEVELS
from p2p_sequence.cli.choices import options_of, settings_of
from p2p_sequence.cli.exits import DONE, FAILED
from p2p_sequence.cli.process import run_until_stopped, tidy_process


def execute(arguments: Namespace) -> int:
    with tidy_process():
        return _dispatch(arguments)


def _dispatch(arguments: Namespace) -> int:
    match arguments.command:
        case None:
            from p2p_sequence.cli.menu import menu

            return menu(arguments, _dispatch)
        case "games" | "verify" | "replay":
            from p2p_sequence.cli.saved import games, replay, verify

            run = {"games": games, "verify": verify, "replay": replay}[arguments.command]
            return run(arguments)
        case "doctor":
            return run_until_stopped(_doctor(arguments))
        case "bot":
            from p2p_sequence.cli import bot

            return bot.run(arguments.level, arguments.seed, arguments.think)
        case "arena":
            from p2p_sequence.cli.arena import command as arena

            return arena.run(
                _bot_command(arguments.first),
                _bot_command(arguments.second),
                settings_of(arguments),
                arguments.games,
                arguments.seed or 0,
                arguments.jobs,
            )
        case _:
            from p2p_sequence.cli.play import play

            return run_until_stopped(play(arguments))


def _bot_command(bot: str) -> str:
    """A level's name stands for this installation's own bot, whether or not it is on the PATH."""
    return f'"{sys.executable}" -m p2p_sequence bot --level {bot}' if bot in LEVELS else bot


async def _doctor(arguments: Namespace) -> int:
    from p2p_sequence.console.folding import say
    from p2p_sequence.network.doctor import examine
    from p2p_sequence.presenter.wording.doctor import LABELS, describe
    from p2p_sequence.session.nearby import remembered_addresses

    healthy, options = True, options_of(arguments)
    async for finding in examine(
        bind=options.bind,
        port=options.port,
        discovery=options.discovery,
        remembered=remembered_addresses(options),
        where=arguments.where,
    ):
        text, advice = describe(finding)
        say(f"{LABELS[finding.level]:9}{text}", indent=9)
        if advice:
            say(f"{'':9}{advice}", indent=9)
        healthy &= finding.level != "problem"
    return DONE if healthy else FAILED
