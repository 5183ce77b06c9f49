"""What every page shares: the model, and the way to send one of its actions."""

from functools import partial

from p2p_sequence.console.screen.toolkit.canvas import Handler
from p2p_sequence.console.screen.toolkit.dialogs import ChoiceBox, ListDialog, TextDialog
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.toolkit.widgets import Choice, Field
from p2p_sequence.presenter.actions import Action, Refused
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import Line, Model, Sheet
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.presenter.wording.phrases import sentence


class Controls:
    def __init__(self, shell: Shell, evening: Evening) -> None:
        self.shell = shell
        self.remark = Line()
        """The answer to the last thing that the player did."""
        self.chat: Field | None = None
        """Set while a message is being typed. It outlasts a change of page, as the typing does."""
        self.shows_beneath = False
        """Whether the board shows the cards under its chips."""
        self.awaits_invitation = True
        """Whether to show the QR code as soon as there is one."""
        self.awaits_hint = False
        """Set from when a hint is asked for until it has been on the screen."""
        self._evening = evening

    @property
    def model(self) -> Model:
        return self._evening.model(OWNER)

    @property
    def message(self) -> Line:
        return self.remark if self.remark.text else self.model.notice

    def history(self) -> Sheet:
        return self._evening.history(OWNER)

    def start(self, action: Action) -> None:
        """Ask for whatever the action takes, and then send it."""
        if action.takes == "nothing":
            self.send(action)
        else:
            self.shell.open(self.question(action, action.label, self.shell.dismiss))

    def start_named(self, name: str) -> None:
        """If there is no such action now, the presenter says why not."""
        if action := self.model.action(name):
            self.start(action)
        else:
            self.send(Action(name, label=""))

    def send(self, action: Action, value: str = "") -> bool:
        """False if it was refused, and then the remark says why. It may ask first."""
        if action.confirm is None:
            return self._act(action, value, confirmed=False)
        asked, agree = action.confirm, partial(self._act, action, value, confirmed=True)
        # No letter answers this, since the key that opened it may have been the start of a word.
        choices = [Choice(asked.no), Choice(asked.yes, agree)]
        self.shell.open(ChoiceBox(self.shell, asked.title, asked.text, lambda: choices))
        return True

    def question(self, action: Action, title: str, back: Handler, problem: str = "") -> Page:
        """A page that asks for the text or the choice that an action takes."""
        if action.takes == "choice":
            choices = [
                Choice(option.label, partial(self._choose, action, option.value), identity=option)
                for option in action.options
            ]
            text = action.consequence and sentence(action.consequence)
            return ListDialog(title, text, choices, back)
        answer = partial(self._answer, action)
        earlier = [option.value for option in action.options]
        return TextDialog(title, action.consequence, answer, back, earlier, action.value, problem)

    def choose_language(self, tag: str) -> None:
        self.remark = Line()
        self._evening.choose_language(tag)

    def toggle_beneath(self) -> None:
        self.shows_beneath = not self.shows_beneath

    def ask_hint(self) -> None:
        self.start_named("hint")
        self.awaits_hint = not self.remark.text

    def invite_phones(self) -> None:
        self.awaits_invitation = True
        if self.model.invitation is None:
            self.start_named("phones")

    def _choose(self, action: Action, value: str) -> None:
        self.shell.dismiss()
        self.send(action, value)

    def _answer(self, action: Action, text: str) -> str:
        asking = self.shell.dialog
        if not self.send(action, text):
            return self.remark.text
        if self.shell.dialog is asking:
            self.shell.dismiss()
        return ""

    def _act(self, action: Action, value: str, confirmed: bool) -> bool:
        self.remark = Line()
        try:
            self._evening.act(OWNER, action.name, action.subject, value, confirmed)
        except Refused as refusal:
            self.remark = Line(str(refusal), "warning")
            return False
        return True
