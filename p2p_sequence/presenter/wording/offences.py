"""What a cheat did, as a clause that follows their name."""

from p2p_sequence.table.causes import FoulCode, Offence

_OFFENCES: dict[FoulCode, str] = {
    "malformed": "signed something unreadable in the {0} step",
    "commitment": "revealed something other than what they had committed to",
    "key proof": "offered a key share without knowing its secret",
    "shuffle proof": "could not prove that their shuffle was honest",
    "share proof": "gave a false decryption share",
    "not held": "played a card that was not in their hand",
    "wrong opening": "did not show the cards that their move calls for",
    "wrong card": "played {0} as if it were {1}",
    "illegal move": "made the illegal move {0}",
    "recast proof": "swapped a card in their hand for another",
    "blind proof": "did not blind every card with one secret",
    "fork": "signed two versions of one step",
}


def describe_offence(offence: Offence | str | None) -> str:
    if isinstance(offence, Offence):
        return _OFFENCES[offence.code].format(*offence.details)
    return offence or "broke the protocol"
