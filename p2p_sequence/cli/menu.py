"""The bare command without a full screen: the other commands, typed one to a line."""

import asyncio

from p2p_sequence.cli.arguments import parse
from p2p_sequence.cli.commands import Command, PlainMenu, command_of
from p2p_sequence.cli.exits import UsageError
from p2p_sequence.cli.flags import COMMANDS
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import standard_input
from p2p_sequence.console.plain.choice_of_language import choose_language
from p2p_sequence.console.plain.front_end import announce_tables
from p2p_sequence.console.plain.typed_actions import is_quit
from p2p_sequence.language import tr
from p2p_sequence.language.formats import listed
from p2p_sequence.network.invitation import Mistyped, read_invitation
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.typed_words import command_named, word_for, words_to_type

_OFFERED = ("host", "join", "watch", "solo", "resume", "replay", "games", "standings", "doctor")


async def choose(menu: PlainMenu) -> Command | None:
    say(
        tr(
            "Type one of these, with any of its flags, or paste an invitation, or {quit}:",
            **words_to_type(),
        )
    )
    for name in _OFFERED:
        say(COMMANDS[name][0](), label=f"  {name}: ")
    say(tr("{language}: play in another language.", **words_to_type()), label="  ")
    evening = Evening(Opening("menu"), menu.options)
    announcing = asyncio.ensure_future(announce_tables(evening))
    try:
        return await _read_choice(menu, evening)
    finally:
        announcing.cancel()
        await asyncio.wait([announcing])


async def _read_choice(menu: PlainMenu, evening: Evening) -> Command | None:
    # The line before may be the start of an invitation that a chat program has broken in two.
    unread = ""
    while (line := await standard_input().read()) is not None:
        name, *rest = line.split() or [""]
        if is_quit(name):
            break
        if command_named(name) == "language":
            choose_language(evening, " ".join(rest))
            continue
        try:
            if name.lower() in _OFFERED:
                read_invitation(line)
                return _command([name.lower(), *rest], menu)
            if invitation := read_invitation(f"{unread} {line}"):
                return _command(["join", str(invitation)], menu)
            say(
                tr(
                    "That is not on the menu. Type {choices}.",
                    choices=listed([*_OFFERED, word_for("quit")], "or"),
                )
            )
        except Mistyped as flaw:
            say(str(explain(flaw)))
        except UsageError as error:
            say(str(error))
        unread = line
    return None


def _command(words: list[str], menu: PlainMenu) -> Command:
    return command_of(menu.given | parse(["--plain", *words]))
