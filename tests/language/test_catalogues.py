"""Every sentence is in every catalogue, and fits the code that uses it."""

import ast
import re
from collections import Counter
from functools import cache
from string import Formatter

import pytest

from p2p_sequence.language import ENGLISH, languages, speaking
from p2p_sequence.language.formats import date_and_time
from p2p_sequence.presenter.parser import looks_like_move
from p2p_sequence.presenter.wording.typed_words import COMMAND_WORDS, MOVE_WORDS, folded, spellings
from scripts import catalogues
from tests.language import prose

TRANSLATED = pytest.mark.parametrize("tag", [tag for tag in languages() if tag != ENGLISH])
WIDEST = {"team": 5, "on a card": 6, "key bar": 20}
"""Columns, by a message's use."""

template = cache(catalogues.template)


@cache
def messages_in(tag):
    return [each for each in catalogues.read(catalogues.CATALOGUES / f"{tag}.po") if each.id]


@cache
def trees():
    return {path: ast.parse(path.read_bytes()) for path in prose.SOURCES}


def places(text):
    named = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    return named | set(re.findall(r"%(?:\(\w+\))?[sr]", text))


def faults_in(message):
    english = message.id[-1] if message.pluralizable else message.id
    for text in catalogues.strings_of(message):
        if message.fuzzy or not text:
            yield "it is not translated"
            continue
        # The singular may spell its number out, as in "a sequence".
        optional = {"count"} if message.pluralizable else set()
        if places(text) - optional != places(english) - optional:
            yield "its places differ"
        if set(re.findall(r"--[a-z-]*[a-z]", english)) - set(re.findall(r"--[a-z-]*[a-z]", text)):
            yield "a flag is missing"
        if text.count("`") != english.count("`"):
            yield "its backticks differ"
        if len(text) > WIDEST.get(message.context, len(text)):
            yield "it is too wide"


def test_no_sentence_bypasses_the_catalogues():
    found = [
        f"{path.name}:{node.lineno}: {prose.text_of(node)}"
        for path, tree in trees().items()
        for node in prose.bypassing(tree, path.name)
    ]
    assert found == []


@pytest.mark.parametrize(
    "code", ['say("Your turn.")', 'say(f"{name} wins")', 'KEYS = [("q", "give up")]']
)
def test_a_sentence_that_does_would_be_noticed(code):
    assert prose.bypassing(ast.parse(code), "new.py")


def test_no_words_are_fixed_at_import():
    def run_at_import(node):
        yield node
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            yield from run_at_import(node.args)
        else:
            for child in ast.iter_child_nodes(node):
                yield from run_at_import(child)

    calls = [
        (path.name, node.lineno)
        for path, tree in trees().items()
        for node in run_at_import(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "tr_n", "tr_as")
    ]
    assert calls == []


def test_every_place_is_filled_where_a_sentence_is_used():
    wrong = []
    for path, tree in trees().items():
        for call, parts in catalogues.marked(tree):
            given = {keyword.arg for keyword in call.keywords}
            needed = places(parts.get("plural", parts["message"]))
            needed -= {"count"} if "plural" in parts else set()
            if call.func.id.startswith("tr") and None not in given and given != needed:
                wrong.append((path.name, call.lineno))
    assert wrong == []


@TRANSLATED
def test_a_catalogue_has_just_the_messages_of_the_code(tag):
    """If not, run `python -m scripts.catalogues`, and translate what it adds."""
    in_the_code = {(each.context, each.id) for each in template() if each.id}
    assert {(each.context, each.id) for each in messages_in(tag)} == in_the_code


@TRANSLATED
def test_every_message_is_translated_with_the_same_places(tag):
    assert [(each.id, fault) for each in messages_in(tag) for fault in faults_in(each)] == []
    with speaking(tag):
        assert "2027" in date_and_time(1_800_000_000)


@TRANSLATED
def test_a_word_to_type_has_one_meaning_and_takes_none_from_english(tag):
    with speaking(tag):
        for words in (COMMAND_WORDS, MOVE_WORDS):
            typed = Counter(each for word in words for each in set(map(folded, spellings(word))))
            assert [each for each in typed if typed[each] > 1] == []
        english = {word.message for word in COMMAND_WORDS} | {"leave", "exit", "move", "col"}
        for word in COMMAND_WORDS:
            others = [it for it in MOVE_WORDS if it.message != word.message]
            in_moves = {folded(each) for other in others for each in spellings(other)}
            for typed in set(map(folded, spellings(word))) - {word.message}:
                assert typed not in english | in_moves and len(typed.split()) <= 4, typed
                discards = word.message in ("dead", "swap", "pass")
                assert discards or not looks_like_move(typed), typed
