"""A program sees text with plain line feeds and no BOM. A file keeps the form that it was saved in."""

import re
from collections import Counter, defaultdict, deque

_BOM = "\ufeff"
_LINE = re.compile(r"([^\r\n]*+)(\r\n|\r|\n|\Z)")


def normalised(text: str) -> str:
    return text.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


def in_format_of(old: str, text: str) -> str:
    """Gives `text` the BOM and the line ends of `old`. A carriage return that the program wrote stays.

    If the line ends are mixed, a line that is still there keeps its own, and a new one gets the most common.
    """
    bom = _BOM if old.startswith(_BOM) or text.startswith(_BOM) else ""
    text = text.removeprefix(_BOM)
    if "\r" not in old:
        return bom + text
    lines = [(line, end) for line, end in _LINE.findall(old.removeprefix(_BOM)) if end]
    usual = Counter(end for _, end in lines).most_common(1)[0][0]
    ends: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, end in lines:
        ends[line].append(end)
    pieces: list[str] = []
    for line, end in _LINE.findall(text):
        kept = (ends[line].popleft() if ends.get(line) else usual) if end == "\n" else end
        # A CR and the LF of an empty line after it would be read as one line end.
        is_joining = not line and kept == "\n" and bool(pieces) and pieces[-1].endswith("\r")
        pieces.append(line + ("\r" if is_joining else kept))
    return bom + "".join(pieces)


def with_line_ends_of(old: str, text: str) -> str:
    """Gives `text` the first line end of `old`, for adding it at the end of `old`."""
    first = re.search(r"\r\n?|\n", old)
    return re.sub(r"(?<!\r)\n", first[0], text) if first else text
