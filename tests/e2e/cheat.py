"""The command, changed to give a false decryption share for the first draw after a move."""

from p2p_sequence.cli.main import run
from p2p_sequence.crypto.group import times
from p2p_sequence.table.log.author import Author

honest = Author.shares


def shares(author, state, label, points):
    if label == "draw" and state.last_move:
        points = [times(2, point) for point in points]
    return honest(author, state, label, points)


if __name__ == "__main__":
    Author.shares = shares
    run()
