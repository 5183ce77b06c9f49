"""The one error that reaches a user."""


class Failure(Exception):
    """Something stops the program: one sentence on the cause, and one on what to do."""

    def __init__(self, cause: str = "", advice: str = "") -> None:
        super().__init__(f"{cause} {advice}")
        self.cause = cause
        self.advice = advice
