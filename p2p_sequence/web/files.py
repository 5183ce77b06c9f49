"""The page's files, read and compressed once. A request can name only what is in this table."""

import gzip
import hashlib
import json
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from typing import NamedTuple

from p2p_sequence.presenter.wording.page import PAGE_WORDS
from p2p_sequence.rules.board import LAYOUT, NAMES

PAGES = ("/", "/board", "/mine")
"""One document serves a phone, the shared screen and the owner. It looks at its own path."""

_STYLES = (
    *("base", "board", "hand", "bar", "people", "panels", "welcome", "dialog"),
    *("layout", "shared-screen"),
)
"""They are sent as one file, in this order."""
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class File(NamedTuple):
    content_type: str
    plain: bytes
    compressed: bytes
    etag: str


def load_files() -> dict[str, File]:
    texts = dict(_walk(resources.files(__package__) / "static", ""))
    # Inside the document, the artwork and the words are still there if the network is not.
    given = {"words": PAGE_WORDS, "spaces": dict(zip(NAMES, LAYOUT, strict=True))}
    texts["/page.css"] = "".join(texts.pop(f"/css/{name}.css") for name in _STYLES)
    document = texts.pop("/index.html").replace("<!-- art -->", texts.pop("/art.svg"))
    page = _file(
        "html", document.replace('"see files.py"', json.dumps(given).replace("<", r"\u003c"))
    )
    files = {path: _file(path.rpartition(".")[2], text) for path, text in texts.items()}
    return files | dict.fromkeys(PAGES, page)


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}/{entry.name}")
        elif entry.name.rpartition(".")[2] in _TYPES and not entry.name.startswith("."):
            yield f"{prefix}/{entry.name}", entry.read_text(encoding="utf-8")


def _file(suffix: str, text: str) -> File:
    plain = text.encode()
    etag = f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"'
    return File(_TYPES[suffix], plain, gzip.compress(plain, mtime=0), etag)
