"""One computer at one table, for a whole evening.

The presenter sees only `api.py`: a `Launcher` opens a `Session`, which takes requests, shows
`views.py`, tells `events.py` and raises `causes.py`. Behind it, `course.py` goes from lobby to game
to lobby again, `succession.py` says who hosts each time, and `reception.py` sends each caller to
the stage that it is for. `lobby/` and `game/` each pair a state machine with the loop that gives it
the time and its links, and `step.py` holds the rule that makes a crash harmless: save, and only
then send. Start with `api.py`, and then `course.py`.
"""
