"""Why the presenter itself gives up."""

from p2p_sequence.presenter.causes import NoTableFound
from p2p_sequence.presenter.wording.causes import Explanation, wording_of


@wording_of.register
def _no_table_found(failure: NoTableFound) -> Explanation:
    return Explanation(
        "No table was found.",
        "Ask the host for the address to type after `join`, or run `p2p-sequence doctor`.",
    )
