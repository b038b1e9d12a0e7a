"""The regular expressions of a pipeline."""

from collections.abc import Callable

from ..messages import tr
from ..regex import ADVICE, matcher_of, regex_problem
from .values import StepError

_ADVICE = ADVICE | {"look-around": tr("Match the surrounding text too, or add `:not` to the operator.")}


class BadRegex(StepError):
    pass


def compile_regex(pattern: str) -> Callable[[str], bool]:
    """Returns a function that tests whether the pattern matches anywhere in a text."""
    if problem := regex_problem(pattern, _ADVICE):
        raise BadRegex(problem)
    return matcher_of(pattern)
