"""The time before each game: who sits where, and when to start.

`hosting.py` and `joining.py` are state machines with no sockets, clock or randomness of their own,
and `common.py` says how to drive them. A guest sends its whole party and the host its whole plan,
so a link that is made again needs no history. The host decides by `seating_plan.py` and
`guests.py`, makes the plan in `drafting.py`, tells it by `bulletin.py`, and starts after
`roll_call.py`. A guest believes nothing until `charters.py` has checked it, and signs only the
charter that the last plan describes. The three `loop` modules run the machines on real links.
"""
