"""Why the presenter itself gives up."""

from p2p_sequence.errors import Failure


class NoTableFound(Failure):
    """A pipe's time to look for one has run out."""
