"""What a cheat did, as a statement that follows a colon."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.table.causes import FoulCode, Offence

_OFFENCES: dict[FoulCode, Phrase] = {
    "malformed": Phrase("{name} signed something unreadable in the step called {first}"),
    "commitment": Phrase("{name} revealed something other than what they had committed to"),
    "key proof": Phrase("{name} offered a key share without knowing its secret"),
    "shuffle proof": Phrase("{name} could not prove that their shuffle was honest"),
    "share proof": Phrase("{name} gave a false decryption share"),
    "not held": Phrase("{name} played a card that was not in their hand"),
    "wrong opening": Phrase("{name} did not show the cards that their move calls for"),
    "wrong card": Phrase("{name} played {first} as if it were {second}"),
    "illegal move": Phrase("{name} made the illegal move {first}"),
    "recast proof": Phrase("{name} swapped a card in their hand for another"),
    "blind proof": Phrase("{name} did not blind every card with one secret"),
    "fork": Phrase("{name} signed two versions of one step"),
}


def describe_offence(offence: Offence | str | None, name: str) -> str:
    """A journal of an early release keeps an offence as English words, which follow the name."""
    if isinstance(offence, Offence):
        details = dict(zip(("first", "second"), offence.details, strict=False))
        return _OFFENCES[offence.code](name=name, **details)
    return f"{name} {offence}" if offence else tr("{name} broke the protocol", name=name)
