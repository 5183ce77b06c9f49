"""The code, the schema, the vectors and docs/protocol.md must say one thing."""

import re
from pathlib import Path

import pytest

import p2p_sequence
from p2p_sequence.network import handshake, link, listener
from p2p_sequence.session.lobby import code
from p2p_sequence.table.gossip import inbox, intake
from p2p_sequence.table.gossip import presence as presences
from p2p_sequence.wire import codec, fields, record, text
from scripts.vectors.files import FOLDER, files
from tests.conformance.vectors import load

SPEC = (FOLDER.parent / "docs" / "protocol.md").read_text(encoding="utf-8")
PACKAGE = Path(p2p_sequence.__file__).parent


def source(*folders):
    paths = (path for folder in folders for path in (PACKAGE / folder).rglob("*.py"))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def section(title):
    return re.split(r"\n##+ ", SPEC.partition(f"## {title}\n")[2])[0]


def test_the_data_files_are_what_the_code_makes():
    present = {
        path.relative_to(FOLDER).as_posix(): path.read_bytes()
        for path in FOLDER.rglob("*.*")
        if path.name != "README.md"
    }
    made = files()
    stale = [name for name in present | made if present.get(name) != made.get(name)]
    assert not stale, "run: python -m scripts.vectors"


def test_the_spec_lists_the_schemas_messages():
    listed = dict(re.findall(r"^\| `([a-z ]+)` \| ?(.*?) ?\|$", section("Messages"), re.MULTILINE))
    schema = load("schema.json")["messages"]
    assert listed == {tag: ", ".join(f["name"] for f in each) for tag, each in schema.items()}


def test_every_rejection_and_foul_is_in_the_spec_and_has_a_vector():
    raised = set(re.findall(r'(?:BadLog|Foul)\(\s*"([a-z ]+)"', source("table")))
    raised.remove("fork")  # Only ever evidence, and never a rejection.
    assert {code for code in raised if f"`{code}`" not in SPEC} == set()
    covered = {case.get("rejection") for case in load("vectors/records.json")["records"]}
    assert raised | {None} == covered


def test_every_hash_label_is_in_the_spec():
    pattern = r'(?:digest|hash_to_point|Claim)\(\s*"([a-z ]+)"'
    labels = set(re.findall(pattern, source("crypto", "table", "session", "network")))
    private = {"secret"}
    assert {label for label in labels if f'("{label}"' not in SPEC} == private


@pytest.mark.parametrize(
    ("row", "figure"),
    [
        ("Frame on a link", f"{fields.FRAME_SIZE >> 10} KiB"),
        ("Entry body", f"{fields.BODY_SIZE >> 10} KiB"),
        ("Items in an array", f"{codec.LONGEST_ARRAY};"),
        ("Name", f"{text.NAME_LENGTH}; {text.CHAT_LENGTH} "),
        ("Record", f"{record.RECORD_SIZE >> 20} MiB; {record.STEP_SIZE >> 10} KiB"),
        ("Frames read", "{} a second after a burst of {:,}".format(*link.FRAME_RATE)),
        ("Presence", "{}, {} and {} a second".format(*(r[0] for r in intake.RATES.values()))),
        ("Entries held", f"{inbox.WINDOW} steps ahead, and {inbox.VERSIONS} versions"),
        ("`drop`s held", f"{inbox.DROPS} for each"),
        ("Bytes waiting", f"{link.BACKLOG >> 20} MiB"),
        ("Connections", f"{listener.PENDING}."),
        ("Handshake", f"{handshake.HANDSHAKE_TIME:g} seconds"),
        ("Silence", f"{presences.QUIET:g} seconds"),
        ("Wrong codes", f"{code.GUESSES_FROM_ONE_ADDRESS[1]} from one address"),
    ],
)
def test_the_limits_are_the_codes(row, figure):
    assert re.search(rf"^\| {row}[^|]*\| {re.escape(figure)}", section("Limits"), re.MULTILINE)
