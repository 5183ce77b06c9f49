"""Usage: python -m scripts.benchmark [--targets]. With --targets, only the first table is made."""

import asyncio
import compileall
import sys
import tempfile
from statistics import median

import p2p_sequence
from p2p_sequence.rules.settings import Settings
from p2p_sequence.wire.record import read_record
from scripts.benchmark import live, logs
from scripts.benchmark.baselines import Baselines, audit_work, deal_work


def between_samples(work):
    base = Baselines()
    base.sample()
    found = work()
    base.sample()
    return found, base


def game(players, **options):
    return asyncio.run(live.game(players, **options))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def judge(work, pairs, name, limit):
    """Each pair is a time and the baseline taken with it. The pair of median ratio is shown."""
    pairs = sorted(pairs, key=lambda pair: pair[0] / pair[1])
    ratios = [seconds / baseline for seconds, baseline in pairs]
    (seconds, baseline), ratio = pairs[len(pairs) // 2], median(ratios)
    least, middle, most = (f"{r:,.{2 * (name == '×')}f}" for r in (ratios[0], ratio, ratios[-1]))
    against = ms(baseline) if name == "×" else f"{baseline * 1e6:.0f} µs"
    cells = ms(seconds), against, middle + name, f"{least} to {most}", f"{limit:,}{name}"
    row(work, *cells, "yes" if ratio <= limit else "no")


def verify_times(record):
    work = audit_work(read_record(record))
    with tempfile.NamedTemporaryFile() as file:
        file.write(record)
        file.flush()
        runs = [between_samples(lambda: live.verify_cpu(file.name)) for _ in range(7)]
    return [(seconds, base.floor(work)) for seconds, base in runs]


def join_times():
    return [
        (asyncio.run(live.launch_to_seated()), live.wall_time("-c", live.IMPORTS)) for _ in range(5)
    ]


def help_times():
    usage = "-m", "p2p_sequence", "--help"
    return [(live.wall_time(*usage), live.wall_time("-c", "pass")) for _ in range(21)]


def targets():
    two = [between_samples(lambda: game(2)) for _ in range(5)]
    twelve = [game(12, idle=10, finish=True, baselines=True) for _ in range(3)]
    deal = deal_work(Settings.choose(12))
    hands = [(each.deal, base["unit"]) for each, base in two]
    turns = [(each.move, base["unit"]) for each, base in two]
    deals = [(each.deal_cpu, each.deal_base["unit"]) for each in twelve]
    floors = [(each.deal_cpu, each.deal_base.floor(deal)) for each in twelve]
    moves = [(each.move_cpu, each.move_base["unit"]) for each in twelve]

    heading("Work", "Measured", "Baseline", "Ratio", "Range", "Target", "Met")
    judge("Two players: last seat to both hands", hands, " units", 5000)
    judge("Twelve players: each peer's CPU for that", deals, " units", 20000)
    judge("The same, against its floor", floors, "×", 1.3)
    judge("Two players: my move to their turn", turns, " units", 250)
    judge("Twelve players: each peer's CPU for a move", moves, " units", 250)
    judge("`verify` of twelve, against its floor", verify_times(twelve[0].record), "×", 1.5)
    judge("Launch of `join` to seated, against imports", join_times(), "×", 3)
    judge("`--help`, against bare Python", help_times(), "×", 3)
    for work, value, name, limit in (
        ("most memory of a peer", max(each.memory for each in twelve) / 1e6, " MB", 100),
        ("CPU while waiting", median(each.idle for each in twelve) * 100, "%", 1),
    ):
        met = "yes" if value < limit else "no"
        row(f"Twelve players: {work}", f"{value:.3g}{name}", "", "", "", f"{limit}{name}", met)


def growth():
    heading("Players", "Deal", "CPU of a peer", "Move", "CPU of a peer")
    tables = {str(players): {"players": players} for players in (2, 3, 4, 6, 8, 9, 10, 12)}
    tables["2, with 50 ms of delay each way"] = {"players": 2, "delay": 0.05}
    for name, options in tables.items():
        found = game(**options)
        row(name, *map(ms, (found.deal, found.deal_cpu, found.move, found.move_cpu)))
    heading("Moves in the log", "Resume", "Verify", "Replay")
    for moves, *seconds in logs.growth():
        row(str(moves), *map(ms, seconds))


# As an installation is.
compileall.compile_dir(p2p_sequence.__path__[0], quiet=1)
targets()
if "--targets" not in sys.argv:
    growth()
