"""What lasts for a whole session and is shared by its lobbies and games."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.listener import Answerer
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.carried import Carried
from p2p_sequence.session.events import Event, Listening, TurnedAway
from p2p_sequence.session.lobby.common import Newcomer
from p2p_sequence.session.options import Options
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.tasks import Tasks
from p2p_sequence.session.thinker import Thinker
from p2p_sequence.storage.keys import claim_identity, hold_name
from p2p_sequence.storage.store import Store, login_name
from p2p_sequence.wire.text import check_name

REFUSALS_TOLD = (0.2, 8)
"""A second, and in a burst, so that a stranger cannot fill the host's screen by knocking."""


class ThisComputer:
    name: str
    key: SigningKey
    answerer: Answerer

    def __init__(self, options: Options) -> None:
        self.options = options
        self.store = Store(options.data_dir)
        self.carried = Carried()
        self.endpoint: Endpoint | None = None
        self.unnamed = False
        self.tasks = Tasks()
        self.thinker = Thinker()
        self.listener: Callable[[Event], None] | None = None
        self.resources = AsyncExitStack()
        self.resources.callback(self.thinker.close)
        self._refusals = RateLimit(*REFUSALS_TOLD)

    def emit(self, event: Event) -> None:
        if isinstance(event, TurnedAway) and not self._refusals.spend(time.monotonic()):
            return
        if self.listener:
            self.listener(event)

    def claim_name(self) -> None:
        asked = check_name(self.options.name or self.store.last_name())
        self.name, self.key, lock = claim_identity(self.options.data_dir, asked)
        self.resources.callback(lock.release)
        self.store.remember_name(asked)
        self.unnamed = not self.options.name and asked == login_name()

    def hold_name(self, name: str, key: SigningKey) -> None:
        """For a key that comes from a saved game, so that a new terminal takes another name."""
        self.name, self.key = name, key
        if lock := hold_name(self.options.data_dir, name):
            self.resources.callback(lock.release)

    def listen(self, ports: Sequence[int], *, shows_code: bool = False) -> Endpoint:
        """`ports` are tried before any free one, unless the user has named a port.

        Port 0 names none: the others can only call me back on the port that they know.
        """
        options = self.options
        wanted = [options.port] if options.port else [*ports, 0]
        endpoint = Endpoint(Credentials(self.key), options.bind, wanted, options.discovery)
        self.endpoint = endpoint
        self.resources.push_async_callback(endpoint.close)
        endpoint.listener.open_to(self.answerer)
        # In this order, the news is out before zeroconf has to be imported.
        self.emit(Listening(endpoint.port, self.carried.code if shows_code else None))
        self.tasks.spawn(endpoint.run())
        return endpoint

    def newcomer(self, players: Mapping[int, LocalPlayer]) -> Newcomer:
        wait = None if self.options.attended else self.options.wait
        return Newcomer(self.name, self.key, secrets.token_bytes(32), players, wait)

    async def close(self) -> None:
        await self.tasks.close()
        await self.resources.aclose()
