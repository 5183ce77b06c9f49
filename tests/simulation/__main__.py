"""python -m tests.simulation --seeds N [--from K] [--jobs J]"""

import argparse
import sys
import traceback
from collections import Counter
from multiprocessing import Pool

from tests.simulation.plan import Plan, drill_for, plan_for
from tests.simulation.watch import Broken
from tests.simulation.world import World


def run_plan(plan: Plan) -> tuple[str | None, Counter[str]]:
    """What went wrong, if anything, and a count of what happened."""
    world, seed = World(plan), plan.seed
    world.tally.update([f"seeds, {plan.temper}", f"seeds at version {plan.version}"])
    world.tally[f"seeds of {plan.settings.players:2} players"] += 1
    world.tally["seeds with several seats to a computer"] += len(world.nodes) < len(plan.holders)
    try:
        world.run()
    except Broken as error:
        return f"seed {seed} ({plan}) at {world.clock.now:.2f} s: {error}", world.tally
    except Exception:  # noqa: BLE001 - one seed's crash must be reported, and not end the run
        return f"seed {seed} ({plan}) raised:\n{traceback.format_exc()}", world.tally
    return None, world.tally


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.simulation", description="Play simulated games, one for each seed."
    )
    parser.add_argument("--seeds", type=int, default=100, metavar="N", help="how many to run")
    parser.add_argument("--from", type=int, default=0, metavar="K", dest="first", help="first seed")
    parser.add_argument("--jobs", type=int, default=1, metavar="J", help="processes to use")
    parser.add_argument("--votes", action="store_true", help="short drills of the vote, not games")
    options = parser.parse_args(arguments)
    seeds = range(options.first, options.first + options.seeds)
    plans = map(drill_for if options.votes else plan_for, seeds)
    if options.jobs == 1:
        return _report(map(run_plan, plans), len(seeds))
    with Pool(options.jobs) as pool:
        return _report(pool.imap(run_plan, plans), len(seeds))


def _report(outcomes, count: int) -> int:
    total: Counter[str] = Counter()
    failures = 0
    for problem, tally in outcomes:
        total += tally
        if problem:
            failures += 1
            print(problem, flush=True)
    for name, number in sorted(total.items()):
        print(f"{number:8} {name}")
    print(f"{count} seeds, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
