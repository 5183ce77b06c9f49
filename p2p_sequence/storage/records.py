"""Records on disk: writing one, checking one, and telling what has happened to a bad one."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path

from p2p_sequence.storage.causes import (
    Damaged,
    InvalidRecord,
    NoSuchGame,
    NotWritten,
    UnreadableRecord,
)
from p2p_sequence.storage.files import write_whole, writing
from p2p_sequence.storage.journal import read_journal
from p2p_sequence.storage.store import Store
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import Audit
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.record import (
    HEADER,
    RECORD_SIZE,
    RECORD_VERSION,
    Record,
    read_record,
    write_record,
)

_TITLE = "p2p-sequence record"
_OTHER_LINE_END = re.compile(rb"p2p-sequence record [0-9]+\r")
_AS_TEXT = (
    BOM_UTF8 + _TITLE.encode(),
    BOM_UTF16_LE + _TITLE.encode("utf-16-le"),
    BOM_UTF16_BE + _TITLE.encode("utf-16-be"),
)
_SURELY_HOLDS_EVERY_BYTE = 8192
"""A record is mostly random bytes. One of this size lacks a given byte once in 10^13."""


def save_record(store: Store, game: str, record: Record) -> Path:
    path = store.record_path(game)
    with writing("record", path):
        write_whole(path, write_record(record))
    return path


def remake_record(store: Store, game: str) -> Audit:
    """The journal holds all that a deleted record did."""
    journal = store.journal_path(game)
    seating, rows = read_journal(journal)
    peer = Peer(seating, None, 0)
    try:
        peer.restore(rows)
    except BadLog as error:
        raise Damaged(journal) from error
    record = peer.record()
    if not (record.steps or record.evidence):
        raise NoSuchGame("never began", store.data_dir)
    # A folder that cannot be written to does not keep anyone from looking at the game.
    with suppress(NotWritten):
        save_record(store, game, record)
    return _audit(write_record(record), store.record_path(game))


def audit_file(path: Path) -> Audit:
    try:
        with path.open("rb") as file:
            data = file.read(RECORD_SIZE + 1)
    except OSError as error:
        raise UnreadableRecord(error.strerror or type(error).__name__) from error
    return _audit(data, path)


def _audit(data: bytes, path: Path) -> Audit:
    try:
        return audit(data)
    except BadLog as error:
        raise _diagnosed(error, data, path) from error


def _diagnosed(error: BadLog, data: bytes, path: Path) -> InvalidRecord:
    """Mail programs and editors take a record for text, since its first line is text."""
    header = HEADER.match(data)
    if header and int(header[1]) > RECORD_VERSION:
        return InvalidRecord(error.code, error, "later")
    if data.startswith(_AS_TEXT):
        return InvalidRecord(error.code, error, "text")
    lost_returns = header and len(data) >= _SURELY_HOLDS_EVERY_BYTE and b"\r" not in data
    if _OTHER_LINE_END.match(data) or (lost_returns and len(set(data)) == 255):
        return InvalidRecord(error.code, error, "line ends")
    if error.code == "encoding" and _gained_line_ends(data):
        return InvalidRecord(error.code, error, "final newline")
    if header or path.suffix.lower() == ".record":
        return InvalidRecord(error.code, error, "damaged")
    return InvalidRecord(error.code, error, "no record")


def _gained_line_ends(data: bytes) -> bool:
    # The record's own last bytes may look like line ends too.
    shortest = len(data.rstrip(b"\r\n"))
    for size in range(shortest, min(shortest + 3, len(data))):
        with suppress(Malformed):
            read_record(data[:size])
            return True
    return False
