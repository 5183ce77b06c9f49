"""The page's files, read and compressed once. A request can name only what is in this table."""

import gzip
import hashlib
import json
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from typing import NamedTuple

from p2p_sequence.language import cached_by_language, current, languages
from p2p_sequence.language.formats import name_of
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


class Files:
    def __init__(self) -> None:
        texts = dict(_walk(resources.files(__package__) / "static", ""))
        texts["/page.css"] = "".join(texts.pop(f"/css/{name}.css") for name in _STYLES)
        self._document = texts.pop("/index.html").replace("<!-- art -->", texts.pop("/art.svg"))
        self.others = {path: _file(path.rpartition(".")[2], text) for path, text in texts.items()}

    def get(self, path: str) -> File | None:
        return _page(self._document) if path in PAGES else self.others.get(path)


@cached_by_language(16)
def _page(document: str) -> File:
    """Inside the document, the artwork and the words are still there if the network is not."""
    given = {
        "words": {key: words.template for key, words in PAGE_WORDS.items()},
        "languages": [(tag, name_of(tag)) for tag in languages()],
        "spaces": dict(zip(NAMES, LAYOUT, strict=True)),
    }
    document = document.replace('lang="en"', f'lang="{current()}"', 1)
    written = json.dumps(given, ensure_ascii=False).replace("<", r"\u003c")
    return _file("html", document.replace('"see files.py"', written))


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
