"""The code, the schema, the vectors and the specification must say one thing."""

import re
from hashlib import sha256
from pathlib import Path

import pytest

import p2p_sequence
from p2p_sequence.network import (
    code,
    credentials,
    dialling,
    handshake,
    link,
    listener,
    mdns,
    mesh,
    relay,
)
from p2p_sequence.session.game import audience, watching
from p2p_sequence.session.lobby import common, guest, guest_list, host
from p2p_sequence.session.score import MOST_GAMES
from p2p_sequence.session.stage import NEW_INVITATIONS
from p2p_sequence.session.state import KNOWN_ADDRESSES
from p2p_sequence.table import aftermath, company, heartbeat, peer, voice
from p2p_sequence.table.causes import FoulCode, Rejection
from p2p_sequence.table.gossip import inbox, intake, presence
from p2p_sequence.table.voting import holdup, spoilers, warning
from p2p_sequence.wire import codec, fields, record, text
from scripts.vectors import files
from scripts.vectors.files import FOLDER
from tests.conformance.vectors import load, records

DOCS = FOLDER.parent / "docs"
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (DOCS / "protocol.md", *sorted((DOCS / "protocol").glob("*.md")))
}
SPEC = "\n".join(PAGES.values())
PACKAGE = Path(p2p_sequence.__file__).parent


def source(*folders):
    paths = (path for folder in folders for path in (PACKAGE / folder).rglob("*.py"))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def section(title):
    return re.split(r"\n#+ ", SPEC.partition(f"## {title}\n")[2])[0]


def files_in(folder):
    paths = sorted(
        path for path in (FOLDER / folder).iterdir() if path.suffix in (".json", ".record")
    )
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("folder", "make"),
    [
        (".", files.description),
        ("vectors", files.version_1),
        ("vectors/version-2", files.version_2),
    ],
)
@pytest.mark.slow
def test_the_data_files_are_what_the_code_makes(folder, make):
    present, made = files_in(folder), make()
    stale = [name for name in present | made if present.get(name) != made.get(name)]
    assert not stale, "run: python -m scripts.vectors"


def test_the_vectors_of_version_1_are_those_that_were_released():
    """All but the encodings of its lobby's four messages, which no link carries."""
    released = "49ef8a73584acfbf67138c0623ae7f673ecdd7e13005c8952faa6c4347d4556d"
    assert sha256(b"".join(files_in("vectors").values())).hexdigest() == released


def test_the_spec_lists_the_schemas_messages():
    rows = re.findall(r"^\| `(.+?)` \| ?(.*?) ?\| ?(\d?) ?\|$", section("Every message"), re.M)
    schema = load("schema.json")
    assert {tag: names for tag, names, _ in rows} == {
        tag: ", ".join(field["name"] for field in each) for tag, each in schema["messages"].items()
    }
    assert [tag for tag, _, only in rows if only == "2"] == schema["added_in_version_2"]


def test_every_rejection_and_foul_is_in_the_spec_and_has_a_vector():
    # A fork is only ever evidence, and never a rejection.
    raised = {*Rejection.__args__, *FoulCode.__args__} - {"fork"}
    assert set(re.findall(r'(?:BadLog|Foul)\(\s*"([a-z ]+)"', source("table"))) == raised | {"fork"}
    assert {code for code in raised if f"`{code}`" not in SPEC} == set()
    first, second = ({case.get("rejection") for case in records(version)} for version in (1, 2))
    assert raised | {None} == first | second
    assert second - first == {"aside"}


def test_every_hash_label_is_in_the_spec():
    pattern = r'(?:digest|hash_to_point|Claim)\(\s*"([a-z ]+)"'
    labels = set(re.findall(pattern, source("crypto", "table", "session", "network")))
    private = {"secret", "nonce", "invitation"}
    assert {label for label in labels if f'("{label}"' not in SPEC} == private


def test_the_spec_names_what_a_link_offers():
    assert f"ALPN protocol `{credentials.ALPN}`" in SPEC


def test_every_link_between_the_pages_leads_somewhere():
    link = re.compile(r"\]\((?!https:)([^)#]*)#?([^)]*)\)")
    links = [(page, *found) for page, words in PAGES.items() for found in link.findall(words)]
    assert links
    for page, name, anchor in links:
        target = page.parent / name if name else page
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
        assert anchor in ("", *(each.lower().replace(" ", "-") for each in headings)), page


def rate(pair):
    return "{} a second, after a burst of {}".format(*pair)


LIMITS = {
    "Frame on a link": f"{fields.FRAME_SIZE >> 10} KiB",
    "Entry body": f"{fields.BODY_SIZE >> 10} KiB",
    "Items in an array": f"{codec.LONGEST_ARRAY};",
    "Name": f"{text.NAME_LENGTH}; {text.CHAT_LENGTH} ",
    "Record": f"{record.RECORD_SIZE >> 20} MiB; {record.STEP_SIZE >> 10} KiB",
    "Asides": f"{record.MOST_ASIDES} ",
    "Watchers": f"{fields.MOST_WATCHERS} ",
    "Frames read": "{} a second after a burst of {:,}".format(*link.FRAME_RATE),
    **{f"`{tag}` from one writer": rate(pair) for tag, pair in intake.RATES.items()},
    "Entries held": f"{inbox.WINDOW} steps ahead, and {inbox.VERSIONS} versions",
    "`aside`s from one link": rate(intake.VOTE_RATE),
    "Whole votes held": f"{inbox.VOTES} for each link",
    "Times that one": f"{spoilers.LEADS} ",
    "`drop`s held": f"{inbox.DROPS} for each",
    "Notes kept": f"{company.REMEMBERED} from each computer. A new link gets those from "
    f"{peer.UNNOTICED:g} seconds",
    "Nudges": f"1 every {1 / company.NUDGES[0]:g} seconds, after a burst of {company.NUDGES[1]}",
    "Another computer's statuses": f"{company.MOST_SAVED} ",
    "Bytes waiting": f"{link.BACKLOG >> 20} MiB",
    "Connections": f"{listener.PENDING}.",
    "Addresses kept": f"{KNOWN_ADDRESSES}; {mdns.MOST_SIGHTINGS}; {dialling.ANNOUNCED_ADDRESSES} ",
    "One guest's changes": rate(guest_list.CHANGE_RATE),
    "One guest's `remark`s": rate((common.CHAT_RATE[0], 2 * common.CHAT_RATE[1])),
    "Games in a running score": f"{MOST_GAMES},",
    "New waiting connections": rate(relay.WAITS),
    "New invitations": f"1 every {1 / NEW_INVITATIONS[0]:g} seconds, "
    f"after a burst of {NEW_INVITATIONS[1]}",
    "Code exchanges": rate(code.ATTEMPTS),
    "Wrong codes": f"{code.GUESSES_FROM_ONE_ADDRESS[1]} from one address",
}
TIMEOUTS = {
    "A TCP connection": [handshake.CONNECT_TIME],
    "A handshake": [handshake.HANDSHAKE_TIME],
    "The pause between two calls": dialling.DirectDialler.back_off,
    "The head start": [dialling.DirectDialler.head_start],
    "A relay's connection": [relay.RENEWAL, relay.PAIRING],
    "The pause before a relay": relay.BACK_OFF,
    "Between two calls through a relay": dialling.RelayDialler.back_off,
    "Before the first call through a relay": [dialling.RelayDialler.head_start, mesh.ROOM_FIRST],
    "Calls through a relay that": [dialling.ABSENCE],
    "Two links cross": [mesh.CROSSING],
    "Silence until a link is closed": [link.SILENCE],
    "Between a host's": [host.PING, max(audience.PING, watching.PING)],
    "Silence in a lobby": [common.AWAY],
    "A port that refuses": [common.STOPPED],
    "Between presences": [heartbeat.HEARTBEAT, heartbeat.NEWS_DELAY],
    "Between two sendings": [voice.REPEAT],
    "Silence until a link is not": [presence.QUIET],
    "Away, until": [holdup.GRACE],
    "A share": [holdup.PATIENCE],
    "A signature": [holdup.VOTE_PATIENCE],
    "Any other entry": [holdup.SHUFFLE_PATIENCE],
    "A move, after": [holdup.CLOCK_PATIENCE],
    "A stance that": [holdup.STANCE_PATIENCE],
    "Joining a vote": [holdup.MAJORITY_PATIENCE],
    "Any wait": [holdup.MOVE_PATIENCE],
    "The warning": [warning.WARNING],
    "After resuming": [holdup.PAUSE_PATIENCE],
    "After a dispute": [aftermath.DISPUTE_LINGER],
    "After the result:": [aftermath.CLOSE_TIMEOUT, aftermath.LINGER],
    "After the result, a watcher": [watching.LAST_WORDS],
    "A watcher's wait for one": [guest.LOOK_ELSEWHERE],
}


@pytest.mark.parametrize("row", LIMITS)
def test_the_limits_are_the_codes(row):
    assert re.search(rf"^\| {row}[^|]*\| {re.escape(LIMITS[row])}", section("Limits"), re.M)


@pytest.mark.parametrize("row", TIMEOUTS)
def test_the_timeouts_are_the_codes(row):
    [stated] = re.findall(rf"^\| {row}[^|]*\| (.*) \|$", section("Timeouts"), re.M)
    assert stated == "; ".join(f"{seconds:g}" for seconds in TIMEOUTS[row])
