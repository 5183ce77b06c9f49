"""Records on disk."""

from pathlib import Path

from p2p_sequence.errors import Failure
from p2p_sequence.table.events import Audit
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.chain import BadLog
from p2p_sequence.wire.record import HEADER, RECORD_SIZE, RECORD_VERSION


class InvalidRecord(Failure):
    def __init__(self, error: BadLog, advice: str) -> None:
        super().__init__(f"This is not a valid record: {error}.", advice)
        self.rejection = error.code


def audit_file(path: Path) -> Audit:
    try:
        with path.open("rb") as file:
            data = file.read(RECORD_SIZE + 1)
    except OSError as error:
        raise Failure(
            f"The file cannot be read: {(error.strerror or 'the system refused').lower()}.",
            "Check its name; `p2p-sequence games` lists your records.",
        ) from error
    try:
        return audit(data)
    except BadLog as error:
        raise InvalidRecord(error, _advice(path, data)) from error


def _advice(path: Path, data: bytes) -> str:
    """Another copy helps only if this one is a record that has been damaged."""
    header = HEADER.match(data)
    if header and int(header[1]) > RECORD_VERSION:
        return "Upgrade p2p-sequence to check it."
    if header or path.suffix == ".record":
        return "Ask another player at that table for their copy."
    return "Name a file that ends in .record, or an id from `p2p-sequence games`."
