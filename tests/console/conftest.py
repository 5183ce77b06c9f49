import asyncio

import pytest

from p2p_sequence.console.plain import front_end as plain
from tests.console.typists import Keyboard
from tests.presenter.fake_launcher import fake_evening, settle


@pytest.fixture
async def sit(capsys):
    """Seats a person in plain mode. Gives a function from typing to answer, and the launcher."""
    evenings = []

    async def sit_at(*arguments, **script):
        keyboard, (evening, launcher) = Keyboard(), fake_evening(*arguments, **script)
        evenings.append(asyncio.ensure_future(plain.play(evening, keyboard)))

        async def ask(*lines):
            await keyboard.type(*lines)
            await settle()
            return capsys.readouterr().out

        ask.keyboard, ask.evening, ask.task = keyboard, evening, evenings[-1]
        ask.opening_lines = await ask()
        return ask, launcher

    yield sit_at
    for evening in evenings:
        evening.cancel()
    await asyncio.gather(*evenings, return_exceptions=True)
