"""From parsed arguments to the options and settings that the runtime takes."""

import os
from argparse import Namespace
from pathlib import Path

from p2p_sequence.cli.arguments import PROGRAM, misuse
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.cli.streams import has_screen, shows_suits
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import BadSettings, Settings
from p2p_sequence.session.options import Options


def full_screen(arguments: Namespace) -> bool:
    return not (arguments.json or arguments.plain) and has_screen()


def ascii_only(arguments: Namespace) -> bool:
    return bool(arguments.ascii) or not shows_suits()


def path_of(text: str) -> Path:
    """Shells leave a tilde alone in `--data-dir=~/games`, and Windows always does."""
    return Path(os.path.expanduser(text)).absolute()


def data_dir_of(arguments: Namespace) -> Path:
    if arguments.data_dir:
        return path_of(arguments.data_dir)
    from platformdirs import user_data_path

    return user_data_path(PROGRAM, appauthor=False)


def options_of(arguments: Namespace) -> Options:
    hosting = arguments.command == "host"
    attended = not (arguments.json or arguments.auto)
    return Options(
        data_dir=data_dir_of(arguments),
        name=None if arguments.name is None else _name(arguments.name),
        code=arguments.code if hosting else arguments.code or None,
        port=arguments.port,
        bind=arguments.bind,
        discovery=not arguments.no_discovery,
        wait=arguments.wait,
        auto=arguments.auto,
        level=arguments.level,
        attended=attended,
        arranges_teams=hosting and attended and full_screen(arguments),
    )


def settings_of(arguments: Namespace) -> Settings:
    try:
        settings = Settings.choose(
            arguments.players, arguments.teams, arguments.rules, arguments.sequences
        )
    except BadSettings as error:
        raise UsageError(str(explain(error))) from error
    if arguments.bots >= settings.players:
        spare = settings.players - 1
        raise misuse(
            f"a table of {settings.players} has room for --bots {spare} at most, beside you",
            f"{PROGRAM} host",
        )
    return settings


def _name(text: str) -> str:
    from p2p_sequence.wire.text import BadText, check_name

    try:
        return check_name(text)
    except BadText as error:
        raise UsageError(f"{explain(error)} Give another --name.") from error
