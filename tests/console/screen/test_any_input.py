"""No run of keys and clicks breaks a page. The driver fails a test on any fault in the loop."""

import random

import pytest

from p2p_sequence.table.events import Said
from tests.console.screen.driver import DOWN, ENTER, LEFT, RIGHT, TAB, UP, at_table

KEYS = [UP, DOWN, LEFT, RIGHT, ENTER, TAB, TAB + ENTER, "\x1b[Z", "\x7f", "\x15", "\x17"]
KEYS += [*"jdh167!?/* 山", "e\u0301", "dead", "pass"]


@pytest.mark.parametrize(("players", "size"), [(2, (80, 24)), (12, (131, 43))])
async def test_random_keys_and_clicks(players, size):
    rng = random.Random(players)
    async with at_table(players, size) as (terminal, session):
        for _ in range(40):
            if session.open.game.result:
                break
            painted = terminal.app.render_counter
            terminal.type(*rng.choices(KEYS, k=12), "\x15", TAB, ENTER)
            # The last row is left alone: a click there may be a wish to leave.
            terminal.click(rng.randrange(size[0]), rng.randrange(size[1] - 1))
            session.tell(Said(1, "山" * rng.randrange(80)))
            while session.open.game.mover and not session.open.game.result:
                session.advance()
            await terminal.until(lambda n=painted: terminal.app.render_counter > n)
    assert session.played
