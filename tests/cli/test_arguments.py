import errno
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from p2p_sequence.bots.levels import LEVELS
from p2p_sequence.cli import advice, arguments, dispatch
from p2p_sequence.cli.commands import command_of
from p2p_sequence.cli.exits import DEBUG, UsageError
from p2p_sequence.cli.flags import COMMANDS
from p2p_sequence.cli.flags import LEVELS as LEVELS_IN_HELP
from p2p_sequence.cli.main import main
from p2p_sequence.network.invitation import Invitation, read_invitation
from p2p_sequence.session.options import Customs

GUIDE = Path(__file__).parents[2] / "docs" / "commands.md"


def typed(*words):
    return command_of(arguments.parse(list(words)))


def help_of(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([*command.split(), "--help"])
    assert stopped.value.code == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_has_examples_that_parse(command, capsys):
    examples = help_of(command, capsys).partition("example:\n")[2].splitlines()
    parsed = [arguments.parse(shlex.split(line.partition("<")[0])[1:]) for line in examples]
    assert parsed
    assert all(example["command"] == command for example in parsed if command)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_guide_names_every_command_and_flag(command):
    guide = GUIDE.read_text(encoding="utf-8")
    flags = [key.partition(":")[0] for key in COMMANDS[command][1].split()]
    for name in [command, *(flag for flag in flags if flag.startswith("--"))]:
        assert f"`{name}" in guide


def modules_loaded_by(statement):
    script = (
        "import atexit, sys; before = set(sys.modules)\n"
        f"atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr))\n{statement}"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    return set(done.stderr.split())


ONLY_FOR_A_TABLE = {"aiohttp", "prompt_toolkit", "sqlite3", "wcwidth", "zeroconf"} | {
    f"p2p_sequence.{name}" for name in ("network", "session", "storage", "table.peer", "web")
}


def test_help_imports_no_command():
    loaded = modules_loaded_by("from p2p_sequence.cli.main import main; main(['host', '--help'])")
    assert "p2p_sequence.cli.arguments" in loaded
    assert not loaded & {*ONLY_FOR_A_TABLE, "asyncio", "p2p_sequence.bots"}


def test_a_bot_starts_without_the_libraries_of_screens_pages_and_discovery():
    loaded = modules_loaded_by(
        "import io; sys.stdin = io.TextIOWrapper(io.BytesIO())\n"
        "from p2p_sequence.cli.main import main; main(['bot'])"
    )
    assert "p2p_sequence.cli.bot" in loaded
    assert not loaded & {"aiohttp", "prompt_toolkit", "wcwidth", "zeroconf"}


def test_the_choices_match_the_game():
    assert tuple(LEVELS) == LEVELS_IN_HELP


def test_flags_become_options_on_either_side_of_the_command(tmp_path):
    options = typed("--data-dir", str(tmp_path), "host", "--code", "--auto", "HARD").options
    assert (options.data_dir, options.code, options.auto) == (tmp_path, "", "hard")
    assert (options.attended, options.discovery, options.wait) == (False, True, 60)
    assert typed("join", "--plain").options.attended


def test_the_terms_of_a_table_reach_its_opening():
    usual = typed("host").opening
    assert (usual.seats, usual.setup.customs) == (1, Customs(True, clock=None, hints=True))
    flags = "--players 4 --seats 2 --clock 5 --no-hints --no-stand-ins"
    chosen = typed("host", *flags.split()).opening
    assert (chosen.seats, chosen.setup.customs) == (2, Customs(False, clock=5, hints=False))
    assert typed("host", "--json").opening.setup.customs.stand_ins is False
    assert typed("host", "--stand-ins", "--json").opening.setup.customs.stand_ins is True


@pytest.mark.parametrize(
    ("line", "web", "port", "https"),
    [
        ("join ada", False, None, False),
        ("join ada --web", True, None, False),
        ("join --web ada", True, None, False),
        ("watch --web 0 ada", True, 0, False),
        ("resume --web 8000 --https ada", True, 8000, True),
        ("join --https ada", True, None, True),
    ],
)
def test_pages_are_served_only_when_asked_for(line, web, port, https):
    command = typed(*line.split())
    assert (command.opening.web, command.web_port, command.https) == (web, port, https)
    assert command.opening.where == "ada"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("dance", "no command `dance`. Run `p2p-sequence --help`"),
        ("hots", "but there is `host`"),
        ("SOLO", "but there is `solo`"),
        ("solo --bots 3", "--players"),
        ("verify", "p2p-sequence verify --help"),
        ("join --players 3", "does not take --players"),
        ("host --port 65536", "0 to 65535"),
        ("join --wait nan", "seconds"),
        ("join --wait -1", "seconds"),
        ("doctor --bind \udcff", "expected an address"),
        ("join --code \udcff", "not text"),
        ("host --players 5", "--players 4 or 6"),
        ("host --bots 2", "--bots 1 at most"),
        ("host --players 4 --seats 2 --bots 3", "--bots 2 at most"),
        ("solo --seats 3", "more --players than 2"),
        ("join --seats 0", "nobody to play here"),
        ("join --seats 13", "0 to 12"),
        ("watch --seats 2", "does not take --seats"),
        ("host --clock 4", "from 5"),
        ("solo --web 65536", "0 to 65535"),
        ("solo --sequences 9", "1 to 4"),
        ("solo --name a\x1bb", "control"),
    ],
)
def test_wrong_usage_says_what_to_do(line, advice):
    with pytest.raises(UsageError, match=advice):
        typed(*line.split(" "))


@pytest.mark.parametrize("command", ["join", "resume", "replay", "doctor"])
def test_an_optional_argument_that_is_left_out_is_none(command):
    parsed = typed(command)
    assert (parsed if command == "doctor" else parsed.opening).where is None


def test_a_name_typed_in_an_ascii_locale_is_recovered():
    assert typed("solo", "--name", "Zo\udcc3\udcab").options.name == "Zoë"


def test_wrong_usage_exits_with_2_and_echoes_no_escape(capsys):
    assert main(["games", "--\x1b[2J"]) == 2
    assert capsys.readouterr().err.removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    ("error", "told"),
    [(OSError(28, "No space left on device"), "No space left"), (KeyError(7), "fault of its own")],
)
def test_an_unforeseen_error_is_a_sentence_and_a_json_event(error, told, monkeypatch, capsys):
    def fail(_):
        raise error

    monkeypatch.delenv(DEBUG, raising=False)
    monkeypatch.setattr(dispatch, "execute", fail)
    assert main(["games", "--json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out) == {"event": "error", "message": err.strip()}
    assert told in err


def test_a_closed_pipe_as_windows_reports_it_ends_in_silence(tmp_path, monkeypatch, capsys):
    class Closed(io.StringIO):
        def flush(self):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.delenv(DEBUG, raising=False)
    monkeypatch.setattr(advice, "discard", lambda _: None)
    monkeypatch.setattr(sys, "stdout", Closed())
    assert main(["games", "--data-dir", str(tmp_path)]) == 1
    assert capsys.readouterr().err == ""


def test_an_invitation_may_come_in_pieces_among_the_flags():
    invitation = Invitation.make(b"", ("relay.example", 4001))
    first, *rest = str(invitation).split("-")
    command = typed("join", first, *rest[:3], "--name", "ada", f"-{rest[3]}", *rest[4:])
    assert (read_invitation(command.opening.where), command.options.name) == (invitation, "ada")


def test_a_relay_implies_the_internet_and_nothing_else_does():
    assert not typed("host").options.internet and not typed("doctor").options.internet
    options = typed("host", "--relay", "Relay.Example").options
    assert (options.internet, options.relay) == (True, ("relay.example", 4001))
    with pytest.raises(UsageError, match="HOST:PORT"):
        typed("host", "--relay", "a b")
