"""Going on without somebody, by a vote or by their own resignation."""

from collections.abc import Sequence

from p2p_sequence.presenter.actions import Confirmation
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.phrases import listed, names_of, team_name
from p2p_sequence.table.events import Snapshot

UNVOTE = Words("Take back my vote", "keep waiting instead")


def would_win(table: Snapshot) -> bool:
    """Whether going on without the missing seats would leave nobody to play against."""
    return bool(table.droppable) and not table.game.survives(table.droppable)


def vote(table: Snapshot) -> Words:
    missing = names_of(table.droppable, table.players)
    if len(_voters(table)) == 1:
        effect = f"This leaves {missing} out of the game, for good."
    else:
        effect = f"If everyone else agrees, this leaves {missing} out of the game, for good."
    if would_win(table):
        text = f"{effect} The game ends, and is kept as a claim, which does not count as a win."
        confirm = Confirmation("Claim the win?", text, "Keep waiting", "Claim the win by forfeit")
        return Words("Claim the win", "claim the win by forfeit", confirm)
    text = f"{effect} {_what_is_left(table, table.droppable)}"
    confirm = Confirmation("Go on?", text, "Keep waiting", "Go on without them")
    return Words("Vote to go on", f"go on without {missing}", confirm)


def resign(table: Snapshot, people: int, phones: bool) -> Words:
    alone = set(table.game.seats) <= set(table.seats)
    if alone and (people > 1 or phones):
        text = "Nobody wins, and everyone goes back to the lobby."
        confirm = Confirmation("End this game?", text, "Keep playing", "End the game")
        return Words("End this game", "everyone goes back to the lobby", confirm)
    if people > 1:
        sentences = ["It is a loss for all who play at this computer."]
    else:
        sentences = ["It is a loss. You stay at the table for the next game."]
    if alone:
        sentences.append("The game ends here.")
    else:
        sentences.append(_what_is_left(table, table.seats))
    confirm = Confirmation("Resign?", " ".join(sentences), "Keep playing", "Resign")
    return Words("Resign", "lose this game, and stay for the next", confirm)


def _what_is_left(table: Snapshot, seats: Sequence[int]) -> str:
    before = table.game
    after = before.without(seats)
    if after.result and after.result.winner is not None:
        return f"That ends the game, with a win by forfeit for {team_name(after.result.winner)}."
    cards = "Your cards" if set(seats) <= set(table.seats) else "Their cards"
    returned = f"{cards} go back into the pile unseen."
    if table.customs.stand_ins:
        return f"{returned} A bot stands in, with a new hand."
    if out := [team_name(team) for team in before.teams_in if team not in after.teams_in]:
        return f"{returned} {listed(out)} is out."
    return f"{returned} A teammate takes the turns."


def about_the_vote(table: Snapshot, mine_to_cast: bool) -> str:
    missing = names_of(table.droppable, table.players)
    if table.has_voted:
        names = listed([table.computers[n] for n in _computers(table, table.willing)])
        count = f"{len(_computers(table, table.willing))} of {len(_voters(table))}"
        if would_win(table):
            return f"{count} agree to claim the win by forfeit: {names}."
        return f"{count} agree to go on without {missing}: {names}."
    sentences = [voted(table, table.willing)] if table.willing else []
    if not mine_to_cast:
        sentences.append(f"The computers' owners can wait for {missing}, or vote to go on.")
    elif would_win(table):
        sentences.append(f"You can wait for {missing}, or claim the win by forfeit.")
    else:
        sentences.append(f"You can wait for {missing}, or vote to go on without them.")
    return " ".join(sentences)


def voted(table: Snapshot, seats: Sequence[int]) -> str:
    """A computer votes once, whoever sits at it."""
    names = [table.computers[computer] for computer in _computers(table, seats)]
    return f"{listed(names)} voted to go on."


def _voters(table: Snapshot) -> list[int]:
    return _computers(table, [seat for seat in table.game.seats if seat not in table.droppable])


def _computers(table: Snapshot, seats: Sequence[int]) -> list[int]:
    return sorted({table.players[seat].computer for seat in seats})
