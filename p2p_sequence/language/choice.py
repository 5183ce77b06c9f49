"""Which language a person wants: by their own choice, their system or their browser."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from p2p_sequence.filesystem import make_folder
from p2p_sequence.language.translating import ENGLISH, languages

_READS = {"no": "nb", "nn": "nb"}
"""Those who ask for the first can read the second."""
_FILE = "language.txt"
_HEADER = "p2p-sequence language 1"


def catalogue_for(wish: str) -> str | None:
    """A wish is a tag or a locale, such as `es_MX.UTF-8`."""
    known = {tag.lower(): tag for tag in languages()}
    tag = re.split("[.@]", wish.strip().lower().replace("_", "-"))[0]
    language = tag.partition("-")[0]
    return next((known[it] for it in (tag, language, _READS.get(language)) if it in known), None)


def best_of(wishes: Iterable[str]) -> str:
    return next(filter(None, map(catalogue_for, wishes)), ENGLISH)


def browsers_wishes(accept_language: str) -> list[str]:
    weighed = re.findall(r"([A-Za-z][\w-]*)\s*(?:;\s*[qQ]=([01](?:\.\d*)?))?", accept_language)
    ranked = sorted(weighed, key=lambda each: -float(each[1] or 1))
    return [tag for tag, weight in ranked if float(weight or 1)]


def systems_wishes() -> list[str]:
    """A locale in the environment comes first on every system, and is read as gettext reads it."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if locale in ("C", "POSIX"):
        return []
    wishes = [each for each in (*os.environ.get("LANGUAGE", "").split(":"), locale) if each]
    return wishes or _from_the_settings()


def _from_the_settings() -> list[str]:
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    system: str = sys.platform
    if system == "darwin":
        import plistlib

        with suppress(OSError, ValueError, KeyError):
            settings = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return list(map(str, plistlib.loads(settings.read_bytes())["AppleLanguages"]))
    return []


def recall(data_dir: Path) -> str:
    """Empty if the person has chosen none. It has a file of its own, so `--help` can read it."""
    with suppress(OSError, ValueError):
        header, tag = (data_dir / _FILE).read_text(encoding="utf-8-sig").strip().splitlines()
        return tag.strip() if header.strip() == _HEADER else ""
    return ""


def remember(data_dir: Path, tag: str) -> None:
    """An empty tag goes back to the system's. A choice that cannot be saved holds for this run."""
    with suppress(OSError):
        make_folder(data_dir)
        (data_dir / _FILE).write_text(f"{_HEADER}\n{tag}\n", encoding="utf-8")


def for_this_computer(chosen: str) -> str:
    return best_of([chosen] if chosen else systems_wishes())
