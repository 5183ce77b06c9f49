"""Who may do what at a table. Each module lists the actions of one stage, with what they do.

An action that is not listed cannot be done, so these lists are the only rules of their kind. Start
at `lobby.allowed` or `game.allowed`. `seats` is about who plays a seat during a game, and
`closing` about the time between two games.
"""
