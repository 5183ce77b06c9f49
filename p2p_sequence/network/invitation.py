"""An invitation: a secret, written as words, and the relay at which its table waits."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from typing import Self
from zlib import crc32

from msgspec import Struct

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address, NotAnAddress, split_address
from p2p_sequence.table.log.words import WORDS
from p2p_sequence.wire.text import NAME_LENGTH

RELAY_PORT = 4001
PUBLIC_RELAY: Address = "transit.magic-wormhole.io", RELAY_PORT
LENGTH = 8
"""Words. Seven are the secret, and the last is a check on them and on the relay."""

_PRIME = 257
_FEWEST_WORDS = 4
"""With fewer, it is taken to be a name, an address or a table's code."""
_MOST_READ = 1000
_HOST = r"[a-z0-9._-]{1,100}|\[[0-9a-f:.]{2,45}\]"
_WORD = "|".join(WORDS)
_ANYWHERE = rf"(?=((?:[^a-z@]*+(?:{_WORD})){{{LENGTH}}})(?:@((?:{_HOST}):[0-9]{{1,5}}))?)"


class Mistyped(Failure):
    """Its words pass for an invitation's, but the check on them fails."""


@dataclass(eq=False)
class NoSuchWord(Mistyped):
    word: str
    like: str | None


@dataclass(eq=False)
class WrongLength(Mistyped):
    words: int


class Invitation(Struct, frozen=True):
    secret: bytes
    relay: Address

    @classmethod
    def make(cls, entropy: bytes, relay: Address) -> Self:
        """One secret in 257 has no word for its check, and is passed over."""
        drawn = (digest("invitation", entropy, n.to_bytes(4))[: LENGTH - 1] for n in count())
        return next(it for secret in drawn if (it := cls(secret, relay)).check < len(WORDS))

    @property
    def check(self) -> int:
        """As in an ISBN, so that it catches every wrong word and every two that change places."""
        weighed = sum(weight * byte for weight, byte in enumerate(self.secret, 1))
        return (weighed + crc32(spell_relay(self.relay).encode())) % _PRIME

    def __str__(self) -> str:
        words = "-".join(WORDS[byte] for byte in (*self.secret, self.check))
        return words if self.relay == PUBLIC_RELAY else f"{words}@{spell_relay(self.relay)}"


def spell_relay(relay: Address) -> str:
    host, port = relay
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def read_relay(text: str) -> Address:
    """magic-wormhole's own way of writing one, `tcp:HOST:PORT`, will do too."""
    relay = split_address(re.sub(r"^\s*tcp:(?=.*:)", "", text.lower()), RELAY_PORT)
    if not re.fullmatch(_HOST, spell_relay(relay).rpartition(":")[0]):
        raise NotAnAddress
    return relay


def read_invitation(text: str) -> Invitation | None:
    """The one in this text, which may be a whole message. None if it holds nothing like one.

    Raises `Mistyped`, so that nobody takes a slip of the finger for a table that has closed.
    """
    if len(text) <= NAME_LENGTH:
        return None
    folded = unicodedata.normalize("NFKC", text[:_MOST_READ])[:_MOST_READ].casefold()
    kinds = ((each, unicodedata.category(each)) for each in folded)
    plain = "".join("-" if kind == "Pd" else each for each, kind in kinds if kind != "Cf")
    # A chat program may break the line anywhere, even inside a word.
    candidates = re.findall(_ANYWHERE, "".join(plain.split()))
    for words, relay in candidates:
        *secret, check = map(WORDS.index, re.findall(_WORD, words))
        try:
            found = Invitation(bytes(secret), read_relay(relay) if relay else PUBLIC_RELAY)
        except NotAnAddress:
            continue
        if found.check == check:
            return found
    if flaw := _flaw_in(re.findall(r"[^\W\d_]+", plain)):
        raise flaw
    if candidates:
        raise Mistyped
    return None


def _flaw_in(typed: list[str]) -> Mistyped | None:
    known = [place for place, word in enumerate(typed) if word in WORDS]
    if len(known) < _FEWEST_WORDS:
        return None
    if len(known) == LENGTH:
        return Mistyped()
    # The words on either side may be the rest of a message, and count only if they are near misses.
    for place in range(max(0, known[0] - 1), min(len(typed), known[-1] + 2)):
        word = typed[place][:NAME_LENGTH]
        like = next(iter(get_close_matches(word, WORDS, 1, cutoff=0.75)), None)
        if place not in known and (like or known[0] < place < known[-1]):
            return NoSuchWord(word, like)
    return WrongLength(len(known))
