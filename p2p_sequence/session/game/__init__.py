"""One game at this computer.

`loop.py` drives the peer: it gives it the time, and passes each output through `session.step`.
`links.py` connects it to the other computers, `seats.py` decides who moves for each seat that this
computer holds, and `audience.py` feeds the watchers. A watcher itself runs `watching.py` in place
of all those. `aftermath.py` turns a finished game into a line of the score and the next lobby.
"""
