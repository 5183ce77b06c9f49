"""The project's own decoders, which may raise only their declared errors.

A target returns whether all of its input was accepted.
"""

from contextlib import suppress
from functools import cache

from p2p_sequence.network.link import frame_size
from p2p_sequence.presenter.parser import completions, parse_move
from p2p_sequence.rules.moves import MoveError
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.wire.codec import Malformed, decode, encode
from p2p_sequence.wire.txt import Place, read_txt, write_txt
from scripts.scripted import Scripted, dawdling
from scripts.vectors.encodings import sample_message
from scripts.vectors.spec import message_types
from tests.fuzz import lobbies, tables


@cache
def _view():
    table = Scripted(Settings.choose(2), "fuzz", dawdling).after_moves(70).until("move")
    return View.of(table.state.game, ["7H", "JS", "JD", "10S", "QC", "AD", "2C"])


def frames(data):
    with suppress(Malformed):
        frame_size(data[:4])
        assert encode(decode(data[4:], *message_types())) == data[4:]
        return True
    return False


def txt(data):
    with suppress(Malformed):
        place = read_txt(data)
        assert read_txt(write_txt("ada", place)) == place
        return True
    return False


def moves(data):
    text, view = data.decode(errors="surrogateescape"), _view()
    assert all(each.isprintable() for each in completions(text, view))
    try:
        assert parse_move(text, view) in view.legal
    except MoveError as error:
        assert str(error).isprintable()
        return False
    return True


SAMPLES = {
    frames: lambda: [bytes(4) + encode(sample_message(kind)) for kind in message_types()],
    tables.entries: tables.entry_samples,
    tables.statements: tables.statement_samples,
    tables.feed: tables.feed_samples,
    tables.records: tables.record_samples,
    lobbies.host: lobbies.host_samples,
    lobbies.guest: lobbies.guest_samples,
    txt: lambda: [write_txt("ada", None), write_txt("ada", Place(bytes(32), 3))],
    moves: lambda: [
        each.encode() for each in ("7H d6", "\ufeffplay e5, j♦️\r\n", "dead TS", "pass 2c", "d6", "")
    ],
}
REFUSED = {
    # A table of version 1 knows neither notes nor statuses.
    tables.statements: [6, 7],
    # The host turns the guest away.
    lobbies.guest: [0, 1, 2],
    # A card that is not dead, a pass with a move to make, and an empty line.
    moves: [2, 3, 5],
}
"""The numbers of the samples that are meant to be refused."""
TARGETS = {target.__name__: target for target in SAMPLES}
