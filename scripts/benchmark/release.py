"""This program against the first release, doing the same work at once or in turn."""

import asyncio
import compileall
import tempfile
from pathlib import Path

from scripts.benchmark import live
from scripts.released import unpack_release


def pairs(runs):
    """Each work, with this program's figure and the release's in each run. None without history."""
    with tempfile.TemporaryDirectory() as release:
        if not unpack_release(release):
            return
        compileall.compile_dir(release, quiet=1)
        yield from _pairs((None, release), runs, Path(release, "game.record"))


def _pairs(both, runs, record):
    def in_turn(work, usual):
        return [tuple(map(work, both)) for _ in runs(usual)]

    async def twelve(first):
        options = {"idle": 10 if first else 0, "finish": first}
        return await asyncio.gather(*(live.game(12, source=each, **options) for each in both))

    yield "Two seats: the deal", in_turn(lambda it: asyncio.run(live.deal(1, it)), 9)
    tables = [(1, source) for source in both]
    yield "Two seats: a move", [asyncio.run(live.moves_in_turn(*tables)) for _ in runs(5)]
    games = [asyncio.run(twelve(first=not number)) for number in runs(3)]
    for work, figure, among in (
        ("each one's CPU for the deal", "deal_cpu", games),
        ("each one's CPU for a move", "move_cpu", games),
        ("most memory of one", "memory", games),
        ("each one's CPU while waiting", "idle", games[:1]),
    ):
        found = [tuple(getattr(each, figure) for each in pair) for pair in among]
        yield f"Twelve computers: {work}", found
    record.write_bytes(games[0][1].record)
    yield "`verify` of the release's game", in_turn(lambda it: live.verify_cpu(record, it), 11)
    yield "Launch of `host` to listening", in_turn(lambda it: asyncio.run(live.launch_host(it)), 21)
    yield (
        "Launch of `join` to seated",
        in_turn(lambda it: asyncio.run(live.launch_to_seated(it)), 7),
    )
    yield "`--help`", in_turn(lambda it: live.wall_time(*live.USAGE, source=it), 41)
