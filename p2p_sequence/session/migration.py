"""An evening for a journal that has none, since it is from an earlier release or is on its own."""

import msgspec
from msgspec import Struct, field

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.code import make_code
from p2p_sequence.session.people import LocalPlayer, bot_id, id_at_table, id_by_name, keyboard_id
from p2p_sequence.session.score import Score
from p2p_sequence.session.state import InGame, State
from p2p_sequence.storage.causes import Damaged
from p2p_sequence.storage.journal import peek
from p2p_sequence.storage.notes import Carried
from p2p_sequence.storage.store import SavedGame, Store
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.lobby import Played


class _NamedOutcome(Struct):
    table: str
    teams: tuple[tuple[str, ...], ...]
    winner: int | None
    claimed: bool = False


class _Version2Evening(Struct):
    """What a version 2 journal kept of its evening. Its score went by name."""

    seated: dict[int, LocalPlayer]
    waiting: dict[int, LocalPlayer] | None = None
    games: list[_NamedOutcome] = field(default_factory=list)
    code: str | None = None
    code_is_shared: bool = True
    barred: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)


def state_of_journal(store: Store, game: SavedGame, left_behind: State | None) -> State:
    """An evening that has `left_behind` this game still knows where its computers were."""
    path = store.journal_path(game.id)
    seating = peek(path)[0]
    lineup, me, carried = lineup_of(seating.charter), seating.computer, game.notes.carried
    carried = carried or Carried()
    port = carried.port if len(lineup.computers) > 1 or carried.port else None
    state = State(lineup.computers[me], seating.keys[0], port, carried.level, InGame(), game.id)
    state.attended = carried.between_games is not None
    state.addresses = {lineup.keys[n]: known for n, known in carried.addresses.items()}
    state.people.began = {seat: id_by_name(it.name) for seat, it in enumerate(lineup.players)}
    if carried.evening:
        try:
            _take_over(
                state, game, msgspec.convert(carried.evening, _Version2Evening, str_keys=True)
            )
        except ValueError as error:
            raise Damaged(path) from error
        return state
    players = enumerate(game.credits.last)
    mine = [(seat, it) for seat, it in players if it.computer == me and it.kind in _AT_KEYBOARD]
    for number, (seat, player) in enumerate(mine):
        state.seated[seat] = local = keyboard_id(number)
        state.players[local] = LocalPlayer(local, player.name, player.kind)
    if left_behind:
        state.port, state.level = left_behind.port, left_behind.level
        state.addresses, state.barred = left_behind.addresses, left_behind.barred
        state.code, state.code_is_shared = left_behind.code, left_behind.code_is_shared
    elif port is not None:
        # Nothing says whether the table had a code, and a rematch must not be open if it had.
        state.code, state.code_is_shared = make_code(), False
    return state


_AT_KEYBOARD = ("keyboard", "program")


def _take_over(state: State, game: SavedGame, old: _Version2Evening) -> None:
    waiting = old.waiting or {}
    state.players = {it.id: it for it in (*old.seated.values(), *waiting.values())}
    state.seated = {seat: player.id for seat, player in old.seated.items()}
    state.party = {number: player.id for number, player in waiting.items()}
    state.code, state.code_is_shared = old.code, old.code_is_shared
    state.barred, state.kept = list(map(bytes.fromhex, old.barred)), old.kept
    # The games before this one are matched to people by their names, as a host's word is.
    me = SigningKey(state.key).public
    names = {bot_id(it.name): it.name for it in game.players if it.kind == "bot"}
    names |= {id_at_table(me, it.id): it.name for it in state.players.values()}
    state.score = Score((), names)
    for each in old.games:
        told = Played(bytes.fromhex(each.table), each.teams, each.winner, each.claimed)
        state.score = state.score.with_hearsay(told)
