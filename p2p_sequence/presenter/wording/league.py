"""A league table, and what was left out of it, in words."""

from collections import Counter
from collections.abc import Sequence

from p2p_sequence.language import Phrase, phrase_as, tr, tr_as, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.league.standings import Cheated, Row, Skipped, Standings
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import plain_text
from p2p_sequence.presenter.wording.verbatim import Verbatim
from p2p_sequence.wire.text import name_key

TITLE = Phrase("Standings")
CHECKING = Phrase("Checking the records of your games...")
_ORDER = Phrase("Most wins first, then most draws, then fewest games lost or left.")
_HEADS = (
    phrase_as("games", "Played"),
    phrase_as("games", "Won"),
    phrase_as("games", "Lost"),
    phrase_as("games", "Drawn"),
    phrase_as("games", "Claimed"),
)


def columns_of(table: Standings) -> list[str]:
    """The names come last, so that no name can push a figure out of line or pose as one."""
    bearers = Counter((name_key(row.name), row.bot) for row in table.rows)
    heads = [head() for head in _HEADS]
    lines = ["  ".join([*heads, tr("Name")])] if table.rows else []
    for row in table.rows:
        counts = zip((row.played, row.won, row.lost, row.drawn, row.claimed), heads, strict=True)
        notes = [tr_as("beside a name", "bot")] if row.bot else []
        notes += [tr("proved to have cheated")] if row.cheated else []
        if bearers[name_key(row.name), row.bot] > 1:
            notes.append(_key(row.keys[0]))
        name = plain_text(row.name) + (f"  ({', '.join(notes)})" if notes else "")
        lines.append("  ".join([*(f"{count:{len(head)}}" for count, head in counts), name]))
    return lines


def about_table(table: Standings) -> list[str]:
    if not table.rows:
        return [tr("There is no finished game to count.")]
    lines = ["", " ".join((tr_n("{count} game.", "{count} games.", table.games), _ORDER()))]
    if any(it.played > it.won + it.lost + it.drawn for it in table.rows):
        lines.append(tr("A claim is no win, and for those who had left it counts only as played."))
    return lines


def about_names(rows: Sequence[Row], merged: Sequence[str] = ()) -> list[str]:
    people = [row.name for row in rows if not row.bot]
    spelling, lines = {name_key(name): name for name in people}, []
    for reading, keys in Counter(map(name_key, people)).items():
        if keys > 1:
            name = plain_text(spelling[reading])
            # A name is somebody else's text, so only a harmless one is offered to a shell.
            typed = f'"{name}"' if name.replace(" ", "").isalnum() else tr_as("in --help", "NAME")
            lines.append(
                tr(
                    "The name {name} has {keys} keys, and a row for each. If they are one person, "
                    "run "
                    "`standings` with `--merge {typed}`.",
                    name=name,
                    keys=keys,
                    typed=typed,
                )
            )
    known = {name_key(row.name) for row in rows}
    unknown = [plain_text(name) for name in merged if name_key(name) not in known]
    return [
        *lines,
        *(tr("Nobody called {name} has a row to merge.", name=name) for name in unknown),
    ]


def why(skipped: Skipped) -> str:
    return explain(skipped.why).cause


def remark(finding: Skipped | Cheated) -> str:
    if isinstance(finding, Skipped):
        return Verbatim(
            tr("Left out {path}: {why}", path=finding.path, why=why(finding)), finding.path
        )
    cheat, proof = finding.cheat, listed(list(map(str, finding.paths)))
    key = _key(cheat.key)
    text = tr(
        "A computer that called itself {name} ({key}) cheated. Proof: {proof}",
        name=cheat.name,
        key=key,
        proof=proof,
    )
    return Verbatim(text, *finding.paths)


def _key(key: bytes) -> str:
    return tr("key {key}", key=key[:8].hex())
