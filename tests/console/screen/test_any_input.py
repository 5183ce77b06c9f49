"""No run of keys and clicks breaks a page. The driver fails a test on any fault in the loop."""

import asyncio
import random

import pytest

from tests.console.screen.driver import DOWN, ENTER, LEFT, RIGHT, TAB, UP

KEYS = [UP, DOWN, LEFT, RIGHT, ENTER, TAB, TAB + ENTER, "\x1b[Z", "\x7f", "\x15", "\x17"]
KEYS += [*"jdh167!?/* 山", "e\u0301", "dead", "pass"]


@pytest.mark.parametrize(("players", "size"), [(2, (80, 24)), (12, (131, 43))])
@pytest.mark.slow
async def test_random_keys_and_clicks(at_table, players, size):
    rng = random.Random(players)
    async with at_table(players, size) as (terminal, company):
        for _ in range(40):
            if company.mine.table_stage != "game":
                break
            painted = terminal.app.render_counter
            terminal.type(*rng.choices(KEYS, k=12), "\x15", TAB, ENTER)
            # The last row is left alone: a click there may be a wish to leave.
            terminal.click(rng.randrange(size[0]), rng.randrange(size[1] - 1))
            # Nobody may chat much faster than this.
            await asyncio.sleep(2)
            await company["bob"].do("say", "山" * rng.randrange(1, 80))
            while (game := company.mine.snapshot.game).mover and not game.result:
                await company.advance()
            await terminal.until(lambda n=painted: terminal.app.render_counter > n)
    assert company.played()
