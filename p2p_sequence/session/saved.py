"""The saved evenings that `resume` can return to, and which of them is meant."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import Struct

from p2p_sequence.session.migration import state_of_journal
from p2p_sequence.session.state import InAudience, InGame, InLobby, State
from p2p_sequence.storage import evenings, resolver
from p2p_sequence.storage.causes import Damaged, NoSuchGame, UnusableJournal
from p2p_sequence.storage.store import SavedGame, Store

AN_EVENING = 6 * 3600
"""Seconds for which a table may be supposed to be still there."""
TERMINALS = 12
"""The most that can share a data folder at one table."""


class SavedEvening(Struct, frozen=True):
    evening: str | None
    """The id of its file. None for a game that has no evening of its own to go on with."""
    state: State
    saved_at: float
    game: SavedGame | None
    """The game that it is in, or that its lobby follows."""

    @property
    def id(self) -> str:
        """What `resume` takes."""
        return self.game.id if self.game else self.evening or ""

    @property
    def table(self) -> bytes:
        """The same for two terminals that were at one table."""
        match self.state.stage:
            case InLobby(host) if self.state.last is None:
                return host
            case InLobby() if self.state.last:
                return self.state.last.table
        return self.game.table if self.game else self.id.encode()

    @property
    def in_a_game(self) -> bool:
        return isinstance(self.state.stage, InGame) and bool(self.game and self.game.unfinished)

    @property
    def at_a_table(self) -> bool:
        """It is in a lobby, is about to be, or is watching."""
        if not isinstance(self.state.stage, InGame):
            return True
        if (game := self.game) is None or game.unfinished or not self.state.attended:
            return False
        never_began = not (game.moves or game.verdict or game.record)
        return never_began or game.resigned or not game.left

    @property
    def has_company(self) -> bool:
        """Other computers or phones may be waiting for it."""
        stage = self.state.stage
        if isinstance(stage, InLobby):
            others = not self.state.closed and bool(stage.plan and stage.plan.members[1:])
        else:
            others = bool(self.game and len(set(self.game.keys)) > 1 and self.state.port)
        return others or self.state.has_phones()

    @property
    def is_recent(self) -> bool:
        return abs(time.time() - self.saved_at) < AN_EVENING

    def is_open(self, store: Store) -> bool:
        """Another terminal is running it."""
        if self.game and store.is_open(self.game.id):
            return True
        return self.evening is not None and evenings.is_open(store.data_dir, self.evening)


def to_resume(store: Store, wanted: str | None, *, attended: bool) -> list[SavedEvening]:
    """Those of one table that no terminal is running, or else one that is in use. Never empty."""
    if wanted and wanted.strip():
        found = _named(store, wanted, attended)
    else:
        found = [it for it in last_table(store) if attended or it.state.last is None]
        found = [it for it in found if attended or not isinstance(it.state.stage, InGame)]
        # Others may be waiting at the table that I was last at, so it comes before an older game.
        if not any(it.state.port or it.state.has_phones() or not it.game for it in found):
            with suppress(*([NoSuchGame] if found else [])):
                games = resolver.games_to_resume(store, None)
                if games[0].unfinished or not found:
                    found = [of_game(store, game) for game in games]
    return [it for it in found if not it.is_open(store)] or found[:1]


def last_table(store: Store) -> list[SavedEvening]:
    """The evenings of the table that I was at last and lately, if that was not in a game."""
    latest = list(islice(_latest(store), TERMINALS))
    if not (latest and latest[0].at_a_table and latest[0].is_recent):
        return []
    return [it for it in latest if it.table == latest[0].table and it.at_a_table]


def interrupted(store: Store) -> SavedEvening | None:
    """The evening that somebody who opens a table just now may have meant to return to."""
    with suppress(UnusableJournal):
        for saved in islice(_latest(store), 1):
            waiting = (saved.in_a_game or saved.at_a_table) and saved.has_company
            if waiting and saved.is_recent and not saved.is_open(store):
                return saved
    return None


def of_game(store: Store, game: SavedGame) -> SavedEvening:
    """The evening to play this game on in, or to settle its ending in."""
    left_behind = None
    if game.notes.evening:
        with suppress(UnusableJournal):
            saved = _load(store, evenings.path_of(store.data_dir, game.notes.evening))
            if saved.game and saved.game.id == game.id:
                return saved
            left_behind = saved.state
    carried = game.notes.carried
    saved_at = (carried and carried.between_games) or game.started
    return SavedEvening(None, state_of_journal(store, game, left_behind), saved_at, game)


def reload(store: Store, saved: SavedEvening) -> State:
    """Once its locks are held: the terminal that had them may have saved more meanwhile."""
    if saved.evening is None:
        return saved.state
    state = _load(store, evenings.path_of(store.data_dir, saved.evening)).state
    if state.game != saved.state.game:
        raise NoSuchGame("over", store.data_dir)
    return state


def _named(store: Store, wanted: str, attended: bool) -> list[SavedEvening]:
    if path := evenings.named(store.data_dir, wanted):
        saved = _load(store, path)
        if not (saved.in_a_game or saved.at_a_table):
            raise NoSuchGame("over", store.data_dir)
        return [saved]
    games = resolver.games_named(store, wanted)
    if attended and not any(game.unfinished for game in games):
        found = [it for it in (of_game(store, game) for game in games) if it.at_a_table]
        if found and len({it.table for it in found}) == 1:
            return found
    found = [of_game(store, game) for game in resolver.games_to_resume(store, wanted)]
    for saved in found:
        if not attended and isinstance(saved.state.stage, InLobby):
            # A program has no lobby after a game, and leaves that of a person as it is.
            assert saved.game
            state = state_of_journal(store, saved.game, saved.state)
            found[found.index(saved)] = SavedEvening(None, state, saved.saved_at, saved.game)
    return found


def _latest(store: Store) -> Iterator[SavedEvening]:
    """Going back to an older one in place of the latest would hide that it is damaged."""
    paths = evenings.latest_first(store.data_dir)
    for path in paths:
        try:
            yield _load(store, path)
        except UnusableJournal:
            game = next(iter(store.recent_games()), None)
            if path == paths[0] and not (game and game.notes.evening == path.stem):
                raise
            return
    # A game that was given up before it began left its table in the lobby that came before it.
    for game in () if paths else store.recent_games()[:TERMINALS]:
        if not game.left or game.moves or game.verdict:
            yield of_game(store, game)


def _load(store: Store, path: Path) -> SavedEvening:
    saved_at, data = evenings.read(path)
    try:
        state = msgspec.json.decode(data, type=State)
    except ValueError as error:
        raise Damaged(path) from error
    stage, last = state.stage, state.last
    game = store.game(state.game) if state.game and not isinstance(stage, InAudience) else None
    if isinstance(stage, InLobby) and not (
        game and last and last.played and last.table == game.table
    ):
        game = None
    return SavedEvening(path.stem, state, saved_at, game)
