"""From an English message to the reader's. `--help` needs this, so it imports little."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import ParamSpec, TypeVar

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("catalogues")

_P = ParamSpec("_P")
_T = TypeVar("_T")

_computers = ENGLISH
_readers: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def languages() -> tuple[str, ...]:
    """Their tags, such as `nb` or `pt-BR`."""
    return ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))


def current() -> str:
    return _readers.get() or _computers


def computers_language() -> str:
    """That of the console, and of a shared screen."""
    return _computers


def set_computers_language(tag: str) -> None:
    global _computers
    _computers = tag


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    """For another reader than the person at this computer."""
    before = _readers.set(tag)
    try:
        yield
    finally:
        _readers.reset(before)


def tr(message: str, /, **places: object) -> str:
    return translations().gettext(message).format_map(places)


def tr_n(one: str, several: str, count: int, /, **places: object) -> str:
    """For a sentence whose words depend on a number, which fills the place `count`."""
    return translations().ngettext(one, several, count).format(count=count, **places)


def tr_as(use: str, message: str, /, **places: object) -> str:
    """For a word that is translated in more than one way, or whose use a translator must know."""
    return phrase_as(use, message)(**places)


class Phrase:
    """A message that is translated each time that it is called, and so can be a constant."""

    def __init__(self, message: str, use: str = "") -> None:
        self.message = message
        self.use = use

    def __call__(self, **places: object) -> str:
        return self.template.format_map(places)

    def __str__(self) -> str:
        return self()

    @property
    def template(self) -> str:
        """With its places still to be filled."""
        if self.use:
            return translations().pgettext(self.use, self.message)
        return translations().gettext(self.message)


def phrase_as(use: str, message: str) -> Phrase:
    return Phrase(message, use)


def cached_by_language(most: int) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """As `lru_cache`, for a function whose answer holds words."""

    def decorate(function: Callable[_P, _T]) -> Callable[_P, _T]:
        @lru_cache(most)
        def in_language(_: str, /, *arguments: _P.args, **named: _P.kwargs) -> _T:
            return function(*arguments, **named)

        @wraps(function)
        def cached(*arguments: _P.args, **named: _P.kwargs) -> _T:
            return in_language(current(), *arguments, **named)  # type: ignore[arg-type]

        return cached

    return decorate


def translations() -> NullTranslations:
    return _load(current())


@cache
def _load(tag: str) -> NullTranslations:
    """The file that translators edit is the one that is read, so none can be out of date."""
    if tag == ENGLISH:
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOGUES / f"{tag}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
