"""Adjusts a result's white space to match the text that it replaces."""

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


def _indentation(line: str) -> str:
    return line[: _depth(line)]


def _indented(lines: list[str], indentation: str) -> list[str]:
    return [indentation + line if line else line for line in lines]


def _votes_for_shift(lines: list[str], selected: list[str], shift: int) -> int | None:
    """Counts the selected lines that came back further left by `shift`, minus those that kept their place."""
    places = {(line.strip(), _depth(line)) for line in selected}
    texts = {text for text, _ in places}
    known = [(line.strip(), _depth(line)) for line in lines if line.strip() in texts]
    votes = (((text, depth + shift) in places) - ((text, depth) in places) for text, depth in known)
    return sum(votes) if known else None


def _was_dedented(lines: list[str], selected: list[str], saw_indentation: bool) -> bool:
    """Whether the model removed the indentation from every line. Trimming removes it only from the first."""
    opener, *body = selected
    shift = _depth(opener)
    for evidence in (body, [opener] if saw_indentation else []):
        if (votes := _votes_for_shift(lines[1:], evidence, shift)) is not None:
            return votes > 0
    first, *later = [line for line in lines[_place_of(opener, lines) :] if line.strip()]
    # If the first line opens a block, as it did in the selection, the lines below it must be indented more.
    opens_block = bool(body) and _depth(body[0]) > shift and first.rstrip()[-1] == opener.rstrip()[-1]
    if opens_block and later:
        return _depth(later[0]) + shift == _depth(body[0])
    return any(_depth(line) < min(map(_depth, selected)) for line in later)


def _place_of(wanted: str, lines: list[str]) -> int:
    return next((place for place, line in enumerate(lines) if line.strip() == wanted.strip()), 0)


def _later_lines(lines: list[str], selected: list[str], margin: str) -> list[str]:
    """Indents a result's lines after the first. `selected` has the margin, which the workflow never saw."""
    opener, *body = selected
    indentation, is_trimmed = _indentation(opener), not _depth(lines[0])
    if not (margin or is_trimmed):
        return lines[1:]
    if margin and not body:
        return _indented(_later_lines(lines, [opener.removeprefix(margin)], ""), margin)
    if is_trimmed and _was_dedented(lines, selected, saw_indentation=not margin):
        return _indented(lines[1:], indentation)
    # The body kept its place. The first line may not have, nor the new lines that were aligned with it.
    place, kept = _place_of(opener, lines), set(body)
    seen = _depth(lines[place])
    is_one_block = bool(margin) and all(_depth(line) >= len(indentation) for line in body)

    def placed(number: int, line: str) -> str:
        if not line or (line in kept and number != place):
            return line
        if number <= place:
            return (indentation if _depth(line) < seen else indentation[seen:]) + line
        return indentation[seen:] + line if is_one_block and _depth(line) < len(indentation) else line

    return [placed(number, line) for number, line in enumerate(lines) if number]


def _with_indentation(text: str, selection: str, left: str) -> str:
    selected = [line for line in selection.split("\n") if line.strip(_BLANK)]
    lines, margin, own = text.split("\n"), _indentation(left), _indentation(selected[0])
    if not text.strip() or not selection.strip() or not (margin or own):
        return text
    # White space in the middle of a line is not indentation.
    opener = margin + (selected[0].lstrip(" \t") if left.strip() else selected[0])
    selected = [line for line in (opener, *selected[1:]) if line.strip()]
    first = lines[0]
    if text[0] not in _BLANK:
        first = own + first
    elif margin and _indentation(first) == _indentation(opener):
        # The model took the indentation from the other lines, and the document already has the margin.
        if (_votes_for_shift(lines, selected[1:], len(margin)) or 0) < 0:
            first = first.removeprefix(margin)
    elif not (first or margin):
        return text
    return "\n".join([first, *_later_lines(lines, selected, margin)])


def fitted(result: str, selection: str, line_end: str, left: str = "") -> str:
    """Returns the result with the white space that surrounded the selection.

    `left` is the text between the start of the line and the selection. White space is added only where the
    result lacks it.
    """
    selection = with_line_ends(selection, "\n")
    text, left = with_line_ends(delivered(result, selection), "\n"), left.removeprefix("\ufeff")
    if not selection.strip(_BLANK):
        first, *later = text.split("\n")
        margin = "" if "\n" in selection else _indentation(left)
        return line_end.join([first, *_indented(later, margin)])
    lead = selection[: len(selection) - len(selection.lstrip(_BLANK))]
    tail = selection[len(selection.rstrip(_BLANK)) :]
    blank_lines = lead[: lead.rfind("\n") + 1]
    text = _with_indentation(text, selection, "" if blank_lines else left)
    if not text.startswith("\n"):
        text = blank_lines + text
    if text[-1:] not in _BLANK or ("\n" in tail and not text.endswith("\n")):
        text = text.rstrip(_BLANK) + tail
    return with_line_ends(text, line_end)
