"""Each command as a typed value, checked as far as it can be before anything is opened."""

import sys
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.cli.arguments import PROGRAM, Given, misuse
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.cli.flags import LEVELS
from p2p_sequence.cli.streams import has_screen, shows_suits
from p2p_sequence.filesystem import data_dir_of
from p2p_sequence.language import tr
from p2p_sequence.network.addresses import Address, NotAnAddress
from p2p_sequence.network.invitation import PUBLIC_RELAY, read_relay
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import BadSettings, Settings
from p2p_sequence.session.options import Customs, Options, Setup, usual_customs
from p2p_sequence.wire.text import BadText, check_name

FrontEnd: TypeAlias = Literal["screen", "plain", "json"]


class PlayCommand(Struct, frozen=True):
    """The menu, `host`, `join`, `watch`, `solo`, `resume` or `replay`: all that is an evening."""

    opening: Opening
    options: Options
    front_end: FrontEnd
    ascii_only: bool
    web_port: int | None
    https: bool


class PlainMenu(Struct, frozen=True):
    options: Options
    given: Given
    """Its flags, which hold for whatever is chosen from it."""


class Games(Struct, frozen=True):
    data_dir: Path
    as_json: bool


class Verify(Struct, frozen=True):
    wanted: list[str]
    data_dir: Path
    as_json: bool


class League(Struct, frozen=True):
    paths: list[str]
    merged: list[str]
    data_dir: Path
    form: Literal["text", "csv", "json"]


class Doctor(Struct, frozen=True):
    where: str | None
    options: Options


class Bot(Struct, frozen=True):
    level: str
    seed: int | None
    think_ms: int


class Arena(Struct, frozen=True):
    first: str
    second: str
    settings: Settings
    games: int
    seed: int
    jobs: int | None


Command: TypeAlias = PlayCommand | PlainMenu | Games | Verify | League | Doctor | Bot | Arena


def command_of(given: Given) -> Command:
    match given.get("command"):
        case "games":
            return Games(_data_dir(given), "json" in given)
        case "verify":
            return Verify(given["files"], _data_dir(given), "json" in given)
        case "standings":
            return _league(given)
        case "doctor":
            return Doctor(given.get("where"), _options(given))
        case "bot":
            return Bot(given.get("level", "normal"), given.get("seed"), given.get("think", 500))
        case "arena":
            return Arena(
                _bot_command(given["first"]),
                _bot_command(given["second"]),
                _settings(given),
                given.get("games", 200),
                given.get("seed", 0),
                given.get("jobs"),
            )
        case None if _front_end(given) == "plain":
            if not ("plain" in given or sys.stdin.isatty()):
                raise misuse(
                    tr("a command is needed when there is no terminal, such as solo"), PROGRAM
                )
            return PlainMenu(_options(given), given)
    return PlayCommand(
        _opening(given),
        _options(given),
        _front_end(given),
        ascii_only="ascii" in given or not shows_suits(),
        web_port=given.get("web"),
        https="https" in given,
    )


def _league(given: Given) -> League:
    if "csv" in given and "json" in given:
        raise misuse(tr("give --csv or --json, and not both"), f"{PROGRAM} standings")
    if not all(map(str.strip, given.get("paths", []))):
        raise misuse(tr("a PATH is empty"), f"{PROGRAM} standings")
    return League(
        given.get("paths", []),
        given.get("merge", []),
        _data_dir(given),
        "json" if "json" in given else "csv" if "csv" in given else "text",
    )


def _front_end(given: Given) -> FrontEnd:
    if "json" in given:
        return "json"
    return "screen" if "plain" not in given and has_screen() else "plain"


def _data_dir(given: Given) -> Path:
    return data_dir_of(given.get("data_dir", ""))


def _options(given: Given) -> Options:
    code = given.get("code")
    return Options(
        data_dir=_data_dir(given),
        name=_name(given["name"]) if "name" in given else None,
        code=code if given.get("command") == "host" else code or None,
        port=given.get("port"),
        bind=given.get("bind"),
        discovery="no_discovery" not in given,
        internet="internet" in given or "relay" in given,
        relay=_relay(given["relay"]) if "relay" in given else PUBLIC_RELAY,
        wait=given.get("wait", 60.0),
        votes_alone="wait" in given,
        auto=given.get("auto"),
        level=given.get("level", "normal"),
        attended=_attended(given),
    )


def _opening(given: Given) -> Opening:
    name = given.get("command", "menu")
    opening = Opening(
        name,
        _setup(given) if name in ("host", "solo") else None,
        bots=given.get("bots", 0),
        where=given.get("where") or given.get("game") or given.get("file") or None,
        seats=given.get("seats", 1),
        web="web" in given or "https" in given,
        reader="program" if "json" in given else "person" if sys.stdin.isatty() else "pipe",
    )
    _check_room(opening)
    return opening


def _attended(given: Given) -> bool:
    return "json" not in given and "auto" not in given


def _is_a_person(given: Given) -> bool:
    return _attended(given) and sys.stdin.isatty()


def _setup(given: Given) -> Setup:
    grows = given["command"] == "host" and "players" not in given and _is_a_person(given)
    settings = _settings({"players": 3, **given} if grows and given.get("teams") == 3 else given)
    customs = Customs(
        stand_ins=given.get("stand_ins", _attended(given) and usual_customs(settings).stand_ins),
        clock=given.get("clock"),
        hints="no_hints" not in given,
    )
    flags = {"players": not grows, "teams": "teams" in given, "target": "sequences" in given}
    flags["stand_ins"] = "stand_ins" in given or not _attended(given)
    if "best_of" in given and not _attended(given):
        cause = tr("--json and --auto play one game, so they do not go with --best-of")
        raise misuse(cause, f"{PROGRAM} {given['command']}")
    leeway = frozenset(name for name in flags if not flags[name])
    return Setup(settings, customs, leeway, given.get("best_of", 1))


def _settings(given: Given) -> Settings:
    try:
        return Settings.choose(
            given.get("players", 2),
            given.get("teams"),
            given.get("rules", "house"),
            given.get("sequences"),
        )
    except BadSettings as error:
        raise UsageError(str(explain(error))) from error


def _check_room(opening: Opening) -> None:
    command = f"{PROGRAM} {opening.command}"
    if opening.seats == 0 and not opening.web:
        raise misuse(
            tr("--seats 0 leaves nobody to play here, unless phones do with --web"), command
        )
    if opening.setup is None:
        return
    players = opening.setup.most_seats
    if opening.seats > players:
        cause = tr(
            "--seats {seats} needs more --players than {players}",
            seats=opening.seats,
            players=players,
        )
        raise misuse(cause, command)
    if opening.seats + opening.bots > players:
        spare = players - opening.seats
        cause = tr(
            "a table of {players} has room for --bots {spare} at most, beside you",
            players=players,
            spare=spare,
        )
        raise misuse(cause, command)


def _name(text: str) -> str:
    try:
        return check_name(text)
    except BadText as error:
        raise UsageError(" ".join((str(explain(error)), tr("Give another --name.")))) from error


def _relay(text: str) -> Address:
    try:
        return read_relay(text)
    except NotAnAddress as error:
        raise UsageError(tr("--relay takes HOST:PORT, such as relay.example.org:4001.")) from error


def _bot_command(bot: str) -> str:
    """A level's name stands for this installation's own bot, whether or not it is on the PATH."""
    program = f'"{sys.executable}"' + ("" if hasattr(sys, "frozen") else " -m p2p_sequence")
    return f"{program} bot --level {bot}" if bot in LEVELS else bot
