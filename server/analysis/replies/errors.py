"""The one failure of the reader."""

import json

from ..messages import tr
from ..text import shorten

Path = tuple[str | int, ...]
_SHOWN_CHARACTERS = 80


class Unreadable(Exception):
    """The reply does not give the wanted value.

    The message is for the user, and for the model's next attempt.
    """


def shown(value: object) -> str:
    return shorten(json.dumps(value, ensure_ascii=False, default=str), _SHOWN_CHARACTERS)


def mismatch(path: Path, problem: str) -> Unreadable:
    """Names a part of the reply by its path, such as `items[1].count`."""
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")
    if path:
        return Unreadable(tr("`{part}` {problem}.", part=shorten(name, 200), problem=problem))
    return Unreadable(tr("The reply {problem}.", problem=problem))
