"""The server for phones and browsers: when it starts, and the invitation to it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.scene import Allowed, Context, allow
from p2p_sequence.presenter.viewer import OWNER, Viewer
from p2p_sequence.presenter.wording import labels, telling
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.api import Session

if TYPE_CHECKING:
    from p2p_sequence.presenter.model import Invitation, Stage
    from p2p_sequence.presenter.serving import Serving

ADDRESS_CHECK = 2.0
"""Seconds between looks at this computer's address, which the links must follow."""

_KEPT = "web "
_OFFERED_IN = ("menu", "lobby", "shuffling", "game", "closing")


class Phones:
    def __init__(
        self, context: Context, serve: Callable[[Mapping[str, str]], Awaitable["Serving"]] | None
    ) -> None:
        self._context = context
        self._serve = serve
        self._asked = False
        self._serving: Serving | None = None
        self._address = ""
        self._session: Session | None = None

    def allowed(self, viewer: Viewer, stage: "Stage") -> Iterator[Allowed]:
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
        self._context.spawn(self._follow_the_address(self._serving))

    def serve_for(self, session: Session | None) -> None:
        """Save the links with this session's games, or take up those that it saved before."""
        self._session = session
        if self._serving:
            self._keep()
        elif session and not self._asked and (self._kept() or self._context.opening.web):
            self._start_soon()

    async def close(self) -> None:
        serving, self._serving = self._serving, None
        if serving:
            await serving.close()

    def invitation(self, viewer: Viewer) -> "Invitation | None":
        if self._serving is None:
            return None
        from p2p_sequence.presenter.model import Invitation

        links = self._serving.links(self._address)
        text = telling.how_phones_join(links.address, links.code)
        mine = self._serving.owner_link(self._address) if viewer.role == "owner" else ""
        return Invitation(links.join, links.board, links.address, links.code, links.qr, text, mine)

    def trust(self, viewer: Viewer) -> str:
        if self._serving is None:
            return ""
        encrypted = self._serving.links(self._address).encrypted
        return telling.what_phones_trust(viewer.role, encrypted)

    def _start_soon(self) -> None:
        self._asked = True
        self._context.spawn(self._start_or_warn())

    async def _start_or_warn(self) -> None:
        try:
            await self.start()
        except Failure as failure:
            self._context.feed.warn(str(explain(failure)), to=OWNER.person)
            self._context.changed()

    def _kept(self) -> dict[str, str]:
        kept = self._session.kept if self._session else {}
        return {key.removeprefix(_KEPT): kept[key] for key in kept if key.startswith(_KEPT)}

    def _keep(self) -> None:
        if self._session and self._serving:
            for key, value in self._serving.kept.items():
                self._session.keep(_KEPT + key, value)

    async def _follow_the_address(self, serving: "Serving") -> None:
        while True:
            await asyncio.sleep(ADDRESS_CHECK)
            self._look_at_the_address(serving)

    def _look_at_the_address(self, serving: "Serving") -> None:
        from p2p_sequence.network.adapters import own_addresses

        address = own_addresses(self._context.options.bind)[0]
        if address == self._address:
            return
        self._address = address
        links, mine = serving.links(address), serving.owner_link(address)
        text, *more = telling.links_for_phones(links, mine)
        facts = {"join": links.join, "board": links.board, "mine": mine}
        self._context.feed.add("web", text, to=OWNER.person, more=tuple(more), facts=facts)
        self._context.changed()
