"""The time before each game: who sits where, and when to start.

`host.py` and `guest.py` are the two stages, and `common.py` is what they share. A guest sends its
whole party and the host its whole plan, so a link that is made again needs no history, and a lobby
can be taken up from any plan: a new table's, the last game's, another host's or a saved one. The
host decides by `session/seating.py` and `guest_list.py`. A guest believes nothing until it has
passed `checks.py`, and signs only the charter that the last plan describes.
"""
