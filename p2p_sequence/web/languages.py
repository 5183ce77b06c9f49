"""Which language a browser is served in. static/js/language.js is the other end."""

from aiohttp import web

from p2p_sequence.language import computers_language
from p2p_sequence.language.choice import best_of, browsers_wishes


def language_of(request: web.BaseRequest) -> str:
    """A page's channel names the page's own. The shared screen is the room's, not a browser's."""
    is_shared = request.path == "/board"
    cookie = request.cookies.get("board-language" if is_shared else "language")
    if chosen := request.query.get("language") or cookie:
        return best_of([chosen])
    if is_shared:
        return computers_language()
    return best_of(browsers_wishes(request.headers.get("Accept-Language", "")))
