"""The commands and their flags."""

import argparse
import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, NoReturn, TypeAlias

from p2p_sequence import __version__
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.rules.settings import LONGEST_MATCH, RULE_SETS, is_a_length

Given: TypeAlias = dict[str, Any]
"""The arguments that were typed, by name. One that was left out is absent."""

PROGRAM = "p2p-sequence"
# A test holds these against the bots, which `--help` has no other need to import.
LEVELS = ("easy", "normal", "hard")


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest:
            return int(text)
        raise argparse.ArgumentTypeError(f"expected a whole number from {lowest} to {highest}")

    return read


def _odd(text: str) -> int:
    if text.isdecimal() and len(text) < 20 and is_a_length(int(text)):
        return int(text)
    raise argparse.ArgumentTypeError(f"expected an odd number from 1 to {LONGEST_MATCH}, such as 3")


def _seconds(text: str) -> float:
    if text.replace(".", "", 1).isdecimal() and len(text) < 20:
        return float(text)
    raise argparse.ArgumentTypeError("expected a number of seconds, such as 60")


def _port_or_usual(text: str) -> int | None:
    return _whole(0, 65535)(text) if text else None


def _address(text: str) -> str:
    if text.isascii() and text.isprintable() and 0 < len(text) < 64:
        return text
    raise argparse.ArgumentTypeError("expected an address, such as 192.168.1.20")


def _words(text: str) -> str:
    """Where the locale is plain ASCII, UTF-8 from the terminal arrives as escaped bytes."""
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise argparse.ArgumentTypeError("that is not text in this terminal's encoding") from None


def _value(metavar: str, about: str, **details: object) -> dict[str, Any]:
    return {"metavar": metavar, "help": about, **details}


def _switch(about: str) -> dict[str, Any]:
    return {"action": "store_true", "help": about}


_LEVEL = {"choices": LEVELS, "type": str.lower}
_ARGUMENTS = {
    "where": _value(
        "WHERE",
        "an invitation, a table's name, HOST, HOST:PORT or [IPv6]:PORT",
        nargs="?",
        type=_words,
    ),
    "game": _value(
        "GAME", "an id from `games`, or its start (default: the last one played)", nargs="?"
    ),
    "files": _value("FILE", "a game's record, or an id from `games`", nargs="+"),
    "paths": _value("PATH", "a record, or a folder of them (default: my saved games)", nargs="*"),
    "file:optional": _value("FILE", "a record, or an id from `games` (default: latest)", nargs="?"),
    "where:doctor": _value(
        "ADDRESS", "one to try: HOST, HOST:PORT, [IPv6]:PORT or an invitation", nargs="?"
    ),
    "first": _value("FIRST", "a level, or a command that plays as `bot` does"),
    "second": _value("SECOND", "its opponent, likewise"),
    "--players": _value(
        "N",
        "2, 3, 4, 6, 8, 9, 10 or 12 (default: 2, or as many as come if a person hosts)",
        type=int,
    ),
    "--teams": _value("N", "2 or 3 (default: 2, or 3 for three or nine players)", type=int),
    "--rules": {"choices": RULE_SETS, "type": str.lower, "help": "the rule set (default: house)"},
    "--sequences": _value("N", "sequences to win, 1 to 4 (default: by the rules)", type=int),
    "--bots": _value("N", "seats to fill with bots that this computer runs", type=_whole(0, 11)),
    "--seats": _value(
        "N",
        "people who share this keyboard, or seats that this program answers for (default: 1)",
        type=_whole(0, 12),
    ),
    "--clock": _value(
        "SECONDS", "the time for a turn, 5 or more (default: no limit)", type=_whole(5, 3600)
    ),
    "--best-of": _value("N", "a match of at most N games, such as 3", type=_odd),
    "--no-hints": _switch("nobody at this table is offered hints"),
    "--stand-ins": {
        "action": argparse.BooleanOptionalAction,
        "help": "a bot takes the seat of a computer that leaves (default: yes, but no with "
        "three teams, --json or --auto)",
    },
    "--web": _value(
        "PORT", "also serve the pages for phones and browsers", nargs="?", type=_port_or_usual
    ),
    "--https": _switch("serve those pages over TLS, with this computer's own certificate"),
    "--level": {**_LEVEL, "help": "the bots' strength (default: normal)"},
    "--code": _value("CODE", "the table's code, if it has one", type=_words),
    "--code:new": _value(
        "CODE", "lock the table; alone, makes a code up", nargs="?", const="", type=_words
    ),
    "--name": _value(
        "NAME", "your name (default: the last one used, else your login)", type=_words
    ),
    "--port": _value("N", "the port to listen on; 0 means any free one", type=_whole(0, 65535)),
    "--bind": _value(
        "ADDR", "the one address of this computer to use (default: all)", type=_address
    ),
    "--bind:web": _value("ADDR", "the one address to serve pages on (default: all)", type=_address),
    "--no-discovery": _switch("send and read no mDNS"),
    "--internet": _switch("also be reachable from far away, through a relay"),
    "--internet:doctor": _switch("also try the relay"),
    "--relay": _value("HOST:PORT", "use this relay and not the public one; implies --internet"),
    "--wait": _value(
        "SECONDS",
        "with --auto or --json: how long to look for a table, or to wait for a missing player "
        "before voting to go on (default: 60, and then it votes only with a majority)",
        type=_seconds,
    ),
    "--auto": _value("LEVEL", "a bot plays your seat: easy, normal or hard", **_LEVEL),
    "--plain": _switch("line by line, for screen readers and pipes"),
    "--ascii": _switch("draw with ASCII characters only"),
    "--json": _switch("one JSON object a line, for programs"),
    "--csv": _switch("for a spreadsheet"),
    "--merge": _value(
        "NAME",
        "count this name as one person, whatever the key; may be repeated",
        action="append",
        type=_words,
    ),
    "--seed": _value("N", "makes the random choices repeatable", type=int),
    "--think": _value("MS", "the most time for a move (default: 500)", type=_whole(0, 3_600_000)),
    "--games": _value("N", "how many games to play (default: 200)", type=_whole(1, 10**9)),
    "--jobs": _value("N", "games at a time (default: one for each core)", type=_whole(1, 1024)),
    "--data-dir": _value("DIR", "where keys and saved games are kept"),
}
"""A key's part after the colon only tells variants of one argument apart."""

_TABLE = "--players --teams --rules --sequences"
_NETWORK = "--port --bind --no-discovery --wait"
_DISPLAY = "--web --https --plain --ascii --json"
_MENU = "--name --port --bind --no-discovery --plain --ascii"

COMMANDS = {
    "host": (
        "open a table for others to join",
        f"{_TABLE} --best-of --clock --no-hints --stand-ins --bots --level --code:new --name "
        f"--seats {_NETWORK} --internet --relay --auto {_DISPLAY}",
        ("host", "host --internet", "host --players 4 --bots 1 --code", "host --web --clock 60"),
    ),
    "join": (
        "find a table and sit down",
        f"where --code --name --seats {_NETWORK} --internet --auto {_DISPLAY}",
        ("join", "join 192.168.1.20 --name ada", "join INVITATION"),
    ),
    "watch": (
        "follow a game without a seat, checking every move",
        f"where --code --name {_NETWORK} {_DISPLAY}",
        ("watch", "watch 192.168.1.20 --web"),
    ),
    "solo": (
        "play against bots, with no network",
        f"{_TABLE} --best-of --clock --level --name --seats --bind:web --auto {_DISPLAY}",
        ("solo", "solo --level hard --rules official"),
    ),
    "resume": (
        "return to an unfinished game, or to your last table",
        f"game {_NETWORK} --internet --auto {_DISPLAY}",
        ("resume",),
    ),
    "games": ("list saved games, and the record of each person here", "--json", ("games",)),
    "verify": (
        "check a game's record from nothing but the file",
        "files --json",
        ("verify game.record", "verify records/*.record"),
    ),
    "standings": (
        "check records, and print a league table of their games",
        "paths --merge --csv --json",
        ("standings", "standings league --merge ada", "standings league --csv > league.csv"),
    ),
    "replay": (
        "step through a finished game with the hands open",
        "file:optional --plain --ascii",
        ("replay", "replay game.record --plain"),
    ),
    "doctor": (
        "say why tables cannot be found or reached, and what to do",
        "where:doctor --port --bind --no-discovery --internet:doctor --relay",
        ("doctor", "doctor 192.168.1.20", "doctor --internet"),
    ),
    "bot": (
        "answer each JSON turn event on stdin with a move on stdout",
        "--level --seed --think",
        ("bot --level hard --think 50 < events.jsonl",),
    ),
    "arena": (
        "play two bots against each other and print the score",
        f"first second --games --seed --jobs {_TABLE}",
        ("arena normal easy --games 1000", 'arena "python my_bot.py" normal'),
    ),
}
"""Each command's summary, arguments and examples."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise misuse(message, self.prog)


def misuse(cause: str, command: str) -> UsageError:
    return UsageError(f"{cause[:1].upper()}{cause[1:300]}. Run `{command} --help` for an example.")


def parse(argv: list[str]) -> Given:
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
        cause = f"`{command}` does not take {' '.join(unknown)}"
        if arguments.command == "solo" and unknown[0].startswith("--bots"):
            cause += ", since bots fill all but one of the --players"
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
    cause = f"there is no command `{typed[:40]}`"
    if near := get_close_matches(typed[:40].lower(), COMMANDS, 1):
        return misuse(f"{cause}, but there is `{near[0]}`", f"{PROGRAM} {near[0]}")
    return misuse(cause, PROGRAM)


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    about = "Play the board game Sequence, with no server. With no command, a menu opens."
    parser = _Parser(PROGRAM, **_page(about, ("solo", "host", "join")))
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    _add(parser, _MENU)
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", title="commands", prog=PROGRAM
    )
    for name, (summary, keys, examples) in COMMANDS.items():
        page = _page(f"{summary[0].upper()}{summary[1:]}.", examples)
        command = commands.add_parser(name, help=summary, **page)
        if name in argv:  # Building the others would only slow the start.
            _add(command, keys)
    return parser


def _page(description: str, examples: tuple[str, ...]) -> dict[str, Any]:
    return {
        "description": description,
        "epilog": "example:\n" + "\n".join(f"  {PROGRAM} {example}" for example in examples),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }


def _add(parser: argparse.ArgumentParser, keys: str) -> None:
    for key in (*keys.split(), "--data-dir"):
        # A flag given before the command must not be overwritten by the command's default.
        default = argparse.SUPPRESS if key.startswith("--") else None
        parser.add_argument(key.partition(":")[0], default=default, **_ARGUMENTS[key])
