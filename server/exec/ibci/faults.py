from ...analysis.errors import Explanation


class Fault(Exception):
    """A run-time fault. A program sees it as a plain `Exception` with this message."""

    def __init__(self, message: str, explanation: Explanation | None = None) -> None:
        super().__init__(message)
        self.explanation = explanation or Explanation(message)
