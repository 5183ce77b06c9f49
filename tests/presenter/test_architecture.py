"""What docs/architecture.md promises a new contributor."""

import asyncio
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import p2p_sequence
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.presenter.wording.causes import wording_of

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_every_path_on_the_page_exists():
    paths = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", PAGE))
    assert len(paths) > 30
    assert not [
        p for p in paths if not ((ROOT / p).exists() or (ROOT / "p2p_sequence" / p).exists())
    ]


async def test_the_example_front_end_plays_a_whole_game(town, capsys):
    scope = {"asyncio": asyncio, "Evening": Evening, "OWNER": OWNER}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], scope)
    evening = town.computer("solo")
    await asyncio.wait_for(scope["play"](evening), 600)
    assert evening.parting.result
    assert "played" in capsys.readouterr().out


def test_every_cause_has_words():
    for module in pkgutil.walk_packages(p2p_sequence.__path__, "p2p_sequence."):
        if not module.name.endswith("__main__"):
            import_module(module.name)

    def leaves(kind):
        kinds = [each for each in kind.__subclasses__() if each.__module__.startswith("p2p_")]
        return [leaf for each in kinds for leaf in leaves(each)] or [kind]

    unworded = wording_of.dispatch(Failure)
    assert len(leaves(Failure)) > 50
    assert [kind for kind in leaves(Failure) if wording_of.dispatch(kind) is unworded] == []
