"""Tries a quick fix out before it is offered."""

from collections import Counter
from collections.abc import Callable

from .diagnostics import errors_in
from .features import Fix, edited
from .interface import Analysis
from .text import LineIndex


def is_sound(fix: Fix, text: str, before: Analysis, analyse: Callable[[str], Analysis | None]) -> bool:
    """It adds no error. To mend the syntax may bring other errors to light, but its line must then parse."""
    fixed = edited(text, fix.edits)
    after = analyse(fixed)
    old, new = errors_in(before.diagnostics), errors_in(after.diagnostics) if after else []
    start = min((edit.span.start for edit in fix.edits), default=0)
    line, new_line = (LineIndex(one).line_around(start) for one in (text, fixed))
    if any(one.code.hides_names and line.touches(one.span.start) for one in old):
        return not any(one.code.hides_names and new_line.touches(one.span.start) for one in new)
    return not Counter(one.code for one in new) - Counter(one.code for one in old)
