"""The engine: cards, board, moves and scoring. It is pure, and knows nothing of any hand's faces.

A `game.Game` is all that every seat knows, and each move gives a new one. `legality` says what may
be played and `chips` what scores and locks. A `view.View` adds one hand, for whoever must choose a
move. Start with `game.py`.
"""
