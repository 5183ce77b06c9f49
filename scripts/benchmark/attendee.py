"""A person who plays game after game: `FOLDER GAMES` hosts, and `FOLDER GAMES ADDRESS` joins.

It prints the port that it listens on, and then its resident bytes after each game. It is the real
evening with no front end, and reads every model and all the news as a front end would.
"""

import asyncio
import os
import sys
from pathlib import Path

from p2p_sequence.bots.levels import choose
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import driver
from p2p_sequence.session.options import Options, Setup


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


async def attend(evening, games):
    changed, read, played, turn = asyncio.Event(), 0, 0, None
    evening.attach(OWNER, changed.set)
    while await changed.wait():
        changed.clear()
        for item in evening.news(OWNER, read):
            read = item.number
            if item.kind == "listening":
                print(item.facts["port"], flush=True)
            elif item.kind == "turn":
                turn = item.view
            elif item.kind == "end":
                played += 1
                print(resident(), flush=True)
        model = evening.model(OWNER)
        if turn and model.action("move"):
            evening.act(OWNER, "move", value=str(choose(turn, "normal", 0, lambda: True)))
            turn = None
        elif model.action("begin"):
            evening.act(OWNER, "begin")
        elif played < games and model.action("rematch"):
            evening.act(OWNER, "rematch")


async def main(folder, games, address=None):
    driver.BOT_PACE = 0
    setup = Setup.usual(Settings.choose(3, target=1))
    opening = Opening("join", where=address) if address else Opening("host", setup, bots=1)
    network = {"bind": "127.0.0.1", "port": 0, "discovery": False}
    evening = Evening(opening, Options(Path(folder), Path(folder).name, attended=True, **network))
    await asyncio.gather(attend(evening, int(games)), evening.run())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
