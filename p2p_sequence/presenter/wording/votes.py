"""Going on without somebody, by a vote or by their own resignation."""

from collections.abc import Sequence

from p2p_sequence.language import Phrase, tr, tr_n
from p2p_sequence.language.formats import listed
from p2p_sequence.presenter.actions import Confirmation
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.presenter.wording.phrases import names_of, team_name
from p2p_sequence.table.events import Snapshot

UNVOTE = Words(Phrase("Take back my vote"), Phrase("keep waiting instead"))


def would_win(table: Snapshot) -> bool:
    """Whether going on without the missing seats would leave nobody to play against."""
    return bool(table.droppable) and not table.game.survives(table.droppable)


def vote(table: Snapshot) -> Words:
    missing = names_of(table.droppable, table.players)
    if len(_voters(table)) == 1:
        effect = tr("This leaves {missing} out of the game, for good.", missing=missing)
    else:
        effect = tr(
            "If everyone else agrees, this leaves {missing} out of the game, for good.",
            missing=missing,
        )
    if would_win(table):
        text = " ".join(
            (effect, tr("The game ends, and is kept as a claim, which does not count as a win."))
        )
        confirm = Confirmation(
            tr("Claim the win?"), text, tr("Keep waiting"), tr("Claim the win by forfeit")
        )
        return Words(tr("Claim the win"), tr("claim the win by forfeit"), confirm)
    text = f"{effect} {_what_is_left(table, table.droppable)}"
    confirm = Confirmation(tr("Go on?"), text, tr("Keep waiting"), tr("Go on without them"))
    return Words(tr("Vote to go on"), tr("go on without {missing}", missing=missing), confirm)


def resign(table: Snapshot, people: int, phones: bool) -> Words:
    alone = set(table.game.seats) <= set(table.seats)
    if alone and (people > 1 or phones):
        text = tr("Nobody wins, and everyone goes back to the lobby.")
        confirm = Confirmation(tr("End this game?"), text, tr("Keep playing"), tr("End the game"))
        return Words(tr("End this game"), tr("everyone goes back to the lobby"), confirm)
    if people > 1:
        sentences = [tr("It is a loss for all who play at this computer.")]
    else:
        sentences = [tr("It is a loss. You stay at the table for the next game.")]
    if alone:
        sentences.append(tr("The game ends here."))
    else:
        sentences.append(_what_is_left(table, table.seats))
    confirm = Confirmation(tr("Resign?"), " ".join(sentences), tr("Keep playing"), tr("Resign"))
    return Words(tr("Resign"), tr("lose this game, and stay for the next"), confirm)


def _what_is_left(table: Snapshot, seats: Sequence[int]) -> str:
    before = table.game
    after = before.without(seats)
    if after.result and after.result.winner is not None:
        return tr(
            "That ends the game, with a win by forfeit for {team}.",
            team=team_name(after.result.winner),
        )
    if set(seats) <= set(table.seats):
        returned = tr("Your cards go back into the pile unseen.")
    else:
        returned = tr("Their cards go back into the pile unseen.")
    if table.customs.stand_ins:
        then = tr("A bot stands in, with a new hand.")
    elif out := [team_name(team) for team in before.teams_in if team not in after.teams_in]:
        then = tr("{team} is out.", team=listed(out))
    else:
        then = tr("A teammate takes the turns.")
    return f"{returned} {then}"


def about_the_vote(table: Snapshot, mine_to_cast: bool) -> str:
    missing = names_of(table.droppable, table.players)
    if table.has_voted:
        names = listed([table.computers[n] for n in _computers(table, table.willing)])
        count, voters = len(_computers(table, table.willing)), len(_voters(table))
        if would_win(table):
            return tr_n(
                "{count} of {voters} agree to claim the win by forfeit: {names}.",
                "{count} of {voters} agree to claim the win by forfeit: {names}.",
                count,
                voters=voters,
                names=names,
            )
        return tr_n(
            "{count} of {voters} agree to go on without {missing}: {names}.",
            "{count} of {voters} agree to go on without {missing}: {names}.",
            count,
            voters=voters,
            missing=missing,
            names=names,
        )
    sentences = [voted(table, table.willing)] if table.willing else []
    if not mine_to_cast:
        sentences.append(
            tr("The computers' owners can wait for {missing}, or vote to go on.", missing=missing)
        )
    elif would_win(table):
        sentences.append(
            tr("You can wait for {missing}, or claim the win by forfeit.", missing=missing)
        )
    else:
        sentences.append(
            tr("You can wait for {missing}, or vote to go on without them.", missing=missing)
        )
    return " ".join(sentences)


def voted(table: Snapshot, seats: Sequence[int]) -> str:
    """A computer votes once, whoever sits at it."""
    names = [table.computers[computer] for computer in _computers(table, seats)]
    return tr_n(
        "{names} voted to go on.", "{names} voted to go on.", len(names), names=listed(names)
    )


def _voters(table: Snapshot) -> list[int]:
    return _computers(table, [seat for seat in table.game.seats if seat not in table.droppable])


def _computers(table: Snapshot, seats: Sequence[int]) -> list[int]:
    return sorted({table.players[seat].computer for seat in seats})
