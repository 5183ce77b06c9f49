"""The second checker. It needs Node, and `npm install` in the folder js beside this file."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.log.audit import audit
from scripts.scripted import Scripted
from scripts.vectors.cases import extended
from tests.conformance.vectors import outcome_of

FOLDER = Path(__file__).with_name("js")

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (FOLDER / "node_modules").is_dir()),
    reason="needs Node, and: npm install --prefix tests/conformance/js",
)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, cwd=FOLDER, check=False).stdout


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["", "version-2/"])
def test_it_agrees_with_every_vector(folder):
    vectors = FOLDER.parents[2] / "protocol" / "vectors" / folder
    report = output("node", "vectors.js", *(folder + path.name for path in vectors.glob("*.json")))
    assert re.fullmatch(r"[1-9]\d\d vectors, 0 disagreements", report.splitlines()[-1]), report


@pytest.mark.slow
def test_it_agrees_with_verify_on_a_game_just_played(tmp_path):
    program = sys.executable, "-m", "p2p_sequence"
    solo = "solo", "--players", "3", "--auto", "easy", "--json", "--data-dir", tmp_path
    record = json.loads(output(*program, *solo).splitlines()[-1])["record"]
    ours = json.loads(output(*program, "verify", "--json", record))
    theirs = json.loads(output("node", "verify.js", record))
    assert theirs["finished"]
    assert theirs.pop("words") == list(audit(Path(record).read_bytes()).words)
    assert theirs == {field: ours[field] for field in theirs}


@pytest.mark.slow
def test_it_agrees_with_the_package_on_tangles_of_votes(tmp_path):
    records = [tangle(Random(seed)) for seed in range(300)]
    for number, data in enumerate(records):
        (tmp_path / str(number)).write_bytes(data)
    lines = output("node", "verify.js", *(tmp_path / str(n) for n in range(len(records))))
    ours = list(map(outcome_of, records))
    assert list(map(json.loads, lines.splitlines())) == ours
    endings = {each.get("reason", each.get("rejection")) for each in ours}
    assert endings >= {None, "forfeit", "disputed", "cheat", "aside", "no proof"}


def tangle(random):
    """Drops before the deal, and then whatever else was signed on the way, kept aside."""
    players, teams = random.choice([(3, 3), (4, 2), (6, 2), (6, 3)])
    computers = random.randint(2, min(players, 5))
    holders = [*range(computers), *random.choices(range(computers), k=players - computers)]
    random.shuffle(holders)
    settings, stand_ins = Settings.choose(players, teams), random.random() < 0.5
    table = Scripted(settings, "tangle", holders=holders, stand_ins=stand_ins).until("commit")
    votes, forks = [], []
    for _ in range(random.randint(1, 4)):
        writers = table.state.writers
        if len(writers) == 1 or table.chain.decided:
            break
        leavers, others = (
            sorted(random.sample(writers, random.randrange(1, len(writers)))) for _ in range(2)
        )
        votes.append(table.votes(tuple(others)))
        forks.append([table.entry(leavers[0], body) for body in (b"1", b"2")])
        if random.random() < 0.3 and table.state.phase != "shuffle":
            table.until("reveal" if table.state.phase == "commit" else "shuffle")
        elif random.random() < 0.7:
            table.drop(*leavers, resigned=[each for each in leavers if random.random() < 0.3])
    asides = [each for each in votes if random.random() < 0.7]
    asides += [each for each in forks if random.random() < 0.15]
    return extended(table, asides=asides, evidence=random.choice([*[()] * 12, *forks]))
