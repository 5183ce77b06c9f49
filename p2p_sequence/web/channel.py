"""One page's encrypted channel, as bytes. static/js/channel.js is the other end.

The page posts its half of the handshake, and the response never ends: it is the laptop's half, and
then all that the laptop has to say. Each Noise message in it follows its length in two bytes. The
page posts each message of its own to the channel's id. So each direction has one order, which the
cipher enforces.

What is sealed is lines of JSON, padded with spaces.
"""

import secrets

from p2p_sequence.presenter.model import to_json
from p2p_sequence.web import noise

PROLOGUE = b"p2p-sequence phones 1"
BLOCK = 1024
"""Every line is a whole number of these. Any move, and any refusal of one, fits in the first."""


def padded(content: object, at_least: int = 0) -> bytes:
    text = to_json(content).encode()
    length = max(len(text) + 1, at_least)
    return text.ljust(length + -length % BLOCK - 1) + b"\n"


class Channel:
    def __init__(self, greeting: bytes) -> None:
        """Raises `NotGenuine`, as `unseal` does."""
        self.id = secrets.token_hex(16)
        """It only says which keys to try, and allows nothing."""
        reply, self._receiving, self._sending = noise.respond(
            PROLOGUE, greeting, padded({"channel": self.id})
        )
        self.reply = _framed(reply)

    def seal(self, line: bytes) -> bytes:
        """An empty line still makes a message, which is the heartbeat."""
        step = noise.LONGEST_PLAINTEXT
        pieces = (line[start : start + step] for start in range(0, len(line) or 1, step))
        return b"".join(_framed(self._sending.seal(piece)) for piece in pieces)

    def unseal(self, message: bytes) -> bytes:
        return self._receiving.unseal(message)


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(2, "big") + message
