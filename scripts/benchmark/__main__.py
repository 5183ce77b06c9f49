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

base = Baselines()


def measure(job):
    base.sample()
    found = asyncio.run(job)
    base.sample()
    return found


def middle(games, field):
    return median(getattr(game, field) for game in games)


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def targets():
    two = [measure(live.game(2)) for _ in range(5)]
    twelve = measure(live.game(12, idle=10, finish=True))
    with tempfile.NamedTemporaryFile() as file:
        file.write(twelve.record)
        file.flush()
        verify = median(live.verify_cpu(file.name) for _ in range(5))
    join = median(measure(live.launch_to_seated()) for _ in range(5))
    imports = live.wall_time("-c", live.IMPORTS)
    usage, bare = live.wall_time("-m", "p2p_sequence", "--help"), live.wall_time("-c", "pass")
    unit, deal_floor = base["unit"], base.floor(deal_work(Settings.choose(12)))
    audit_floor = base.floor(audit_work(read_record(twelve.record)))
    print(f"The unit is {unit * 1e6:.1f} µs. The floors are {ms(deal_floor)} for the deal and")
    print(f"{ms(audit_floor)} for verify. Imports take {ms(imports)}, and Python {ms(bare)}.")

    heading("Work", "Measured", "Ratio", "Target", "Met")
    for work, seconds, baseline, name, limit in (
        ("Two players: last seat to both hands", middle(two, "deal"), unit, " units", 5000),
        ("Twelve players: each peer's CPU for that", twelve.deal_cpu, unit, " units", 20000),
        ("The same, against its floor", twelve.deal_cpu, deal_floor, "×", 1.3),
        ("Two players: my move to their turn", middle(two, "move"), unit, " units", 250),
        ("Twelve players: each peer's CPU for a move", twelve.move_cpu, unit, " units", 250),
        ("`verify` of twelve players, against its floor", verify, audit_floor, "×", 1.5),
        ("Launch of `join` to seated, against imports", join, imports, "×", 3),
        ("`--help`, against bare Python", usage, bare, "×", 3),
    ):
        ratio = seconds / baseline
        shown = f"{ratio:,.{2 if name == '×' else 0}f}{name}"
        row(work, ms(seconds), shown, f"{limit:,}{name}", "yes" if ratio <= limit else "no")
    for work, value, name, limit in (
        ("Twelve players: most memory of a peer", twelve.memory / 1e6, " MB", 100),
        ("Twelve players: CPU while waiting", twelve.idle * 100, "%", 1),
    ):
        row(work, f"{value:.3g}{name}", "", f"{limit}{name}", "yes" if value < limit else "no")


def growth():
    heading("Players", "Deal", "CPU of a peer", "Move", "CPU of a peer")
    tables = {str(players): {"players": players} for players in (2, 3, 4, 6, 8, 9, 10, 12)}
    tables["2, with 50 ms of delay each way"] = {"players": 2, "delay": 0.05}
    for name, options in tables.items():
        game = measure(live.game(**options))
        row(name, *map(ms, (game.deal, game.deal_cpu, game.move, game.move_cpu)))
    heading("Moves in the log", "Resume", "Verify", "Replay")
    for moves, *seconds in logs.growth():
        row(str(moves), *map(ms, seconds))


# As an installation is.
compileall.compile_dir(p2p_sequence.__path__[0], quiet=1)
targets()
if "--targets" not in sys.argv:
    growth()
