"""Vectors for hashes, points, messages and signatures. Each expected answer is stated here."""

from msgspec.structs import replace

from p2p_sequence.crypto import group
from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.crypto.shuffle import generator
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.table.log.deck import card_points
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.signed import Customs, Note, Status
from scripts.vectors.spec import added_types, message_types

FIELD = 2**256 - 2**32 - 977
ED_FIELD = 2**255 - 19
ED_ORDER = 2**252 + 27742317777372353535851937790883648493
ORDER_8 = int.from_bytes(
    bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"), "little"
)


def vectors():
    return {
        "hashes": _hashes(),
        "streams": [_stream(seed) for seed in (bytes(32), digest("vector"))],
        "cards": [group.encode_points([point]) for point in card_points()],
        "generators": [group.encode_points([generator(index)]) for index in range(105)],
        "points": _points(),
        "scalars": [
            _case(why, valid, bytes=number.to_bytes(size))
            for why, valid, number, size in (
                ("zero", True, 0, 32),
                ("the largest", True, group.ORDER - 1, 32),
                ("the order", False, group.ORDER, 32),
                ("all ones", False, 2**256 - 1, 32),
                ("too short", False, 1, 31),
                ("too long", False, 1, 33),
            )
        ],
        "messages": _messages(),
        "keys": _keys(),
        "signatures": _signatures(),
    }


def _case(why, valid, **data):
    return {"why": why, "valid": valid, **data}


def _hashes():
    lists = ([], [b""], [b"ab", b"c"], [b"a", b"bc"], [7, b"\xff" * 40, 2**32 - 1])
    return [
        {"label": "vector", "parts": parts, "digest": digest("vector", *parts)} for parts in lists
    ]


def _stream(seed):
    stream = Stream(seed)
    blocks = [stream.block(), stream.block()]
    return {
        "seed": seed,
        "blocks": blocks,
        "then_below_1000": stream.below(1000),
        "then_shuffled_0_to_103": stream.shuffled(range(104)),
    }


def _points():
    base = group.encode_points([group.G])
    return [
        _case(why, valid, bytes=data)
        for why, valid, data in (
            ("G", True, base),
            ("-G", True, b"\x03" + base[1:]),
            ("x = 1", True, b"\x02" + (1).to_bytes(32)),
            ("x = 1 + p", False, b"\x02" + (1 + FIELD).to_bytes(32)),
            ("x = 5, off the curve", False, b"\x02" + (5).to_bytes(32)),
            ("zeros, for the identity", False, bytes(33)),
            ("prefix 04", False, b"\x04" + base[1:]),
            ("uncompressed", False, bytes(group.G)),
            ("hybrid", False, b"\x06" + group.G[1:]),
            ("x alone", False, base[1:]),
        )
    ]


def sample(shape):
    """Some value that a shape from the schema accepts."""
    match shape["type"]:
        case "int":
            return shape["max"]
        case "bool":
            return True
        case "bytes":
            return bytes(range(shape["min"] or 3))
        case "text":
            return "é♥"
        case "maybe":
            return None
        case "array" | "set":
            return (sample(shape["item"]),)
    return sample_message(next(kind for kind in message_types() if kind.tag == shape["tag"]))


def sample_message(kind):
    return kind(*(sample(shape.describe()) for shape in kind.shapes.values()))


def _samples(kinds):
    return [_case(kind.tag, True, bytes=encode(sample_message(kind))) for kind in kinds]


def added_messages():
    def status(why, valid, watchers):
        message = replace(sample_message(Status), watchers=watchers)
        return _case(why, valid, bytes=encode(message))

    note = sample_message(Note)
    return [
        *_samples(added_types()),
        status("32 watchers", True, ("ada",) * 32),
        status("33 watchers", False, ("ada",) * 33),
        status("a watcher with no name", False, ("",)),
        _case("a note of an unknown kind", True, bytes=encode(replace(note, kind="wink"))),
        _case("a note with text", True, bytes=encode(replace(note, text="hello"))),
        _case("a note with an escape", False, bytes=encode(replace(note, text="\x1b[2J"))),
        _case("a note by computer 12", False, bytes=encode(replace(note, writer=12))),
        _case("0 for false", False, bytes=encode(replace(sample_message(Customs), hints=0))),
    ]


def _messages():
    good = _samples(kind for kind in message_types() if kind not in added_types())
    want, refuse = b"\x93\xa4want", b"\x92\xa6refuse"
    bad = (
        ("nothing", b""),
        ("not an array", b"\xa4ping"),
        ("an empty array", b"\x90"),
        ("an unknown tag", b"\x91\xa4pong"),
        ("a tag as bytes", b"\x91\xc4\x04ping"),
        ("a tag in str 8", b"\x91\xd9\x04ping"),
        ("array 16 for one item", b"\xdc\x00\x01\xa4ping"),
        ("a byte after the end", b"\x91\xa4ping\x00"),
        ("cut short", want + b"\x01"),
        ("a field too many", b"\x92\xa4ping\x00"),
        ("a field too few", b"\x92\xa4want\x01"),
        ("1 as uint 8", want + b"\xcc\x01\x90"),
        ("1 as int 8", want + b"\xd0\x01\x90"),
        ("200 as int 16", want + b"\xd1\x00\xc8\x90"),
        ("true for 1", want + b"\xc3\x90"),
        ("1.0 for 1", want + b"\xcb\x3f\xf0" + bytes(6) + b"\x90"),
        ("a negative number", want + b"\xff\x90"),
        ("2 to the 32nd", want + b"\xcf" + (2**32).to_bytes(8) + b"\x90"),
        ("nil for a number", want + b"\xc0\x90"),
        ("a timestamp", want + b"\xd6\xff" + bytes(4) + b"\x90"),
        ("an empty extension", want + b"\xc7\x00\x01\x90"),
        ("a map for a set", want + b"\x01\x80"),
        ("a set out of order", want + b"\x01\x92\x02\x01"),
        ("a set with a repeat", want + b"\x01\x92\x01\x01"),
        ("seat 12", want + b"\x01\x91\x0c"),
        ("deep nesting", want + b"\x01" + b"\x91" * 1100 + b"\x00"),
        ("an array that claims four billion items", want + b"\x01\xdd\xff\xff\xff\xff"),
        ("a hash of 31 bytes", b"\x92\xa5going\xc4\x1f" + bytes(31)),
        ("a hash in bin 16", b"\x92\xa5going\xc5\x00\x20" + bytes(32)),
        ("text for bytes", b"\x92\xa5going\xd9\x20" + b"a" * 32),
        ("empty text", refuse + b"\xa0"),
        ("only spaces", refuse + b"\xa2  "),
        ("an escape", refuse + b"\xa4\x1b[2J"),
        ("a bidirectional control", refuse + b"\xa4a" + "\u202e".encode()),
        ("a byte order mark", refuse + b"\xa4" + "\ufeffa".encode()),
        ("a surrogate", refuse + b"\xa3\xed\xa0\x80"),
        ("overlong UTF-8", refuse + b"\xa2\xc1\x81"),
        ("text that is too long", refuse + b"\xd9\x21" + b"a" * 33),
    )
    wide = _case("32 wide code points", True, bytes=refuse + b"\xd9\x80" + "🂡".encode() * 32)
    return [*good, wide, *(_case(why, False, bytes=data) for why, data in bad)]


def _keys():
    weak = {
        "order 1": 1,
        "order 2": ED_FIELD - 1,
        "order 4": 0,
        "order 4, negated": 2**255,
        "order 8": ORDER_8,
        "order 8, negated": ORDER_8 + 2**255,
        "the other of order 8": ED_FIELD - ORDER_8,
        "y = p + 3": ED_FIELD + 3,
    }
    sound = _case("an ordinary key", True, key=SigningKey(bytes(32)).public)
    return [sound, *(_case(why, False, key=y.to_bytes(32, "little")) for why, y in weak.items())]


def _signatures():
    key = SigningKey(digest("vector"))
    signature = key.sign("entry", b"payload")
    good = {"key": key.public, "tag": "entry", "payload": b"payload", "signature": signature}
    high = (int.from_bytes(signature[32:], "little") + ED_ORDER).to_bytes(32, "little")
    changes = {
        "another label": {"tag": "chat"},
        "another payload": {"payload": b"payload!"},
        "another key": {"key": SigningKey(bytes(32)).public},
        "a key off the curve": {"key": (2).to_bytes(32, "little")},
        "S + L": {"signature": signature[:32] + high},
    }
    bad = (_case(why, False, **good | change) for why, change in changes.items())
    return [_case("as signed", True, **good), *bad]
