"""`arena`: two bot commands play a match on the bare engine."""

import queue
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing

from p2p_sequence.cli.arena.match import MatchResults, play
from p2p_sequence.cli.arena.player import BotProcess
from p2p_sequence.cli.progress import show_progress
from p2p_sequence.cores import cores
from p2p_sequence.language import tr
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.rules.settings import Settings


def run(
    first: str, second: str, settings: Settings, games: int, seed: int, jobs: int | None
) -> int:
    if games < 1 or (jobs is not None and jobs < 1):
        raise Explained(
            tr("A match needs a game and a job."), tr("Give --games and --jobs as 1 or more.")
        )
    # Round up, so that every deck is played from every side.
    games += -games % settings.teams
    tally = MatchResults(settings.teams)
    try:
        _play_all(first, second, settings, games, seed, min(jobs or cores(), games), tally)
    finally:
        if sys.stderr.isatty() and tally.results:
            print(file=sys.stderr)
        # An interrupted match still tells what it found.
        if tally.results:
            print(
                tr("First:  {first}", first=first),
                tr("Second: {second}", second=second),
                tally,
                sep="\n",
            )
            if settings.teams > 2:
                print(tr("The second played both other teams, so an even match is 33.3%."))
    return 0


def _play_all(
    first: str,
    second: str,
    settings: Settings,
    games: int,
    seed: int,
    jobs: int,
    tally: MatchResults,
) -> None:
    """The bots' processes do the thinking, so threads are enough to fill every core."""
    idle: queue.Queue[tuple[BotProcess, BotProcess]] = queue.Queue()

    def play_one(number: int) -> float | None:
        pair = idle.get()
        try:
            return play(pair[0].move, pair[1].move, settings, seed, number)
        finally:
            idle.put(pair)

    with ThreadPoolExecutor(jobs) as pool, ExitStack() as stack:
        for _ in range(jobs):
            one, other = (stack.enter_context(closing(BotProcess(bot))) for bot in (first, second))
            idle.put((one, other))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        numbers = {pool.submit(play_one, number): number for number in range(games)}
        for finished in as_completed(numbers):
            tally.results[numbers[finished]] = finished.result()
            show_progress(len(tally.results), games, f"{tally.score:6.1%}")
