"""The front end for programs: one JSON event a line out, one move a line in.

`front_end` plays an evening. `objects` holds every name that a program may rely on, and
`turn_event` the `turn` event, which `bot` and `arena` also read and write.
"""
