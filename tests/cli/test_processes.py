"""The command as a separate process, on loopback, with the real runtime."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pytest

LOCAL = ("--bind", "127.0.0.1", "--no-discovery", "--port", "0")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and streams")


def command(folder, *arguments):
    return [sys.executable, "-m", "p2p_sequence", *map(str, arguments), "--data-dir", str(folder)]


def run(folder, *arguments, typed=b"", **options):
    done = subprocess.run(
        command(folder, *arguments), input=typed, capture_output=True, timeout=60, **options
    )
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def events(out):
    return [json.loads(line) for line in out.splitlines()]


def await_event(process, kind):
    return next(event for line in process.stdout if (event := json.loads(line))["event"] == kind)


@pytest.fixture
def start(monkeypatch):
    # The command must flush its own lines.
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with ExitStack() as stack:

        def started(folder, *arguments, **options):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen(command(folder, *arguments), **pipes, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    status, out, _ = run(folder, "solo", "--json", "--auto", "easy", "--name", "小明")
    assert status == 0
    return folder, events(out)


def test_verify_and_games_agree_with_the_game(finished):
    folder, played = finished
    end = played[-1]
    status, out, _ = run(folder, "verify", end["record"], "--json")
    (report,) = events(out)
    assert (status, report["valid"], report["finished"]) == (0, True, True)
    assert report["moves"] == [event["move"] for event in played if event["event"] == "move"]
    (game,) = events(run(folder, "games", "--json")[1])
    for field in ("winner", "reason", "scores", "cheater"):
        assert report[field] == game[field] == end[field]


def test_reports_survive_an_ascii_locale(finished):
    folder, played = finished
    narrow = {**os.environ, "PYTHONIOENCODING": "ascii"}
    status, out, _ = run(folder, "replay", env=narrow)
    assert status == 0
    assert "?? holds" in out
    assert "signatures checked" in run(folder, "verify", played[-1]["record"], env=narrow)[1]


def test_the_arena_takes_levels_by_name(tmp_path):
    status, out, _ = run(tmp_path, "arena", "easy", "normal", "--games", 2, "--jobs", 1)
    assert status == 0
    assert "bot --level normal" in out


def test_a_damaged_record_is_invalid(tmp_path):
    (tmp_path / "bad").write_bytes(b"\xc1 not a record")
    status, out, err = run(tmp_path, "verify", tmp_path / "bad", "--json")
    (report,) = events(out)
    assert (status, report["valid"]) == (1, False)
    assert report["problem"] in err


def test_bad_input_is_rejected_and_the_end_of_input_saves_the_game(tmp_path):
    status, out, err = run(tmp_path, "solo", "--json", typed=b"\x81\xff\n" + b"7" * 10**6 + b"\n")
    assert status == 1
    assert [e["event"] for e in events(out)][-4:] == ["turn", "rejected", "rejected", "error"]
    game = err.split("p2p-sequence resume ")[1].split()[0]
    status, out, _ = run(tmp_path, "resume", game, "--auto", "easy", *LOCAL)
    assert status == 0
    assert "The record is in" in out


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_process_with_how_to_resume(name, start, tmp_path):
    # A test run in the background inherits these as ignored, and would pass that on.
    heed = partial(signal.signal, getattr(signal, name), signal.SIG_DFL)
    process = start(tmp_path, "solo", "--json", preexec_fn=heed)
    await_event(process, "turn")
    process.send_signal(getattr(signal, name))
    assert process.wait(30) == 128 + getattr(signal, name)
    (line,) = process.stderr.read().decode().splitlines()
    assert "p2p-sequence resume" in line


@posix_only
def test_closed_streams_end_the_process_quietly(start, tmp_path):
    process = start(tmp_path / "out", "solo", "--json", "--auto", "easy")
    process.stdout.close()
    assert process.wait(30) == 1
    assert b"Error" not in process.stderr.read()
    status, _, err = run(tmp_path / "in", "solo", "--json", preexec_fn=lambda: os.close(0))
    assert status == 1
    assert "input ended" in err


@pytest.mark.slow
def test_the_doctor_finds_a_table_and_a_plain_guest_plays_at_it(start, tmp_path):
    host = start(tmp_path / "ada", "host", "--json", "--auto", "easy", "--name", "ada", *LOCAL)
    address = f"127.0.0.1:{await_event(host, 'listening')['port']}"
    status, out, _ = run(tmp_path / "bob", "doctor", address, *LOCAL)
    assert status == 0
    assert "ada's table answers" in out
    typed = b"say hello\nhint\nresign yes\n"
    status, out, _ = run(tmp_path / "bob", "join", address, "--name", "bob", *LOCAL, typed=typed)
    assert (status, "Try " in out) == (1, True)
    assert await_event(host, "chat")["text"] == "hello"
    assert await_event(host, "end")["reason"] == "forfeit"


def test_verify_takes_the_id_that_games_prints(finished):
    folder, _ = finished
    [game] = events(run(folder, "games", "--json")[1])
    assert run(folder, "verify", game["id"])[:2] == run(folder, "verify", game["record"])[:2]


def test_help_is_a_command_too(tmp_path):
    status, out, _ = run(tmp_path, "help", "host")
    assert (status, "--bots" in out) == (0, True)


def test_a_resumed_game_serves_the_same_pages_unasked(start, tmp_path):
    first = start(tmp_path, "solo", "--json", "--https", "--web", "0", "--bind", "127.0.0.1")
    links = await_event(first, "web")
    await_event(first, "turn")
    first.kill()
    first.wait(30)
    assert links["join"].startswith("https://127.0.0.1:")
    assert await_event(start(tmp_path, "resume", "--json", *LOCAL), "web") == links


@posix_only
def test_the_printed_command_resumes_the_game(tmp_path):
    folder, typed = tmp_path / "my games", b"hand\nquit\n"
    words = shlex.split(run(folder, "solo", typed=typed)[2].partition("run: ")[2])
    assert words[:2] + words[3:] == ["p2p-sequence", "resume", "--data-dir", str(folder)]
    assert "Your hand" in run(words[4], *words[1:3], typed=typed)[1]
