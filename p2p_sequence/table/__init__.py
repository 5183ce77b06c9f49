"""One computer at a table, as a state machine with no socket, file or clock of its own.

Computers write a log, and seats play the game that it records. `log` judges that log, `gossip`
brings every computer the same statements, `voting` lets the table go on without one that has gone,
and `resuming` lets one come back safely. `peer.Peer` joins them, and is all that the shell talks
to: messages and the time go in, and rows to save, messages to send and `events` come out.
`follower.Follower` does the same for a watcher. Start with `peer.py`, then `log/referee.py`.
"""
