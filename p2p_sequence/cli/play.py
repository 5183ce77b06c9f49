"""`host`, `join`, `solo` and `resume`: open a session and hand it to a front end."""

import time
from dataclasses import replace

from p2p_sequence.cli.commands import Play
from p2p_sequence.cli.exits import DONE, tell
from p2p_sequence.console.folding import say
from p2p_sequence.console.lines import standard_input
from p2p_sequence.errors import CodeNeeded, Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import describe_result
from p2p_sequence.presenter.wording.reports import how_to_resume
from p2p_sequence.session import openings
from p2p_sequence.session.events import Ended, Listing, SavedGame
from p2p_sequence.session.options import Options
from p2p_sequence.session.session import Session
from p2p_sequence.storage.resolver import open_record, seats_to_resume
from p2p_sequence.storage.store import Store


async def play(arguments: Play) -> int:
    opening, screen = arguments.opening, arguments.front_end == "screen"
    arranges = opening.command == "host" and screen and arguments.options.attended
    options = replace(arguments.options, arranges_teams=arranges)
    if opening.command == "menu":
        from p2p_sequence.console.screen.menu import menu

        return await menu(options, arguments.ascii_only)
    if opening.command == "replay":
        from p2p_sequence.console.plain import replay as plain_replay
        from p2p_sequence.console.screen.pages.replay import replay

        audit = open_record(Store(options.data_dir), opening.where)
        if screen:
            await replay(audit, arguments.ascii_only)
        else:
            await plain_replay.replay(audit, standard_input())
        return DONE
    if opening.command in ("join", "watch"):
        return await _join(arguments, options)
    if opening.settings and opening.command == "host":
        session = openings.host(options, opening.settings, opening.bots)
    elif opening.settings:
        session = openings.solo(options, opening.settings)
    elif not options.attended:
        session = openings.resume(options, arguments.opening.where)
    elif game := await _choose_seat(arguments, options):
        session = openings.resume(options, game.id)
    else:
        return DONE
    return await _visit(session, arguments, options)


async def _choose_seat(arguments: Play, options: Options) -> SavedGame | None:
    """A guess between two seats could show a person their opponent's hand."""
    seats = seats_to_resume(Store(options.data_dir), arguments.opening.where)
    if len(seats) == 1:
        return seats[0]
    seats.sort(key=lambda game: game.seat)
    if arguments.front_end == "screen":
        from p2p_sequence.console.screen.menu import choose_seat

        return await choose_seat(seats, arguments.ascii_only)
    from p2p_sequence.console.plain import front_end as plain

    return await plain.choose_seat(seats, standard_input())


async def _join(arguments: Play, options: Options) -> int:
    where: Listing | SavedGame | str | None = arguments.opening.where
    if where is None and options.attended:
        where = await _choose_table(arguments, options)
        if where is None:
            return DONE
    if isinstance(where, SavedGame):
        return await _visit(openings.resume(options, where.id), arguments, options)
    while True:
        try:
            return await _visit(openings.join(options, where), arguments, options)
        except CodeNeeded as refusal:
            if not (code := await _ask_code(refusal, arguments, options)):
                raise
            options = replace(options, code=code)


async def _choose_table(arguments: Play, options: Options) -> Listing | SavedGame | str | None:
    if arguments.front_end == "screen":
        from p2p_sequence.console.screen.menu import choose_table

        return await choose_table(options, arguments.ascii_only)
    from p2p_sequence.console.plain import search as plain_search

    return await plain_search.choose_table(options, standard_input())


async def _ask_code(refusal: CodeNeeded, arguments: Play, options: Options) -> str | None:
    if options.attended and (arguments.front_end == "screen"):
        from p2p_sequence.console.screen.menu import ask_code

        problem = explain(refusal).cause if options.code else ""
        return await ask_code(problem, arguments.ascii_only, options.code or "")
    if options.attended and standard_input().interactive:
        from p2p_sequence.console.plain.front_end import ask_for_code

        return await ask_for_code(refusal, standard_input())
    return None


async def _visit(session: Session, arguments: Play, options: Options) -> int:
    began = time.time()
    ended = None
    try:
        ended = await _attend(session, arguments, options)
    finally:
        game = None if ended else _last_played(session, options, began)
        if game and game.unfinished:
            tell(how_to_resume(game.id, options.data_dir))
    if ended is None:
        return DONE
    if arguments.front_end == "screen":
        _print_result(ended, options)
    if ended.verdict.result and ended.verdict.result.reason == "cheat":
        raise Failure(
            "The game was stopped because a player cheated.",
            f"Anyone can check the proof with: p2p-sequence verify {ended.record}",
        )
    return DONE


async def _attend(session: Session, arguments: Play, options: Options) -> Ended | None:
    if arguments.front_end == "json":
        from p2p_sequence.console.json import front_end as json_lines

        return await json_lines.play(session, None if options.auto else standard_input())
    if arguments.front_end == "screen":
        from p2p_sequence.console.screen import game

        return await game.play(session, options, arguments.ascii_only)
    from p2p_sequence.console.plain import front_end as plain

    return await plain.play(session, options, None if options.auto else standard_input())


def _last_played(session: Session, options: Options, began: float) -> SavedGame | None:
    """This session's game, or the latest of the rematches that followed it."""
    if session.game_id is None:
        return None
    games = Store(options.data_dir).games()
    first = next((game for game in games if game.id == session.game_id), None)
    if first is None or first.unfinished:
        return first
    me = first.keys[first.seat]
    return next((g for g in games if g.started >= began and g.keys[g.seat] == me), first)


def _print_result(ended: Ended, options: Options) -> None:
    """The full screen leaves nothing behind. A rematch may have moved people to other seats."""
    for game in Store(options.data_dir).games():
        if game.record == ended.record:
            say(describe_result(ended.verdict, game.players, game.settings))
    say(f"The record is in {ended.record}")
