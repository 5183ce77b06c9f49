"""The base of every error that can reach a user."""


class Failure(Exception):
    """A typed cause. A subclass carries the facts, and `presenter.wording.causes` words them."""
