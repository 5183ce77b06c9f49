"""The second checker. It needs Node, and `npm install` in the folder js beside this file."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("js")

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (FOLDER / "node_modules").is_dir()),
    reason="needs Node, and: npm install --prefix tests/conformance/js",
)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, cwd=FOLDER, check=False).stdout


def test_it_agrees_with_every_vector():
    report = output("node", "vectors.js")
    assert re.fullmatch(r"[1-9]\d\d vectors, 0 disagreements", report.splitlines()[-1]), report


def test_it_agrees_with_verify_on_a_game_just_played(tmp_path):
    program = sys.executable, "-m", "p2p_sequence"
    solo = "solo", "--players", "3", "--auto", "easy", "--json", "--data-dir", tmp_path
    record = json.loads(output(*program, *solo).splitlines()[-1])["record"]
    ours = json.loads(output(*program, "verify", "--json", record))
    theirs = json.loads(output("node", "verify.js", record))
    assert theirs["finished"]
    assert theirs == {field: ours[field] for field in theirs}
