"""The commands that are an evening: open it, give it a front end, and say how it was left."""

from collections.abc import Mapping
from functools import partial

from p2p_sequence.cli.advice import tell
from p2p_sequence.cli.commands import PlayCommand
from p2p_sequence.cli.exits import DONE
from p2p_sequence.console.folding import say
from p2p_sequence.console.json import front_end as json_lines
from p2p_sequence.console.lines import standard_input
from p2p_sequence.console.plain import front_end as plain
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.serving import Serving
from p2p_sequence.presenter.wording import reports
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.storage.resolver import open_replay
from p2p_sequence.storage.store import Store


async def play(command: PlayCommand) -> int:
    opening, data_dir = command.opening, command.options.data_dir
    if opening.command == "replay":
        opening = opening._replace(audit=open_replay(Store(data_dir), opening.where))
    evening = Evening(opening, command.options, partial(_serve, command))
    try:
        await _attend(evening, command)
    finally:
        if evening.parting.unfinished:
            tell(reports.how_to_resume(evening.parting.unfinished, data_dir))
    parting = evening.parting
    if parting.result and parting.record and command.front_end == "screen":
        # The full screen leaves nothing behind.
        say(parting.result(), reports.where_the_record_is(parting.record))
    if parting.record and parting.cheated:
        raise Explained(*reports.how_to_check(parting.record))
    return DONE


async def _attend(evening: Evening, command: PlayCommand) -> None:
    if command.front_end == "screen":
        from p2p_sequence.console.screen.app import show

        await show(evening, command.ascii_only)
        return
    lines = None if command.options.auto else standard_input()
    if command.front_end == "json":
        await json_lines.play(evening, lines)
    else:
        await plain.play(evening, lines)


async def _serve(command: PlayCommand, evening: Evening, kept: Mapping[str, str]) -> Serving:
    from p2p_sequence.web.server import serve

    # The phones of a resumed game still hold links that begin with https.
    encrypted = command.https or kept.get("scheme") == "https"
    certificate = command.options.data_dir / "keys" / "web.pem" if encrypted else None
    return await serve(
        evening, kept, port=command.web_port, bind=command.options.bind, certificate=certificate
    )
