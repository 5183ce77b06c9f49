"""python -m tests.simulation --seeds N [--from K] [--jobs J] [--votes | --spoilers | --evenings]"""

import argparse
import sys
import traceback
from collections import Counter
from multiprocessing import Pool

from tests.simulation.evening.party import Party
from tests.simulation.plan import Plan, drill_for, plan_for
from tests.simulation.spoiler import SpoiledWorld, spoiling_for
from tests.simulation.watch import Broken
from tests.simulation.world import World

Outcome = tuple[str | None, Counter[str]]
"""What went wrong, if anything, and a count of what happened."""


def run_game(seed: int) -> Outcome:
    return _run_plan(plan_for(seed))


def run_drill(seed: int) -> Outcome:
    return _run_plan(drill_for(seed))


def run_spoiler(seed: int) -> Outcome:
    world = SpoiledWorld(spoiling_for(seed))
    return _problem(world, seed, world.plan), world.tally


def run_evening(seed: int) -> Outcome:
    party = Party(seed)
    return _problem(party, seed, party), party.tally


def _run_plan(plan: Plan) -> Outcome:
    world = World(plan)
    world.tally.update([f"seeds, {plan.temper}", f"seeds at version {plan.version}"])
    world.tally[f"seeds of {plan.settings.players:2} players"] += 1
    world.tally["seeds with several seats to a computer"] += len(world.nodes) < len(plan.holders)
    return _problem(world, plan.seed, plan), world.tally


def _problem(simulation: World | Party, seed: int, about: object) -> str | None:
    try:
        simulation.run()
    except Broken as error:
        return f"seed {seed} ({about}): {error}"
    except Exception:  # noqa: BLE001 - one seed's crash must be reported, and not end the run
        return f"seed {seed} ({about}) raised:\n{traceback.format_exc()}"
    return None


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.simulation", description="Play simulated games, one for each seed."
    )
    parser.add_argument("--seeds", type=int, default=100, metavar="N", help="how many to run")
    parser.add_argument("--from", type=int, default=0, metavar="K", dest="first", help="first seed")
    parser.add_argument("--jobs", type=int, default=1, metavar="J", help="processes to use")
    parser.add_argument("--votes", action="store_true", help="short drills of the vote, not games")
    parser.add_argument("--spoilers", action="store_true", help="games with a cheat in the vote")
    parser.add_argument("--evenings", action="store_true", help="lobbies and rematches, not games")
    options = parser.parse_args(arguments)
    seeds = range(options.first, options.first + options.seeds)
    run = run_evening if options.evenings else run_drill if options.votes else run_game
    run = run_spoiler if options.spoilers else run
    if options.jobs == 1:
        return _report(map(run, seeds), len(seeds))
    with Pool(options.jobs) as pool:
        return _report(pool.imap(run, seeds), len(seeds))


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
