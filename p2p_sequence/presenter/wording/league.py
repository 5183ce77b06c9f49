"""A league table, and what was left out of it, in words."""

from collections import Counter
from collections.abc import Sequence

from p2p_sequence.league.standings import Cheated, Row, Skipped, Standings
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import counted, listed, plain_text
from p2p_sequence.presenter.wording.verbatim import Verbatim
from p2p_sequence.wire.text import name_key

TITLE = "Standings"
CHECKING = "Checking the records of your games..."
_ORDER = "Most wins first, then most draws, then fewest games lost or left."
_HEADS = ("Played", "Won", "Lost", "Drawn", "Claimed")


def columns_of(table: Standings) -> list[str]:
    """The names come last, so that no name can push a figure out of line or pose as one."""
    bearers = Counter((name_key(row.name), row.bot) for row in table.rows)
    lines = ["  ".join([*_HEADS, "Name"])] if table.rows else []
    for row in table.rows:
        counts = zip((row.played, row.won, row.lost, row.drawn, row.claimed), _HEADS, strict=True)
        notes = ["bot"] if row.bot else []
        notes += ["proved to have cheated"] if row.cheated else []
        if bearers[name_key(row.name), row.bot] > 1:
            notes.append(_key(row.keys[0]))
        name = plain_text(row.name) + (f"  ({', '.join(notes)})" if notes else "")
        lines.append("  ".join([*(f"{count:{len(head)}}" for count, head in counts), name]))
    return lines


def about_table(table: Standings) -> list[str]:
    if not table.rows:
        return ["There is no finished game to count."]
    lines = ["", f"{counted(table.games, 'game')}. {_ORDER}"]
    if any(it.played > it.won + it.lost + it.drawn for it in table.rows):
        lines.append("A claim is no win, and for those who had left it counts only as played.")
    return lines


def about_names(rows: Sequence[Row], merged: Sequence[str] = ()) -> list[str]:
    people = [row.name for row in rows if not row.bot]
    spelling, lines = {name_key(name): name for name in people}, []
    for reading, keys in Counter(map(name_key, people)).items():
        if keys > 1:
            name = plain_text(spelling[reading])
            # A name is somebody else's text, so only a harmless one is offered to a shell.
            typed = f'"{name}"' if name.replace(" ", "").isalnum() else "NAME"
            lines.append(
                f"The name {name} has {keys} keys, and a row for each. "
                f"If they are one person, run `standings` with `--merge {typed}`."
            )
    known = {name_key(row.name) for row in rows}
    unknown = [plain_text(name) for name in merged if name_key(name) not in known]
    return [*lines, *(f"Nobody called {name} has a row to merge." for name in unknown)]


def why(skipped: Skipped) -> str:
    return explain(skipped.why).cause


def remark(finding: Skipped | Cheated) -> str:
    if isinstance(finding, Skipped):
        return Verbatim(f"Left out {finding.path}: {why(finding)}", finding.path)
    cheat, proof = finding.cheat, listed(list(map(str, finding.paths)))
    text = f"A computer that called itself {cheat.name} ({_key(cheat.key)}) cheated. Proof: {proof}"
    return Verbatim(text, *finding.paths)


def _key(key: bytes) -> str:
    return f"key {key[:8].hex()}"
