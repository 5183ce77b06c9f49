"""Runs the command that was asked for, importing only what that command needs."""

from p2p_sequence.cli.arguments import Given
from p2p_sequence.cli.commands import (
    Arena,
    Bot,
    Command,
    Doctor,
    Games,
    League,
    PlainMenu,
    PlayCommand,
    Verify,
    command_of,
)
from p2p_sequence.cli.exits import DONE, FAILED
from p2p_sequence.cli.process import run_until_stopped, tidy_process


def execute(given: Given) -> int:
    with tidy_process():
        return _run(command_of(given))


def _run(command: Command) -> int:
    match command:
        case PlayCommand():
            from p2p_sequence.cli.play import play

            return run_until_stopped(play(command))
        case PlainMenu():
            from p2p_sequence.cli.menu import choose

            chosen = run_until_stopped(choose(command))
            return _run(chosen) if chosen else DONE
        case Games():
            from p2p_sequence.cli.saved import games

            return games(command)
        case Verify():
            from p2p_sequence.cli.saved import verify

            return verify(command)
        case League():
            from p2p_sequence.cli.standings import standings

            return standings(command)
        case Doctor():
            return run_until_stopped(_doctor(command))
        case Bot(level, seed, think_ms):
            from p2p_sequence.cli import bot

            return bot.run(level, seed, think_ms)
        case Arena(first, second, settings, count, seed, jobs):
            from p2p_sequence.cli.arena import command as arena

            return arena.run(first, second, settings, count, seed, jobs)


async def _doctor(command: Doctor) -> int:
    from p2p_sequence.console.folding import say
    from p2p_sequence.network.doctor import examine
    from p2p_sequence.presenter.wording.doctor import LABELS, describe
    from p2p_sequence.session.nearby import remembered_addresses
    from p2p_sequence.web.server import PORTS

    healthy, options = True, command.options
    margin = 1 + max(len(label()) for label in LABELS.values())
    async for finding in examine(
        bind=options.bind,
        port=options.port,
        discovery=options.discovery,
        remembered=remembered_addresses(options),
        where=command.where,
        web_port=PORTS[0],
        relay=options.relay if options.internet else None,
    ):
        text, advice = describe(finding)
        say(text, label=LABELS[finding.level]().ljust(margin))
        if advice:
            say(advice, label=" " * margin)
        healthy &= finding.level != "problem"
    return DONE if healthy else FAILED
