"""The lines typed before there is a table: which table, which saved seat, a code or a name."""

from p2p_sequence.console.attachment import Attachment
from p2p_sequence.console.folding import say
from p2p_sequence.console.plain.typed_actions import is_quit
from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Model
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.presenter.wording.typed_words import command_named, words_to_type

_BY_NUMBER = Phrase("Type a number from the list, or {quit}.")


def question_lines(model: Model) -> list[str]:
    action = model.action("answer")
    lines = [line for line in (model.notice.text, model.title, model.guidance.text) if line]
    if action and action.options:
        numbered = (f"{number}. {each.label}" for number, each in enumerate(action.options, 1))
        return [*lines, *numbered, _BY_NUMBER(**words_to_type())]
    return [*lines, tr("Type it, or nothing to give up:")]


async def answer(attachment: Attachment, line: str, piped: bool) -> None:
    """A pipe has one try, since its other lines may be moves."""
    action, typed = attachment.model.action("answer"), line.strip()
    if action is None:
        return
    if is_quit(typed) if action.options else not typed:
        attachment.act("back")
    elif value := _value(action, typed):
        attachment.act("answer", action.subject, value)
    elif piped:
        require_none(attachment)
    else:
        say(_BY_NUMBER(**words_to_type()))
    if piped:
        await attachment.until(lambda: attachment.stage != "question")


def _value(action: Action, typed: str) -> str | None:
    numbered = {str(number): each.value for number, each in enumerate(action.options, 1)}
    return numbered.get(typed.rstrip(".")) if numbered else typed


async def choose_table(attachment: Attachment, line: str, piped: bool) -> None:
    typed = line.strip()
    number = typed.rstrip(".")
    if any(each.name == "table" and each.subject == number for each in attachment.actions):
        attachment.act("table", number)
    elif typed and not typed.isdecimal() and command_named(typed) not in ("help", "?"):
        attachment.act("address", value=typed)
    else:
        say(
            tr(
                "Type a number from the list, a table's name or address, or {quit}.",
                **words_to_type(),
            )
        )
        return
    if piped:
        await attachment.until(lambda: attachment.stage != "finding")


def require_none(attachment: Attachment) -> None:
    """Fail if a question is open, for input that has no answer left to give."""
    if attachment.stage == "finding":
        raise Explained(
            tr("The input ended before a table was chosen."),
            tr("Name the table, as in `p2p-sequence join ada`, or run `p2p-sequence resume`."),
        )
    if attachment.stage == "question":
        raise Explained(
            tr("No seat was chosen."),
            tr("Run `p2p-sequence games`, and give the id of yours after `resume`."),
        )
