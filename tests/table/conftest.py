from unittest.mock import patch

import pytest

from p2p_sequence.table.log.author import Author
from tests.table.memo import remembered, shared_verifications
from tests.table.tables import Table

_ANSWERS: dict = {}


@pytest.fixture(autouse=True)
def _deal_each_table_once():
    """Most tests begin with the same deal, whose proofs would otherwise be most of their cost."""
    write = remembered(
        Author.write,
        lambda me, state: (me.key(b""), state.head, state.context(me.writer)),
        _ANSWERS,
    )
    with shared_verifications(_ANSWERS), patch.object(Author, "write", write):
        yield


@pytest.fixture(params=[2, pytest.param(1, marks=pytest.mark.slow)], ids="version {}".format)
def both_versions(request, monkeypatch):
    """For the tables that do not ask for one version."""
    monkeypatch.setattr(Table, "version", request.param)
