"""Who may look, and through whose eyes.

There are three secrets. The *token* is in the QR code and can be had for the short code. It lets a
browser watch and ask for a free seat, and nothing more. A phone's own *secret* never leaves that
phone but to come here, and its hash is the id under which the phone holds a seat. The *owner's*
secret plays this computer's own seat.
"""

import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Mapping

from p2p_sequence.presenter.viewer import OWNER_IN_BROWSER, SHARED_SCREEN, Viewer, phone
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.web import limits

CODE_DIGITS = 6

_PASS = re.compile(r"(phone|board|mine)\.([\w-]+)(?:\.([0-9a-f]{32}))?", re.ASCII)


class WrongCode(Exception):
    pass


class CodeForComputers(Exception):
    """What was typed is words, as a table's own code is."""


class TooManyGuesses(Exception):
    pass


class Access:
    def __init__(self, kept: Mapping[str, str]) -> None:
        # With 96 bits, a link to any IPv4 address still fits a QR code of 29 by 29.
        self.token = kept.get("token") or secrets.token_urlsafe(12)
        self.owner = kept.get("owner") or secrets.token_urlsafe(24)
        self.code = kept.get("code") or f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self._guesses = limits.RateByAddress(limits.GUESSES)
        self._all_guesses = RateLimit(*limits.GUESSES_FROM_ALL)

    @property
    def kept(self) -> dict[str, str]:
        return {"token": self.token, "owner": self.owner, "code": self.code}

    def viewer(self, shown: str) -> Viewer | None:
        """Whose pass this is, if it is one. static/js/pass.js writes them."""
        if not (parts := _PASS.fullmatch(shown)):
            return None
        role, token, secret = parts.groups()
        if not hmac.compare_digest(token, self.owner if role == "mine" else self.token):
            return None
        if role == "phone":
            return phone(hashlib.sha256(secret.encode()).hexdigest()[:32]) if secret else None
        return OWNER_IN_BROWSER if role == "mine" else SHARED_SCREEN

    def token_for(self, guess: str, address: str) -> str:
        """Past the limit the right code is refused too, or the refusal would give it away."""
        if sum(map(str.isalpha, guess)) > sum(map(str.isdecimal, guess)):
            raise CodeForComputers
        if not (self._guesses.spend(address) and self._all_guesses.spend(time.monotonic())):
            raise TooManyGuesses
        digits = "".join(str(int(each)) for each in guess if each.isdecimal())
        if not hmac.compare_digest(digits, self.code):
            raise WrongCode
        self._guesses.refund(address)
        self._all_guesses.refund()
        return self.token
