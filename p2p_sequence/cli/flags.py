"""The commands and their flags."""

import argparse
from collections.abc import Callable
from typing import Any

from p2p_sequence.language import Phrase, phrase_as, tr
from p2p_sequence.rules.settings import LONGEST_MATCH, RULE_SETS, is_a_length

# A test holds these against the bots, which `--help` has no other need to import.
LEVELS = ("easy", "normal", "hard")


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest:
            return int(text)
        raise argparse.ArgumentTypeError(
            tr("expected a whole number from {lowest} to {highest}", lowest=lowest, highest=highest)
        )

    return read


def _odd(text: str) -> int:
    if text.isdecimal() and len(text) < 20 and is_a_length(int(text)):
        return int(text)
    raise argparse.ArgumentTypeError(
        tr("expected an odd number from 1 to {most}, such as 3", most=LONGEST_MATCH)
    )


def _seconds(text: str) -> float:
    if text.replace(".", "", 1).isdecimal() and len(text) < 20:
        return float(text)
    raise argparse.ArgumentTypeError(tr("expected a number of seconds, such as 60"))


def _port_or_usual(text: str) -> int | None:
    return _whole(0, 65535)(text) if text else None


def _address(text: str) -> str:
    if text.isascii() and text.isprintable() and 0 < len(text) < 64:
        return text
    raise argparse.ArgumentTypeError(tr("expected an address, such as 192.168.1.20"))


def _words(text: str) -> str:
    """Where the locale is plain ASCII, UTF-8 from the terminal arrives as escaped bytes."""
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise argparse.ArgumentTypeError(
            tr("that is not text in this terminal's encoding")
        ) from None


def _value(metavar: Phrase | str, about: Phrase, **details: object) -> dict[str, Any]:
    return {"metavar": metavar, "help": about, **details}


def _switch(about: Phrase) -> dict[str, Any]:
    return {"action": "store_true", "help": about}


_LEVEL = {"choices": LEVELS, "type": str.lower}
ARGUMENTS = {
    "where": _value(
        phrase_as("in --help", "WHERE"),
        Phrase("an invitation, a table's name, HOST, HOST:PORT or [IPv6]:PORT"),
        nargs="?",
        type=_words,
    ),
    "game": _value(
        phrase_as("in --help", "GAME"),
        Phrase("an id from `games`, or its start (default: the last one played)"),
        nargs="?",
    ),
    "files": _value(
        phrase_as("in --help", "FILE"), Phrase("a game's record, or an id from `games`"), nargs="+"
    ),
    "paths": _value(
        phrase_as("in --help", "PATH"),
        Phrase("a record, or a folder of them (default: my saved games)"),
        nargs="*",
    ),
    "file:optional": _value(
        phrase_as("in --help", "FILE"),
        Phrase("a record, or an id from `games` (default: latest)"),
        nargs="?",
    ),
    "where:doctor": _value(
        phrase_as("in --help", "ADDRESS"),
        Phrase("one to try: HOST, HOST:PORT, [IPv6]:PORT or an invitation"),
        nargs="?",
    ),
    "first": _value(
        phrase_as("in --help", "FIRST"), Phrase("a level, or a command that plays as `bot` does")
    ),
    "second": _value(phrase_as("in --help", "SECOND"), Phrase("its opponent, likewise")),
    "--players": _value(
        "N",
        Phrase("2, 3, 4, 6, 8, 9, 10 or 12 (default: 2, or as many as come if a person hosts)"),
        type=int,
    ),
    "--teams": _value("N", Phrase("2 or 3 (default: 2, or 3 for three or nine players)"), type=int),
    "--rules": {
        "choices": RULE_SETS,
        "type": str.lower,
        "help": Phrase("the rule set (default: house)"),
    },
    "--sequences": _value(
        "N", Phrase("sequences to win, 1 to 4 (default: by the rules)"), type=int
    ),
    "--bots": _value(
        "N", Phrase("seats to fill with bots that this computer runs"), type=_whole(0, 11)
    ),
    "--seats": _value(
        "N",
        Phrase(
            "people who share this keyboard, or seats that this program answers for (default: 1)"
        ),
        type=_whole(0, 12),
    ),
    "--clock": _value(
        phrase_as("in --help", "SECONDS"),
        Phrase("the time for a turn, 5 or more (default: no limit)"),
        type=_whole(5, 3600),
    ),
    "--best-of": _value("N", Phrase("a match of at most N games, such as 3"), type=_odd),
    "--no-hints": _switch(Phrase("nobody at this table is offered hints")),
    "--stand-ins": {
        "action": argparse.BooleanOptionalAction,
        "help": Phrase(
            "a bot takes the seat of a computer that leaves (default: yes, but no with three "
            "teams, --json or --auto)"
        ),
    },
    "--web": _value(
        phrase_as("in --help", "PORT"),
        Phrase("also serve the pages for phones and browsers"),
        nargs="?",
        type=_port_or_usual,
    ),
    "--https": _switch(Phrase("serve those pages over TLS, with this computer's own certificate")),
    "--level": {**_LEVEL, "help": Phrase("the bots' strength (default: normal)")},
    "--code": _value(
        phrase_as("in --help", "CODE"), Phrase("the table's code, if it has one"), type=_words
    ),
    "--code:new": _value(
        phrase_as("in --help", "CODE"),
        Phrase("lock the table; alone, makes a code up"),
        nargs="?",
        const="",
        type=_words,
    ),
    "--name": _value(
        phrase_as("in --help", "NAME"),
        Phrase("your name (default: the last one used, else your login)"),
        type=_words,
    ),
    "--port": _value(
        "N", Phrase("the port to listen on; 0 means any free one"), type=_whole(0, 65535)
    ),
    "--bind": _value(
        phrase_as("in --help", "ADDRESS"),
        Phrase("the one address of this computer to use (default: all)"),
        type=_address,
    ),
    "--bind:web": _value(
        phrase_as("in --help", "ADDRESS"),
        Phrase("the one address to serve pages on (default: all)"),
        type=_address,
    ),
    "--no-discovery": _switch(Phrase("send and read no mDNS")),
    "--internet": _switch(Phrase("also be reachable from far away, through a relay")),
    "--internet:doctor": _switch(Phrase("also try the relay")),
    "--relay": _value(
        phrase_as("in --help", "HOST:PORT"),
        Phrase("use this relay and not the public one; implies --internet"),
    ),
    "--wait": _value(
        phrase_as("in --help", "SECONDS"),
        Phrase(
            "with --auto or --json: how long to look for a table, or to wait for a missing "
            "player before voting to go on (default: 60, and then it votes only with a "
            "majority)"
        ),
        type=_seconds,
    ),
    "--auto": _value(
        phrase_as("in --help", "LEVEL"),
        Phrase("a bot plays your seat: easy, normal or hard"),
        **_LEVEL,
    ),
    "--plain": _switch(Phrase("line by line, for screen readers and pipes")),
    "--ascii": _switch(Phrase("draw with ASCII characters only")),
    "--json": _switch(Phrase("one JSON object a line, for programs")),
    "--csv": _switch(Phrase("for a spreadsheet")),
    "--merge": _value(
        phrase_as("in --help", "NAME"),
        Phrase("count this name as one person, whatever the key; may be repeated"),
        action="append",
        type=_words,
    ),
    "--seed": _value("N", Phrase("makes the random choices repeatable"), type=int),
    "--think": _value(
        "MS", Phrase("the most time for a move (default: 500)"), type=_whole(0, 3_600_000)
    ),
    "--games": _value("N", Phrase("how many games to play (default: 200)"), type=_whole(1, 10**9)),
    "--jobs": _value(
        "N", Phrase("games at a time (default: one for each core)"), type=_whole(1, 1024)
    ),
    "--language": _value(
        phrase_as("in --help", "TAG"), Phrase("such as en, nb or es (default: the system's)")
    ),
    "--data-dir": _value(
        phrase_as("in --help", "DIR"), Phrase("where keys and saved games are kept")
    ),
}
"""A key's part after the colon only tells variants of one argument apart."""

_TABLE = "--players --teams --rules --sequences"
_NETWORK = "--port --bind --no-discovery --wait"
_DISPLAY = "--web --https --plain --ascii --json"
MENU_FLAGS = "--name --port --bind --no-discovery --plain --ascii"

COMMANDS = {
    "host": (
        Phrase("open a table for others to join"),
        f"{_TABLE} --best-of --clock --no-hints --stand-ins --bots --level --code:new --name "
        f"--seats {_NETWORK} --internet --relay --auto {_DISPLAY}",
        ("host", "host --internet", "host --players 4 --bots 1 --code", "host --web --clock 60"),
    ),
    "join": (
        Phrase("find a table and sit down"),
        f"where --code --name --seats {_NETWORK} --internet --auto {_DISPLAY}",
        ("join", "join 192.168.1.20 --name ada"),
    ),
    "watch": (
        Phrase("follow a game without a seat, checking every move"),
        f"where --code --name {_NETWORK} {_DISPLAY}",
        ("watch", "watch 192.168.1.20 --web"),
    ),
    "solo": (
        Phrase("play against bots, with no network"),
        f"{_TABLE} --best-of --clock --level --name --seats --bind:web --auto {_DISPLAY}",
        ("solo", "solo --level hard --rules official"),
    ),
    "resume": (
        Phrase("return to an unfinished game, or to your last table"),
        f"game {_NETWORK} --internet --auto {_DISPLAY}",
        ("resume",),
    ),
    "games": (Phrase("list saved games, and the record of each person here"), "--json", ("games",)),
    "verify": (
        Phrase("check a game's record from nothing but the file"),
        "files --json",
        ("verify game.record", "verify records/*.record"),
    ),
    "standings": (
        Phrase("check records, and print a league table of their games"),
        "paths --merge --csv --json",
        ("standings", "standings league --merge ada", "standings league --csv > league.csv"),
    ),
    "replay": (
        Phrase("step through a finished game with the hands open"),
        "file:optional --plain --ascii",
        ("replay", "replay game.record --plain"),
    ),
    "doctor": (
        Phrase("say why tables cannot be found or reached, and what to do"),
        "where:doctor --port --bind --no-discovery --internet:doctor --relay",
        ("doctor", "doctor 192.168.1.20", "doctor --internet"),
    ),
    "bot": (
        Phrase("answer each JSON turn event on stdin with a move on stdout"),
        "--level --seed --think",
        ("bot --level hard --think 50 < events.jsonl",),
    ),
    "arena": (
        Phrase("play two bots against each other and print the score"),
        f"first second --games --seed --jobs {_TABLE}",
        ("arena normal easy --games 1000", 'arena "python my_bot.py" normal'),
    ),
}
"""Each command's summary, arguments and examples."""
