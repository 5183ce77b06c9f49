"""Brings every catalogue up to date with the code, and starts one for each language that is named.

A message that is new, or whose English has changed, is left for a translator to fill in.
"""

import ast
import sys
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, pofile

PACKAGE = Path(__file__).parents[1] / "p2p_sequence"
CATALOGUES = PACKAGE / "language" / "catalogues"
MARKERS = {
    "tr": ("message",),
    "tr_n": ("message", "plural"),
    "tr_as": ("use", "message"),
    "Phrase": ("message",),
    "phrase_as": ("use", "message"),
}
"""The calls that mark a message, with what their first arguments are."""


def marked(tree):
    """Read from the syntax tree, since Babel's own reader misses a call within an f-string."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if roles := MARKERS.get(getattr(call.func, "id", None)):
            yield call, dict(zip(roles, map(ast.literal_eval, call.args), strict=False))


def template():
    catalogue = Catalog(project="p2p-sequence", fuzzy=False)
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.name == "translating.py":
            continue
        for _, parts in marked(ast.parse(path.read_bytes())):
            words = (parts["message"], parts["plural"]) if "plural" in parts else parts["message"]
            where = [(path.relative_to(PACKAGE).as_posix(), None)]
            catalogue.add(words, locations=where, context=parts.get("use"))
    return catalogue


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def update(tag, messages):
    path = CATALOGUES / f"{tag}.po"
    catalogue = read(path) if path.exists() else _new(tag)
    catalogue.update(messages, update_creation_date=False)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    to_do = sum(it.fuzzy or not all(strings_of(it)) for it in catalogue if it.id)
    print(f"{path.name}: {len(catalogue)} messages, of which {to_do} are to be translated")


def strings_of(message):
    return list(message.string) if message.pluralizable else [message.string]


def _new(tag):
    locale = Locale.parse(tag, sep="-")
    return Catalog(
        locale,
        header_comment=f"# p2p-sequence in {locale.english_name}.",
        project="p2p-sequence",
        version="",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )


if __name__ == "__main__":
    in_the_code = template()
    for each in sorted({*sys.argv[1:], *(path.stem for path in CATALOGUES.glob("*.po"))}):
        update(each, in_the_code)
