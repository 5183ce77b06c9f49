"""Records on disk."""

from pathlib import Path

from p2p_sequence.runtime.errors import Failure
from p2p_sequence.table.audit import audit
from p2p_sequence.table.chain import BadLog
from p2p_sequence.table.events import Audit
from p2p_sequence.wire.record import RECORD_SIZE


class InvalidRecord(Failure):
    def __init__(self, error: BadLog) -> None:
        advice = "Ask another player at that table for their copy."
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
        raise InvalidRecord(error) from error
