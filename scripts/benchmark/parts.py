"""What is measured. Each part yields rows, and `runs(usual)` is how often it repeats its work."""

import asyncio
import tempfile
from statistics import median_high

from p2p_sequence.rules.settings import Settings
from p2p_sequence.wire.record import read_record
from scripts.benchmark import growth, league, live, logs
from scripts.benchmark.baselines import Baselines, audit_work, deal_work


def two_computers(runs):
    games = [_between_samples(lambda: _game(2)) for _ in runs(5)]
    deals = [(two.deal, base["unit"]) for two, base in games]
    moves = [(two.move, base["unit"]) for two, base in games]
    yield _in_units("Two seats: the deal", deals)
    yield _in_units("Two seats: a move", moves)
    deals = [(asyncio.run(live.deal(6)), asyncio.run(live.deal(1))) for _ in runs(7)]
    moves = [asyncio.run(live.moves_in_turn(6, 1)) for _ in runs(15)]
    yield _as_ratio("Twelve seats on two computers: the deal, against two seats", deals)
    yield _as_ratio("The same: a move, against two seats", moves)


def twelve_computers(runs):
    games = [_game(12, idle=0 if n else 10, finish=not n, baselines=True) for n in runs(5)]
    work = deal_work(Settings.choose(12))
    deals = [(each.deal_cpu, each.deal_base["unit"]) for each in games]
    floors = [(each.deal_cpu, each.deal_base.floor(work)) for each in games]
    moves = [(each.move_cpu, each.move_base["unit"]) for each in games]
    yield _in_units("Twelve computers: each one's CPU for the deal", deals)
    yield _as_ratio("The same, against its floor", floors)
    yield _in_units("Twelve computers: each one's CPU for a move", moves)
    yield "Twelve computers: most memory of one", _mb(max(it.memory for it in games)), "", "", ""
    yield "Twelve computers: each one's CPU while waiting", _percent(games[0].idle), "", "", ""
    yield _as_ratio("`verify` of that game, against its floor", _verify(games[0].record, runs(7)))


def starting(runs):
    joins = [
        (asyncio.run(live.launch_to_seated()), live.wall_time("-c", live.IMPORTS)) for _ in runs(5)
    ]
    yield _as_ratio("Launch of `join` to seated, against imports", joins)
    helps = [(live.wall_time(*live.USAGE), live.wall_time("-c", "pass")) for _ in runs(21)]
    yield _as_ratio("`--help`, against bare Python", helps)


def relayed(runs):
    delay = 0.3
    games = [asyncio.run(live.through_a_relay(delay)) for _ in runs(3)]
    works = "launch of `join` to seated", "the deal", "a move"
    for work, times in zip(works, zip(*games, strict=True), strict=True):
        yield _as_ratio(f"Through a relay: {work}", [(seconds, delay) for seconds in times])


def growing_evenings(runs):
    first, *later = growth.CHECKPOINTS
    for who, sizes in growth.memory().items():
        for games in later:
            work = f"Memory of a {who} after game {games}, against game {first}"
            yield *_as_ratio(work, [(sizes[games], sizes[first])], _mb)[:-1], ""
    many, few = growth.SAVED
    with growth.data_folders() as folders:
        for work, measure in (
            ("The menu's first screen", growth.menu),
            ("`resume`", growth.resume),
        ):
            pairs = [tuple(map(measure, folders)) for _ in runs(11)]
            yield _as_ratio(f"{work} with {many:,} saved games, against {few}", pairs)


def standings(_):
    many, few = league.RECORDS
    with league.folders(_game(2, finish=True).record) as (large, small):
        together = league.standings(large)
        times = [(together.seconds, league.in_turn(large).seconds)]
        sizes = [(together.memory, league.standings(small).memory)]
    yield (
        *_as_ratio(f"`standings` of {many} records, against `verify` of them in turn", times)[:-1],
        "",
    )
    yield *_as_ratio(f"The same: its most memory, against {few} records", sizes, _mb)[:-1], ""


def phones(_):
    # It needs Playwright, which the other parts do without.
    from scripts.benchmark import web

    yield from web.rows()


def growing_table(_):
    tables = {str(computers): {"computers": computers} for computers in (2, 3, 4, 6, 8, 12)}
    tables["2, with 50 ms of delay each way"] = {"computers": 2, "delay": 0.05}
    for name, options in tables.items():
        found = _game(**options)
        yield name, *map(_ms, (found.deal, found.deal_cpu, found.move, found.move_cpu))


def growing_log(_):
    for moves, *seconds in logs.growth():
        yield str(moves), *map(_ms, seconds)


_RATIOS = "Work", "Measured", "Baseline", "Ratio", "Range"
PARTS = {
    "two": (_RATIOS, two_computers),
    "twelve": (_RATIOS, twelve_computers),
    "start": (_RATIOS, starting),
    "relay": (_RATIOS, relayed),
    "growth": (_RATIOS, growing_evenings),
    "standings": (_RATIOS, standings),
    "phones": (("Work", "Measured"), phones),
    "table": (("Computers", "Deal", "CPU of each", "Move", "CPU of each"), growing_table),
    "log": (("Moves in the log", "Resume", "Verify", "Replay"), growing_log),
}
"""By name: the columns of the table that a part's rows go in, and the part."""


def _game(computers, **options):
    return asyncio.run(live.game(computers, **options))


def _between_samples(work):
    base = Baselines()
    base.sample()
    found = work()
    base.sample()
    return found, base


def _verify(record, runs):
    work = audit_work(read_record(record))
    with tempfile.NamedTemporaryFile() as file:
        file.write(record)
        file.flush()
        times = [_between_samples(lambda: live.verify_cpu(file.name)) for _ in runs]
    return [(seconds, base.floor(work)) for seconds, base in times]


def _in_units(work, pairs):
    seconds, unit, least, most = _middle(pairs)
    ratio, spread = f"{seconds / unit:,.0f} units", f"{least:,.0f} to {most:,.0f}"
    return work, _ms(seconds), f"{unit * 1e6:.0f} µs", ratio, spread


def _as_ratio(work, pairs, shown=None):
    seconds, baseline, least, most = _middle(pairs)
    ratio, spread = f"{seconds / baseline:.2f}×", f"{least:.2f} to {most:.2f}"
    return work, *map(shown or _ms, (seconds, baseline)), ratio, spread


def _middle(pairs):
    """Of times and the baselines taken with them: the pair of median ratio, and the range."""
    ratios = {seconds / baseline: (seconds, baseline) for seconds, baseline in pairs}
    return *ratios[median_high(ratios)], min(ratios), max(ratios)


def _mb(size):
    return f"{size / 1e6:.1f} MB"


def _percent(share):
    return f"{share:.2%}"


def _ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"
