"""`language`: lists the languages, or changes to the one that is named."""

from p2p_sequence.console.folding import say
from p2p_sequence.language import current, languages, tr
from p2p_sequence.language.choice import catalogue_for
from p2p_sequence.language.formats import listed, name_of
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.wording.typed_words import command_named, folded, words_to_type


def choose_language(evening: Evening, typed: str) -> None:
    """By its tag, or by the start of its name. Lines that were printed stay as they are."""
    by_name = [tag for tag in languages() if folded(name_of(tag)).startswith(folded(typed))]
    if command_named(typed) == "usual":
        evening.choose_language("")
    elif len(by_name) == 1 and len(typed) > 2:
        evening.choose_language(by_name[0])
    elif tag := catalogue_for(typed):
        evening.choose_language(tag)
    else:
        choices = listed([f"{each} ({name_of(each)})" for each in languages()], "or")
        say(
            tr(
                "After {language}, type {choices}, or {usual} for the system's.",
                choices=choices,
                **words_to_type(),
            )
        )
        return
    say(tr("The language is now {name}.", name=name_of(current())))
