"""Which computer has the table after a game.

It is the lowest that stayed and is still here. But a computer that was away may find that the table
has passed on, and two may each open a lobby. So whoever is called says where the table is, and of
two lobbies one gives way.
"""

from collections.abc import Sequence

from p2p_sequence.session.lobby.guests import Company


class Succession:
    """For one time between games. Computers go by their keys."""

    def __init__(self) -> None:
        self.gone: set[bytes] = set()
        """They have said goodbye, or their programs are not running."""
        self._silent: set[bytes] = set()
        self._named: bytes | None = None

    def line(self, stayers: Sequence[bytes]) -> list[bytes]:
        """Those whose seats are kept, with the one to try as host first. Empty if all have gone."""
        here = [key for key in stayers if key not in self.gone]
        if self._silent and self._silent >= set(here):
            # Someone is still playing, so those who seemed to have gone may yet come back.
            self.gone, self._silent = set(), set()
            here = list(stayers)
        return sorted(here, key=lambda key: (key != self._named, key in self._silent))

    def pass_over(self, key: bytes) -> None:
        """It has shown no lobby, though it may still be at the table."""
        self._silent.add(key)
        self._named = None

    def refer_to(self, key: bytes) -> None:
        self._named = key
        self.gone.discard(key)
        self._silent.discard(key)


def gives_way(mine: Company, rival_has_guests: bool, rival_is_lower: bool) -> bool:
    """Whether my lobby should join a rival's. Of two that say the truth, at most one does.

    A rival's word cannot be checked, so it takes guests from me only if it came before me anyway.
    """
    if mine == "newcomers":
        return False
    if mine == "nobody":
        return rival_has_guests or rival_is_lower
    return rival_has_guests and rival_is_lower
