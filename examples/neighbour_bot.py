"""A whole Sequence bot: it puts each chip beside as many of its own as it can."""

import json
import sys


def worth(move: str, board: list[str], team: int) -> int:
    card, space = move.split()
    if card in ("dead", "pass"):
        return 9
    if card.startswith("J"):
        return -1
    row, column = int(space[1:]) - 1, "abcdefghij".index(space[0])
    around = (line[max(column - 1, 0) : column + 2] for line in board[max(row - 1, 0) : row + 2])
    return "".join(around).count(str(team))


for text in sys.stdin:
    event = json.loads(text)
    if event["event"] == "turn":
        board, team = event["board"], event["team"]
        print(max(event["legal"], key=lambda move: worth(move, board, team)), flush=True)
