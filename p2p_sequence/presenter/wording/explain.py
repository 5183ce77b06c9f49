"""The one way from a failure to its sentences."""

from p2p_sequence.errors import Failure

# Each of these modules registers its words as it is imported.
from p2p_sequence.presenter.wording.causes import (  # noqa: F401
    Explanation,
    cli,
    discovery,
    invitations,
    league,
    links,
    rules,
    session,
    storage,
    table,
    web,
    wording_of,
)


def explain(failure: Failure) -> Explanation:
    return wording_of(failure)
