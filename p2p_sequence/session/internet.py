"""Whether this computer waits at a relay, and under which invitation and token."""

from functools import lru_cache

from p2p_sequence.errors import Failure
from p2p_sequence.network.invitation import Invitation, read_invitation
from p2p_sequence.network.sealed import Berth
from p2p_sequence.session.causes import CodeCannotTravel
from p2p_sequence.session.stage import Here
from p2p_sequence.session.state import State
from p2p_sequence.session.views import InternetView
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import SECRET_LENGTH
from p2p_sequence.wire.text import BadText, check_text

_read = lru_cache(maxsize=8)(read_invitation)


def go_online(state: State) -> None:
    """Those who come by invitation are told the table's code, so it must fit in a message."""
    try:
        check_text(state.code or "none", "text", SECRET_LENGTH)
    except BadText:
        raise CodeCannotTravel from None
    state.online = True


def invite_if_need_be(here: Here, entropy: bytes) -> None:
    """For the computer that lets people in."""
    if here.state.online and here.state.invitation is None:
        here.state.invitation = str(Invitation.make(entropy, here.options.relay))


def hear_of_invitation(here: Here, text: str) -> None:
    """From the computer that lets people in. Two lobbies that merge may each have made one.

    It can replace mine, but moves me to another relay only if my user agrees again.
    """
    state = here.state
    if text == state.invitation or not here.invitations.spend(here.now):
        return
    try:
        invitation = read_invitation(text)
    except Failure:
        invitation = None
    if invitation is None or str(invitation) != text:
        raise Malformed("it is no invitation")
    if (mine := internet_view(here).invitation) and mine.relay != invitation.relay:
        state.online = False
    state.invitation = text


def internet_view(here: Here) -> InternetView:
    state = here.state
    return InternetView(state.online, _read(state.invitation or ""), here.relay_is_down)


def berth_of(here: Here, *, has_the_door: bool) -> Berth | None:
    """Nobody has a reason to call a computer that is still looking for its table."""
    view = internet_view(here)
    if not (view.online and view.invitation and here.state.stage):
        return None
    return Berth(view.invitation, None if has_the_door else here.key.public)
