"""The words of an invitation for friends who are far away, and of its relay."""

from p2p_sequence.network.invitation import Invitation, spell_relay
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.verbatim import Verbatim, command

TITLE = "The invitation"
HEADING = "The invitation for friends far away is"
HOW_TO_SEND = "Send it in a message, or read it over the phone."
HOW_TO_USE = "Your friend pastes it into the menu of p2p-sequence, or after `p2p-sequence join`."
ASKING = "Asking for it at the relay, which can take a quarter of a minute."
ANYONE_CAN_COME = "Anyone who has it can sit down, so send it only to friends."
INVITE = Words("Invite a friend far away", "show an invitation that works over the internet")
STAY_IN_TOUCH = Words(
    "Go online too", "so that you can play on with friends far away if the host leaves"
)
OFFERED = "The table is open to friends far away. Go online too, to play on if the host leaves."
WANTED = "This table has no invitation, so no relay is used until its host makes one."
RELAY_IS_WHY = "The relay does not answer."
RELAY_BACK = "The relay answers again."


def the_invitation(invitation: Invitation) -> str:
    line = command("join", invitation)
    return Verbatim(f"A friend far away can run: {line}", line)


def about_the_relay(invitation: Invitation) -> str:
    return (
        f"It goes through the relay {spell_relay(invitation.relay)}, which can see who talks to "
        "whom, and nothing of what they say."
    )


def relay_down(invitation: Invitation) -> str:
    return (
        f"The relay {spell_relay(invitation.relay)} does not answer, so friends far away cannot "
        "get through. This computer keeps trying."
    )
