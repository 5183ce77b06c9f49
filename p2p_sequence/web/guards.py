"""What every request must satisfy, and what every response tells the browser to forbid."""

import ipaddress
import re
from http import HTTPStatus

from aiohttp import web

from p2p_sequence.presenter.wording.page import REFUSALS
from p2p_sequence.web import limits

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "p2p-sequence",
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-fA-F:.]+)\]|(?P<other>[\w.]+))(?::\d{1,5})?", re.ASCII)


class Rejected(Exception):
    """A request that is not served. `why` is a key of the wording's `REFUSALS`."""

    def __init__(self, status: HTTPStatus, why: str) -> None:
        super().__init__(why)
        self.status = status
        self.text = REFUSALS[why]()


def check_host_and_origin(request: web.BaseRequest) -> None:
    """Keeps out the scripts of other sites that a player has open.

    Such a site can point its own name at this computer, so no name is accepted, only an address.
    """
    host = request.headers.get("Host", "")
    if not _is_address(host):
        raise Rejected(HTTPStatus.MISDIRECTED_REQUEST, "host")
    own = f"{request.scheme}://{host}"
    # A browser leaves the origin out of a GET to its own, and out of nothing else.
    assumed = None if request.method == "POST" else own
    if request.headers.get("Origin", assumed) != own:
        raise Rejected(HTTPStatus.FORBIDDEN, "origin")


def _is_address(host: str) -> bool:
    if not (parts := _HOST.fullmatch(host)):
        return False
    try:
        ipaddress.ip_address(parts["six"] or parts["other"])
    except ValueError:
        return parts["other"] == "localhost"
    return True


async def read_body(request: web.BaseRequest) -> bytes:
    """One that is too long is refused unread."""
    if request.content_length is None:
        raise Rejected(HTTPStatus.LENGTH_REQUIRED, "malformed")
    if request.content_length > limits.BODY_BYTES:
        raise Rejected(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_long")
    return await request.read()
