"""Adjusts a result's white space to match the text that it replaces."""

import re
from collections import Counter

from .fences import is_fenced, unfenced
from .text import LINE_END

_BLANK = " \t\n"


def line_end_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def with_line_ends(text: str, line_end: str) -> str:
    return LINE_END.sub(line_end, text)


def delivered(result: str, selection: str) -> str:
    return result if is_fenced(selection) else unfenced(result)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _was_dedented(first_line: str, later_lines: list[str], selection: str, indentation: str) -> bool:
    """Whether the model removed the indentation from every line. Trimming removes it only from the first."""
    depths = {line.strip(): _depth(line) for line in selection.split("\n") if line.strip()}
    lines = [line for line in later_lines if line.strip()]
    shifts = Counter(depths[line.strip()] - _depth(line) for line in lines if line.strip() in depths)
    if shifts:
        return shifts.most_common(1)[0][0] == len(indentation)
    # If the first line opens a block, as it did in the selection, the lines below it must be indented more.
    opener, *body = [line for line in selection.split("\n") if line.strip()]
    opens_block = bool(body) and _depth(body[0]) > _depth(opener) and first_line[-1] == opener.rstrip()[-1]
    if opens_block and lines:
        return _depth(lines[0]) + len(indentation) == _depth(body[0])
    return any(_depth(line) < min(depths.values()) for line in lines)


def fitted(result: str, selection: str, line_end: str) -> str:
    """Returns the result with the white space that surrounded the selection.

    White space is added only where the result lacks it. The result's own white space is kept.
    """
    selection = with_line_ends(selection, "\n")
    text = with_line_ends(delivered(result, selection), "\n")
    if not selection.strip(_BLANK):
        return with_line_ends(text, line_end)
    lead = selection[: len(selection) - len(selection.lstrip(_BLANK))]
    tail = selection[len(selection.rstrip(_BLANK)) :]
    blank_lines, indentation = re.split(r"(?=[ \t]*\Z)", lead, maxsplit=1)
    if text[:1] not in _BLANK:
        first, *later = text.split("\n")
        if indentation and _was_dedented(first, later, selection, indentation):
            later = [indentation + line if line else line for line in later]
        text = "\n".join([indentation + first, *later])
    if not text.startswith("\n"):
        text = blank_lines + text
    if text[-1:] not in _BLANK or ("\n" in tail and not text.endswith("\n")):
        text = text.rstrip(_BLANK) + tail
    return with_line_ends(text, line_end)
