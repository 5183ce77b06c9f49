"""Which language a person gets, and that a program always gets English."""

import json
import plistlib
import re
import sys
from pathlib import Path

import pytest

from p2p_sequence.cli.flags import COMMANDS
from p2p_sequence.cli.main import main
from p2p_sequence.language import choice, speaking
from p2p_sequence.language.formats import date_and_time, listed, name_of
from tests.language.made_up import english_in

RECORD = next((Path(__file__).parents[1] / "fixtures" / "version-3").rglob("*.record"))


@pytest.fixture
def environment(monkeypatch):
    def set_up(**variables):
        for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.delenv(name, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_up


@pytest.fixture
def run(capsys, tmp_path):
    def printed_by(*arguments):
        try:
            status = main([*map(str, arguments), "--data-dir", str(tmp_path)])
        except SystemExit as stopped:
            status = stopped.code
        return status, "".join(capsys.readouterr())

    return printed_by


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        ("nb-NO,nb;q=0.9,en;q=0.8", "nb"),
        ("no", "nb"),
        ("NN-no", "nb"),
        ("es-MX", "es"),
        ("es-419,en;q=0.5", "es"),
        ("de, es;q=0.5", "es"),
        ("de, en;q=0.6, es;q=0.5", "en"),
        ("en;q=0.2, nb;q=0.7", "nb"),
        ("es;q=0, de", "en"),
        ("nb;Q=0,es", "es"),
        ("zh-Hans, *", "en"),
        ("../nb;q=x", "nb"),
        ("", "en"),
    ],
)
def test_a_browser_gets_the_first_of_its_languages_that_there_is(header, tag):
    assert choice.best_of(choice.browsers_wishes(header)) == tag


@pytest.mark.parametrize(
    ("variables", "tag"),
    [
        ({"LANG": "nn_NO.UTF-8"}, "nb"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "es_ES@euro"}, "es"),
        ({"LANG": "es_ES", "LC_ALL": "no_NO"}, "nb"),
        ({"LANG": "C.UTF-8", "LANGUAGE": "de:es"}, "es"),
        ({"LC_ALL": "C", "LANGUAGE": "es"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_console_takes_the_locale(environment, variables, tag):
    environment(**variables)
    assert choice.for_this_computer("") == tag


def test_a_mac_with_no_locale_takes_its_settings(environment, monkeypatch, tmp_path):
    environment()
    settings = tmp_path / "Library" / "Preferences" / ".GlobalPreferences.plist"
    settings.parent.mkdir(parents=True)
    wanted = {"AppleLanguages": ["de-DE", "nb-NO"]}
    settings.write_bytes(plistlib.dumps(wanted, fmt=plistlib.FMT_BINARY))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert choice.for_this_computer("") == "nb"


@pytest.mark.skipif(sys.platform != "win32", reason="asks Windows")
def test_windows_with_no_locale_is_asked_for_its_own(environment):
    environment()
    assert re.fullmatch("[a-z]{2,3}_[A-Z]{2}", *choice.systems_wishes())


def test_a_flag_comes_before_a_choice_and_a_choice_before_the_system(environment, run, tmp_path):
    environment(LANG="es_MX.UTF-8")
    spanish, english, norwegian = (run("games", f"--language={it}") for it in ("es", "xx", "NO"))
    assert len({spanish, english, norwegian}) == 3 and "no saved games" in english[1]
    assert run("games") == spanish
    choice.remember(tmp_path, "nb")
    assert (run("games"), run("games", "--language", "en")) == (norwegian, english)
    choice.remember(tmp_path, "")
    assert run("games") == spanish


@pytest.mark.parametrize(
    ("saved", "tag"),
    [
        (b"p2p-sequence language 1\nnb\n", "nb"),
        (b"\xef\xbb\xbfp2p-sequence language 1\r\nnb \r\n\r\n", "nb"),
        (b"p2p-sequence language 2\nnb\n", ""),
        (b"\xff\xfe", ""),
    ],
)
def test_the_saved_choice_is_read_or_passed_over(tmp_path, saved, tag):
    (tmp_path / "language.txt").write_bytes(saved)
    assert choice.recall(tmp_path) == tag


def test_lists_dates_and_names_are_each_languages_own():
    said = {}
    for tag in ("en", "nb", "es"):
        with speaking(tag):
            said[name_of(tag)] = (
                listed("abc"),
                listed("ab", "or"),
                date_and_time(1_800_014_400)[:10],
            )
    assert said == {
        "English": ("a, b and c", "a or b", "2027-01-15"),
        "Norsk bokmål": ("a, b og c", "a eller b", "15.01.2027"),
        "Español": ("a, b y c", "a o b", "15/01/2027"),
    }


def test_help_reports_and_errors_have_no_english(run, foreign):
    examples = " ".join(line for _, _, lines in COMMANDS.values() for line in lines)
    typed = {*re.findall("[a-z]+", examples), *COMMANDS, "help", "house", "official", "nonsense"}
    lines = [["--help"], *([name, "--help"] for name in COMMANDS), ["nonsense"], ["verify"]]
    lines += [["host", "--players", 5], ["host", "--level", "x"], ["resume"], ["games"]]
    lines += [
        ["verify", RECORD],
        ["doctor", "--bind", "127.0.0.1", "--no-discovery", "127.0.0.1:1"],
    ]
    for line in lines:
        text = re.sub("[0-9a-f]{16}", "", run(*line, "--language", foreign)[1])
        assert english_in(text, foreign, but=typed) == [], line


def test_json_and_exit_statuses_are_the_same_in_every_language(run, foreign):
    for line in (["verify", RECORD, "missing"], ["resume"], ["host", "--players", 5], ["games"]):
        assert run(*line, "--json", "--language", foreign) == run(*line, "--json")
        assert run(*line, "--language", foreign)[0] == run(*line)[0]
    assert "no unfinished game" in json.loads(run("resume", "--json")[1].splitlines()[0])["message"]
