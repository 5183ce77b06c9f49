"""Failures that a command or a front end finds for itself, such as input that ends too soon."""

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.causes import Explanation, wording_of


class Explained(Failure):
    """It is raised above the presenter, which cannot know its kind, so it brings its own words."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__()
        self.explanation = Explanation(cause, advice)

    def __str__(self) -> str:
        return str(self.explanation)


@wording_of.register
def _explained(failure: Explained) -> Explanation:
    return failure.explanation
