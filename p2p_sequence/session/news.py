"""A bridge, until the tests of the presenter import `events`."""

from p2p_sequence.session.events import *  # noqa: F403
