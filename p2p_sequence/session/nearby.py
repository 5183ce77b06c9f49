"""The tables that the finder sees, joined with what this computer remembers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address, split_address
from p2p_sequence.network.causes import refusal
from p2p_sequence.network.finder import Finder
from p2p_sequence.network.listing import Listing
from p2p_sequence.session.options import Options
from p2p_sequence.session.saved import of_game
from p2p_sequence.storage.store import SavedGame, Store

RECENT_GAMES = 4


class Nearby:
    def __init__(self, options: Options, on_change: Callable[[], None]) -> None:
        store = Store(options.data_dir)
        recent = [game for game in store.recent_games() if game.unfinished][:RECENT_GAMES]
        self._unfinished = [game for game in recent if not store.is_open(game.id)]
        addresses = remembered_addresses(options)
        for game in self._unfinished:
            with suppress(Failure):
                known = of_game(store, game).state.addresses
                addresses += [each for key in game.keys for each in known.get(key, [])[:2]]
        self.finder = Finder(options.bind, options.discovery, addresses, on_change)

    @property
    def tables(self) -> list[Listing]:
        return self.finder.tables

    @property
    def going(self) -> list[SavedGame]:
        """My unfinished games that someone is still at."""
        return [game for game in self._unfinished if game.table in self.finder.going]

    @property
    def trouble(self) -> Failure | None:
        return self.finder.trouble

    @property
    def near_miss(self) -> Failure | None:
        """Why no table can be joined, if more is known than that none was found."""
        if self.finder.other_version is not None:
            return self.finder.other_version
        return refusal("started") if self.finder.going else self.trouble

    async def __aenter__(self) -> Self:
        await self.finder.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.finder.__aexit__()


def remembered_addresses(options: Options) -> list[Address]:
    """Those at which a table was joined before."""
    addresses = []
    for text in Store(options.data_dir).addresses():
        with suppress(Failure):
            addresses.append(split_address(text))
    return addresses
