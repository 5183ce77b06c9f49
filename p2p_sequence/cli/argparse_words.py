"""argparse's own words, which it would otherwise look for in a catalogue that nobody ships."""

import argparse

from p2p_sequence.language import Phrase

_WORDS = (
    Phrase("usage: "),
    Phrase("options"),
    Phrase("positional arguments"),
    Phrase("show this help message and exit"),
    Phrase("argument %(argument_name)s: %(message)s"),
    Phrase("the following arguments are required: %s"),
    Phrase("expected one argument"),
    Phrase("expected at least one argument"),
    Phrase("ignored explicit argument %r"),
    Phrase("invalid choice: %(value)r (choose from %(choices)s)"),
    Phrase("invalid %(type)s value: %(value)r"),
)


def translate_argparse() -> None:
    known = {each.message: each for each in _WORDS}
    vars(argparse)["_"] = lambda message: known[message].template if message in known else message
