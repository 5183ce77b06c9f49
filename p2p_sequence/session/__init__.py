"""One computer at one table, for a whole evening.

`machine.Machine` is the evening as a state machine. It takes commands, messages, link events and
the time, and gives what to save, what to send, whom to dial and what has happened. It names the
stages and holds every transition. The stages themselves are in `lobby/` and `game/`, and all that
they must not forget is one `state.State`. `driver.Session` does the I/O for it, and saves before it
sends. The presenter gets a session from `opening`, shows its `views`, tells its `events`, and asks
it which `commands` are allowed. Start with `machine.py`.
"""
