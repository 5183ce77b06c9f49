"""The front end in lines, for screen readers and pipes.

`front_end` reads each line and passes it on by the stage: to `questions` before there is a table,
to `replay` in a replay, and otherwise to `commands`. `typed_actions` spells any action of the
presenter as a command, so a new action can be typed, and is in `help`, with no change here.
`moments` makes a pipe's lines wait for the game, and `printer` prints the news.
"""
