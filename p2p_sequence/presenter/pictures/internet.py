"""What the owner is shown of the invitation. It lets a computer in, so no phone is given it."""

from msgspec.structs import replace

from p2p_sequence.presenter.model import Line, Model, Section, Sheet
from p2p_sequence.presenter.wording import internet
from p2p_sequence.session.views import InternetView


def with_invitation(model: Model, view: InternetView) -> Model:
    if not (view.online and (invitation := view.invitation)):
        return model
    if model.stage == "connecting":
        return replace(model, guidance=Line(internet.ASKING(), "faint"))
    down = internet.relay_down(invitation) if view.relay_is_down else ""
    itself = Section(internet.HEADING(), (str(invitation),), verbatim=True)
    sections = (
        itself,
        Section("", (internet.HOW_TO_SEND(), internet.HOW_TO_USE())),
        Section("", (internet.ANYONE_CAN_COME(), down or internet.about_the_relay(invitation))),
    )
    return replace(
        model,
        far_away=itself if model.stage == "lobby" else None,
        sheets=(*model.sheets, Sheet("invitation", internet.TITLE(), sections)),
        notice=Line(down, "warning") if down and model.stage == "lobby" else model.notice,
    )
