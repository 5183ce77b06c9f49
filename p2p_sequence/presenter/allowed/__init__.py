"""Who is offered what at a table. Each module lists the actions of one stage, with what they do.

These lists say only which viewer speaks for which seat. Whether a thing may be done at all is the
session's to say, and `Sitting.offer` asks it. Start at `lobby.allowed` or `game.allowed`. `seats`
is about who plays a seat, and `closing` about the time between two games.
"""
