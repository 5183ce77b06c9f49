"""kill -9, for a session in this process."""

from p2p_sequence.errors import Failure


def kill(session):
    """From now on it saves nothing and sends nothing. Closing it only frees its port and locks."""
    session._unsaved = Failure()
    session._disk._evening.discard = lambda: None
    for link in session._mesh.links.values() if session._mesh else ():
        link.abort()
