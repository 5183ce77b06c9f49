"""Reads the command line."""

import argparse
import re
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, NoReturn, TypeAlias

from p2p_sequence import __version__
from p2p_sequence.cli.argparse_words import translate_argparse
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.cli.flags import ARGUMENTS, COMMANDS, MENU_FLAGS
from p2p_sequence.language import Phrase, tr, tr_as

Given: TypeAlias = dict[str, Any]
"""The arguments that were typed, by name. One that was left out is absent."""

PROGRAM = "p2p-sequence"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise misuse(message, self.prog)


def misuse(cause: str, command: str) -> UsageError:
    advice = tr("Run `{command} --help` for an example.", command=command)
    return UsageError(f"{cause[:1].upper()}{cause[1:300]}. {advice}")


def read_ahead(argv: list[str], flag: str) -> str:
    """The value of a flag that says in which language to read the rest, or else nothing."""
    words = [part for word in argv for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    return next((value for name, value in reversed(list(pairwise(words))) if name == flag), "")


def parse(argv: list[str]) -> Given:
    translate_argparse()
    if argv[:1] == ["help"]:
        argv = [*argv[1:], "--help"]
    if argv and not argv[0].startswith("-") and argv[0] not in COMMANDS:
        raise _no_such_command(argv[0])
    arguments, unknown = _parser(argv).parse_known_args(_with_bare_web(argv))
    for many in vars(arguments).keys() & {"files", "paths"}:
        # argparse takes such words only up to the first flag.
        words = [word for word in unknown if not word.startswith("-")]
        setattr(arguments, many, [*(getattr(arguments, many) or ()), *words])
        unknown = [word for word in unknown if word.startswith("-")]
    # A line that was broken before a hyphen leaves a word that begins with one.
    words = [word for word in unknown if not word.startswith("--")]
    if getattr(arguments, "where", None) and _may_be_an_invitation([arguments.where, *words]):
        arguments.where = " ".join([arguments.where, *words])
        unknown = [word for word in unknown if word not in words]
    if unknown:
        command = f"{PROGRAM} {arguments.command or ''}".strip()
        typed = " ".join(unknown)
        cause = tr("`{command}` does not take {typed}", command=command, typed=typed)
        if arguments.command == "solo" and unknown[0].startswith("--bots"):
            cause = tr(
                "`{command}` does not take {typed}, since bots fill all but one of the --players",
                command=command,
                typed=typed,
            )
        raise misuse(cause, command)
    # Only `--web` means something with no value.
    return {
        name: value for name, value in vars(arguments).items() if value is not None or name == "web"
    }


def _may_be_an_invitation(words: list[str]) -> bool:
    """One that is read over the phone is typed with spaces, and a line break leaves one too."""
    return len(words) > 1 and len(re.findall(r"[^\W\d_]{3,}", " ".join(words))) > 4


def _with_bare_web(argv: list[str]) -> list[str]:
    """In `join --web ada`, the word after the flag is the table and not a port."""
    return [
        "--web=" if word == "--web" and not after.isdecimal() and after[:1] != "-" else word
        for word, after in zip(argv, [*argv[1:], "-"], strict=False)
    ]


def _no_such_command(typed: str) -> UsageError:
    typed = typed[:40]
    for near in get_close_matches(typed.lower(), COMMANDS, 1):
        return misuse(
            tr("there is no command `{typed}`, but there is `{near}`", typed=typed, near=near),
            f"{PROGRAM} {near}",
        )
    return misuse(tr("there is no command `{typed}`", typed=typed), PROGRAM)


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    about = tr("Play the board game Sequence, with no server. With no command, a menu opens.")
    parser = _Parser(PROGRAM, **_page(about, ("solo", "host", "join")))
    parser.add_argument(
        "--version",
        action="version",
        version=f"{PROGRAM} {__version__}",
        help=tr("show the version and exit"),
    )
    _add(parser, MENU_FLAGS)
    commands = parser.add_subparsers(
        dest="command", metavar=tr_as("in --help", "COMMAND"), title=tr("commands"), prog=PROGRAM
    )
    for name, (words, keys, examples) in COMMANDS.items():
        summary = words()
        page = _page(f"{summary[0].upper()}{summary[1:]}.", examples)
        command = commands.add_parser(name, help=summary, **page)
        if name in argv:  # Building the others would only slow the start.
            _add(command, keys)
    return parser


def _page(description: str, examples: tuple[str, ...]) -> dict[str, Any]:
    return {
        "description": description,
        "epilog": "\n".join((tr("example:"), *(f"  {PROGRAM} {example}" for example in examples))),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }


def _add(parser: argparse.ArgumentParser, keys: str) -> None:
    for key in (*keys.split(), "--language", "--data-dir"):
        # A flag given before the command must not be overwritten by the command's default.
        default = argparse.SUPPRESS if key.startswith("--") else None
        details: dict[str, Any] = {
            name: str(value).replace("%", "%%") if isinstance(value, Phrase) else value
            for name, value in ARGUMENTS[key].items()
        }
        parser.add_argument(key.partition(":")[0], default=default, **details)
