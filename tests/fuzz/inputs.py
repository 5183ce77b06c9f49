"""One input can hold several messages."""

from p2p_sequence.wire.codec import encode

SEPARATOR = b"\xc1\xc1\xc1"
"""msgpack never uses this byte as a type. Unlike a length, it survives an edit before it."""


def joined(choice, *messages):
    return bytes([choice]) + SEPARATOR.join(map(encode, messages))


def parts(data):
    """The first byte, which makes some choice for the target, and then each message's bytes."""
    return int.from_bytes(data[:1]), data[1:].split(SEPARATOR)
