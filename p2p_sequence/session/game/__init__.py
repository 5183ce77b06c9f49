"""One game at this computer.

`playing.py` is the stage of a computer that holds seats. It drives the peer and links it to the
others, with `seats.py` to say who moves for each seat, and `audience.py` to feed the watchers.
`watching.py` is the stage of a watcher. Either outlasts its game, to serve or to hear a late
ending, until the next game begins. `common.py` turns an ending into a record and a line of the
score.
"""
