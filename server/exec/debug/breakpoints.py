"""Line breakpoints, with conditions, hit counts and log messages."""

import operator
import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from ...analysis.errors import IntentlyError
from ...analysis.messages import joined, tr
from .views import Frame

_HIT_CONDITION = re.compile(r"\s*(==|>=|<=|[=><%])?\s*([1-9][0-9]{0,17})\s*")
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "%": lambda hits, number: hits % number == 0,
}


def hit_test(text: str) -> Callable[[int], bool]:
    if not text.strip():
        return lambda _: True
    if not (found := _HIT_CONDITION.fullmatch(text)):
        raise IntentlyError(tr("Write the hit count as `3` (the third hit), `>= 3`, or `% 3` (every third)."))
    compare, number = _COMPARISONS.get(found[1], operator.eq), int(found[2])
    return lambda hits: compare(hits, number)


def _pieces(message: str) -> Iterator[tuple[str, bool]]:
    """Yields each piece, and whether it is an expression. An expression may hold braces itself."""
    start = depth = 0
    for index, character in enumerate(message):
        depth += character == "{"
        if character == "{" and depth == 1:
            yield message[start:index], False
            start = index
        elif character == "}" and depth and (depth := depth - 1) == 0:
            yield message[start + 1 : index], True
            start = index + 1
    yield message[start:], False


async def _printed(frame: Frame, expression: str) -> str:
    try:
        found = await frame.evaluate(expression)
    except IntentlyError as error:
        return "‹" + str(error) + "›"
    return found.value if found.text is None else found.text


@dataclass
class Breakpoint:
    id: int
    condition: str
    stops_at_hit: Callable[[int], bool]
    log_message: str
    hits: int = 0

    async def is_reached(self, frame: Callable[[], Awaitable[Frame]], log: Callable[[str], None]) -> bool:
        """A condition that cannot be evaluated stops the run, so that the mistake is seen."""
        try:
            if self.condition.strip() and not (await (await frame()).evaluate(self.condition)).is_true:
                return False
        except IntentlyError as error:
            log(
                tr(
                    "The condition `{condition}` could not be evaluated. {error}",
                    condition=self.condition,
                    error=error,
                )
            )
            return True
        self.hits += 1
        if not self.stops_at_hit(self.hits):
            return False
        if self.log_message:
            top, pieces = await frame(), _pieces(self.log_message)
            log(joined("", [await _printed(top, text) if is_code else text for text, is_code in pieces]))
        return not self.log_message
