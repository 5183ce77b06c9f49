"""Table codes. SPAKE2 runs inside TLS, so a listener learns nothing and a caller gets one guess."""

import hmac
import re
import secrets
import time
import unicodedata
from contextlib import suppress

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.network.link import Link
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.log.words import WORDS
from p2p_sequence.wire.codec import Malformed, Message
from p2p_sequence.wire.link import Confirm, Going, Pake, Refuse
from p2p_sequence.wire.lobby import Referral

GUESSES_FROM_ONE_ADDRESS = (1 / 30, 5)
GUESSES_FROM_ALL = (1 / 6, 20)
"""Wrong ones a second, and in a burst."""
ATTEMPTS = (4, 24)
"""From one address, right or wrong, since each costs the host some milliseconds."""
MOST_ADDRESSES_TRACKED = 1024


def make_code() -> str:
    return "-".join(secrets.choice(WORDS) for _ in range(3))


def is_for_phones(code: str) -> bool:
    """Whether this looks like the pages' code, which the lobby shows beside the table's."""
    return re.fullmatch(rb"\d{6}", normalise(code)) is not None


def normalise(code: str) -> bytes:
    """Case, spaces and hyphens do not matter, nor do the dashes that editors make of hyphens."""
    # Under an ASCII locale, Python hands over the bytes of UTF-8 as surrogates.
    with suppress(UnicodeError):
        code = code.encode(errors="surrogateescape").decode()
    folded = unicodedata.normalize("NFKC", code).casefold()
    kept = (c for c in folded if not c.isspace() and unicodedata.category(c) not in ("Pd", "Cf"))
    return "".join(kept).encode(errors="backslashreplace")


def tidy_code(code: str) -> str:
    """The same code as `make_code` would write it: in lower case, with hyphens between words."""
    bare = normalise(code)
    made_up = re.fullmatch(f"({'|'.join(WORDS)})" * 3, bare.decode())
    words = made_up.groups() if made_up else re.findall(r"[^\s\-\u2010-\u2015]+", code.lower())
    tidy = "-".join(words)
    return tidy if normalise(tidy) == bare else code


class _Exchange:
    def __init__(self, code: str, guest: bytes, host: bytes, *, hosting: bool) -> None:
        import spake2

        side = spake2.SPAKE2_B if hosting else spake2.SPAKE2_A
        self._spake = side(normalise(code), idA=guest, idB=host)
        self.opening = Pake(self._spake.start())

    def confirmations(self, theirs: Pake) -> tuple[Confirm, Confirm]:
        """The guest's and the host's."""
        try:
            key = self._spake.finish(theirs.message)
        except Exception as error:
            # spake2 reports a bad point by assertion, or by exceptions with no common base.
            raise Malformed("it is not a SPAKE2 message") from error
        guest, host = (
            Confirm(hmac.digest(key, digest("code", side), "sha256"))
            for side in (b"guest", b"host")
        )
        return guest, host


async def show_code(link: Link, code: str, my_key: bytes) -> Message | None:
    """As a guest. None if all is well: the host must show that it knows the code too."""
    exchange = _Exchange(code, my_key, link.key, hosting=False)
    link.send([exchange.opening])
    answer = await link.receive(Pake, Refuse, Going, Referral)
    if not isinstance(answer, Pake):
        return answer
    mine, expected = exchange.confirmations(answer)
    link.send([mine])
    answer = await link.receive(Confirm, Refuse)
    if isinstance(answer, Confirm):
        return None if hmac.compare_digest(answer.mac, expected.mac) else Refuse("code")
    return answer


class Guard:
    """The host's side."""

    def __init__(self, code: str, my_key: bytes) -> None:
        self._code = code
        self._key = my_key
        self._everyone = RateLimit(*GUESSES_FROM_ALL)
        self._callers: dict[str, tuple[RateLimit, RateLimit]] = {}

    async def check(self, link: Link, opening: Pake) -> Refuse | None:
        """None if the caller knows the code."""
        if len(self._callers) >= MOST_ADDRESSES_TRACKED:
            del self._callers[next(iter(self._callers))]
        attempts, guesses = self._callers.setdefault(
            link.remote, (RateLimit(*ATTEMPTS), RateLimit(*GUESSES_FROM_ONE_ADDRESS))
        )
        if not attempts.spend(time.monotonic()):
            return Refuse("guesses")
        exchange = _Exchange(self._code, link.key, self._key, hosting=True)
        expected, mine = exchange.confirmations(opening)
        link.send([exchange.opening])
        # The guest confirms first, so it cannot test a guess without that guess being counted.
        answer = await link.receive(Confirm)
        now = time.monotonic()
        if not (guesses.spend(now) and self._everyone.spend(now)):
            return Refuse("guesses")
        if not hmac.compare_digest(answer.mac, expected.mac):
            return Refuse("code")
        guesses.refund()
        self._everyone.refund()
        link.send([mine])
        return None
