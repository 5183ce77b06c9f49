"""The server for phones and browsers: when it starts, and the invitation to it."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator, Mapping

from p2p_sequence.errors import Failure
from p2p_sequence.network.adapters import own_addresses
from p2p_sequence.network.listener import Signpost
from p2p_sequence.presenter.facts import PagesServed, Trouble
from p2p_sequence.presenter.model import PhoneInvitation, Stage
from p2p_sequence.presenter.scene import Allowed, Context, allow
from p2p_sequence.presenter.serving import Serving
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, telling
from p2p_sequence.session.driver import Session

ADDRESS_CHECK = 2.0
"""Seconds between looks at this computer's address, which the links must follow."""

_KEPT = "web "
_OFFERED_IN = ("menu", "lobby", "shuffling", "game", "closing")


class Phones:
    def __init__(
        self, context: Context, serve: Callable[[Mapping[str, str]], Awaitable[Serving]] | None
    ) -> None:
        self._context = context
        self._serve = serve
        self._asked = False
        self._serving: Serving | None = None
        self._address = ""
        self._session: Session | None = None

    def allowed(self, viewer: Viewer, stage: Stage) -> Iterator[Allowed]:
        if self._serve and not self._asked and viewer.role == "owner" and stage in _OFFERED_IN:
            yield allow("phones", labels.PHONES, self._start_soon)

    async def start(self) -> None:
        """Raises `Failure` if the pages cannot be served."""
        if self._serve is None or self._serving:
            return
        self._asked = True
        try:
            self._serving = await self._serve(self._kept())
        finally:
            self._asked = self._serving is not None
        self._keep()
        self._look_at_the_address(self._serving)
        self._context.tasks.spawn(self._follow_the_address(self._serving))

    def serve_for(self, session: Session | None) -> None:
        """Save the links with this session's evening, or take up those that it saved before."""
        self._session = session
        if session:
            session.send_browsers_to(self._signpost)
        if self._serving and self._kept() in ({}, self._serving.kept):
            self._keep()
        elif self._serving or (
            session and not self._asked and (self._kept() or self._context.opening.web)
        ):
            self._start_soon()

    async def close(self) -> None:
        serving, self._serving = self._serving, None
        self._address = self._context.pages_address = ""
        if serving:
            await serving.close()

    def take_call(self, call: socket.socket) -> None:
        if self._session:
            self._session.take_call(call)
        else:
            call.close()

    def invitation(self, viewer: Viewer) -> PhoneInvitation | None:
        if self._serving is None:
            return None
        links = self._serving.links(self._address)
        text = telling.how_phones_join(links.address, links.code)
        mine = self._serving.owner_link(self._address) if viewer.role == "owner" else ""
        return PhoneInvitation(
            links.join, links.board, links.address, links.code, links.qr, text, mine
        )

    def trust(self, viewer: Viewer) -> str:
        if self._serving is None:
            return ""
        return telling.what_phones_trust(viewer.role, self._serving.links(self._address).https)

    def _signpost(self, my_address: str) -> Signpost:
        if self._serving is None:
            return Signpost(telling.NO_PAGES_YET())
        origin = self._serving.links(my_address).join.partition("#")[0]
        return Signpost(telling.pages_are_at(origin), origin)

    def _start_soon(self) -> None:
        self._asked = True
        self._context.tasks.spawn(self._start_or_warn())

    async def _start_or_warn(self) -> None:
        try:
            # Pages that were served before the evening was resumed have links that no phone holds.
            await self.close()
            await self.start()
        except Failure as failure:
            self._context.feed.add(Trouble(failure))
            self._context.changed()

    def _kept(self) -> dict[str, str]:
        kept = self._session.kept if self._session else {}
        return {key.removeprefix(_KEPT): kept[key] for key in kept if key.startswith(_KEPT)}

    def _keep(self) -> None:
        if self._session and self._serving:
            self._session.keep({_KEPT + key: value for key, value in self._serving.kept.items()})

    async def _follow_the_address(self, serving: Serving) -> None:
        while self._serving is serving:
            self._look_at_the_address(serving)
            await asyncio.sleep(ADDRESS_CHECK)

    def _look_at_the_address(self, serving: Serving) -> None:
        address = own_addresses(self._context.options.bind)[0]
        if address == self._address:
            return
        self._address, self._context.pages_address = address, serving.links(address).address
        self._context.feed.add(PagesServed(serving.links(address), serving.owner_link(address)))
        self._context.changed()
