import pytest

from p2p_sequence.console.plain import front_end as plain
from tests.console.typists import Keyboard
from tests.presenter.evenings import settle


@pytest.fixture
def sit(town, capsys):
    """Seats a person in plain mode. Gives a function from typing to answer, and the company."""

    async def sit_at(*arguments, **script):
        keyboard, (evening, company) = Keyboard(), await town.prepare(*arguments, **script)

        async def ask(*lines):
            for line in lines:
                await keyboard.type(line)
                await settle()
            return capsys.readouterr().out

        ask.keyboard, ask.evening = keyboard, evening
        ask.task = town.spawn(plain.play(evening, keyboard))
        await company.gathered()
        ask.opening_lines = await ask()
        return ask, company

    return sit_at
