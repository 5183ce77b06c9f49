"""Remembers pure verifications, so that twelve peers in one process cost little more than one.

A head is the hash of the whole chain, so it stands for the state in every key here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from p2p_sequence.table.log import referee
from p2p_sequence.wire.signed import Signed


def remembered(function, key, answers: dict):
    """Exceptions are not remembered: whatever is refused is refused afresh by each peer."""

    def recall(*arguments, **options):
        question = function.__name__, key(*arguments), *options.items()
        if question not in answers:
            answers[question] = function(*arguments, **options)
        return answers[question]

    return recall


@contextmanager
def shared_verifications(answers: dict) -> Iterator[None]:
    def remember(owner, name, key):
        return patch.object(owner, name, remembered(getattr(owner, name), key, answers))

    with (
        remember(referee, "judge", lambda state, seat, body: (state.head, seat, body)),
        remember(referee, "advance", lambda _, __, items: tuple(each.payload for each in items)),
        remember(Signed, "read", lambda item, version=None: (item.payload, version)),
        remember(Signed, "is_by", lambda item, key, _: (item.payload, item.signature, key)),
    ):
        yield
