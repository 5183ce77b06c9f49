"""What the people at a computer were ready for, so that it signs nothing else."""

from collections.abc import Iterable

from p2p_sequence.session.seating import is_person
from p2p_sequence.wire.lobby import Plan
from p2p_sequence.wire.signed import Customs, Terms

MOST_PEOPLE = 200
"""Those whose teams are remembered. A host that shows more is asked about again."""


class Consent:
    """It covers the table as it was shown, and whoever then comes, goes or takes another name.

    A person who joins is ready for the first plan that they are shown.
    """

    def __init__(self, me: bytes, plan: Plan | None, moving: Iterable[int] = ()) -> None:
        self._me = me
        self._terms: tuple[Terms, Customs, int] | None = None
        self._teams: dict[tuple[bytes, int | str], int] = {}
        """Each person's, by their computer and their number, and again by their name."""
        self._mine: dict[int, int] = {}
        """Each of my players' last team, since a plan could leave one out to hide a change."""
        self.moving = set(moving)
        """The numbers of my players who have asked for another team, and so agree to one move."""
        if plan:
            self.covers(plan)

    def covers(self, plan: Plan) -> bool:
        """False once the terms change, or one of mine changes team, or anyone's partners do."""
        terms = plan.terms, plan.customs, plan.best_of
        self._terms = self._terms or terms
        people = [(n % plan.terms.teams, it) for n, it in enumerate(plan.seats) if is_person(it)]
        self._mine |= {it.number: team for team, it in people if it.computer == self._me}
        mine = set(self._mine.values())
        same = self._terms == terms
        # One who asks to leave a full team agrees that somebody else comes the other way.
        swaps: list[tuple[set[int], int]] = []
        for team, it in sorted(people, key=lambda each: each[1].computer != self._me):
            marks = (it.computer, it.number), (it.computer, it.name)
            were = {self._teams.get(mark, team) for mark in marks} - {team}
            self._teams |= dict.fromkeys(marks, team)
            if were and it.computer == self._me and it.number in self.moving:
                self.moving.remove(it.number)
                swaps += (({team}, left) for left in were if left not in mine)
            elif it.computer != self._me and (were, team) in swaps:
                swaps.remove((were, team))
            elif were and (it.computer == self._me or mine & {team, *were}):
                same = False
        return same and len(self._teams) <= 2 * MOST_PEOPLE
