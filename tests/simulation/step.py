"""What the driver does with a peer's output, for a game simulated with no evening round it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from p2p_sequence.table.events import TableEvent
from p2p_sequence.table.peer import Output
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.rows import Row


class Disk(Protocol):
    def add(self, rows: Iterable[Row]) -> None: ...

    def sync(self) -> None:
        """On return, every row added so far would survive a crash."""


class Sender(Protocol):
    def send(self, messages: Sequence[Message]) -> None: ...


def save_then_send(output: Output, disk: Disk, links: Mapping[int, Sender]) -> list[TableEvent]:
    """Returns the events. `links` are those that are up, by computer.

    A peer that sent an entry and then lost it in a crash would sign another, which is cheating.
    """
    disk.add(output.rows)
    # What others wrote can wait for my next send, at most a heartbeat away.
    if output.messages or not links:
        disk.sync()
    batches: dict[int, list[Message]] = defaultdict(list)
    for computer, message in output.messages:
        batches[computer].append(message)
    for computer, batch in batches.items():
        if computer in links:
            links[computer].send(batch)
    return output.events
