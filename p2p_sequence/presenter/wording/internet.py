"""The words of an invitation for friends who are far away, and of its relay."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.network.invitation import Invitation, spell_relay
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.verbatim import Verbatim, command

TITLE = Phrase("The invitation")
HEADING = Phrase("The invitation for friends far away is")
HOW_TO_SEND = Phrase("Send it in a message, or read it over the phone.")
HOW_TO_USE = Phrase(
    "Your friend pastes it into the menu of p2p-sequence, or after `p2p-sequence join`."
)
ASKING = Phrase("Asking for it at the relay, which can take a quarter of a minute.")
ANYONE_CAN_COME = Phrase("Anyone who has it can sit down, so send it only to friends.")
INVITE = Words(
    Phrase("Invite a friend far away"), Phrase("show an invitation that works over the internet")
)
STAY_IN_TOUCH = Words(
    Phrase("Go online too"),
    Phrase("so that you can play on with friends far away if the host leaves"),
)
WANTED = Phrase("This table has no invitation, so no relay is used until its host makes one.")
RELAY_IS_WHY = Phrase("The relay does not answer.")
RELAY_BACK = Phrase("The relay answers again.")


def the_invitation(invitation: Invitation) -> str:
    line = command("join", invitation)
    return Verbatim(tr("A friend far away can run: {command}", command=line), line)


def offered(invitation: Invitation) -> str:
    return tr(
        "The table is open to friends far away, through the relay {relay}. Go online too, to play "
        "on if the host leaves.",
        relay=spell_relay(invitation.relay),
    )


def about_the_relay(invitation: Invitation) -> str:
    return tr(
        "It goes through the relay {relay}, which can see who talks to whom, and nothing "
        "of what they say.",
        relay=spell_relay(invitation.relay),
    )


def relay_down(invitation: Invitation) -> str:
    return tr(
        "The relay {relay} does not answer, so friends far away cannot get through. This "
        "computer keeps trying.",
        relay=spell_relay(invitation.relay),
    )
