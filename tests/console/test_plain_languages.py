from p2p_sequence.language import choice, set_computers_language
from p2p_sequence.presenter.viewer import OWNER_IN_LINES
from p2p_sequence.presenter.wording.typed_words import word_for
from tests.language.made_up import english_in
from tests.presenter.evenings import NEARLY


async def test_a_whole_evening_by_the_translated_commands_has_no_english(sit, foreign):
    set_computers_language(foreign)
    ask, company = await sit("host", 2, eager=False, **NEARLY)
    told = [ask.opening_lines]

    async def tell(*commands):
        for command in commands:
            told.append(await ask(" ".join(map(word_for, command.split()))))
            assert told[-1], command

    await tell("help", "who", "change_table", "set best_of 3", "set rules official", "back")
    await tell("begin")
    await company.at_rest()
    await tell("help", "board", "row 6", "card 7H", "score", "hand", "options", "hint", "resign")
    await tell("a1", "what?", "language", "e1")
    await company.ended()
    await tell("result", "history", "replay", "next", "hands", "advise", "end", "help")
    assert ask.evening.stage(OWNER_IN_LINES) == "replay"
    assert english_in("".join(told), foreign) == []


async def test_english_commands_still_work_and_the_language_can_be_changed(sit):
    ask, _ = await sit("solo")
    english = await ask("help")
    assert "Norsk" in await ask("language norsk")
    assert await ask("HJELP") == await ask("help") != english
    assert choice.recall(ask.evening.folder) == "nb"
    await ask("språk es-MX")
    assert await ask("ayuda") == await ask("help")
    await ask("idioma en")
    assert await ask("help") == english
