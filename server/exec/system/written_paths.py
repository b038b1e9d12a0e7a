"""Paths as users write them."""

from pathlib import Path

from ...analysis.text import trim
from .paths import SEPARATORS, exists

_HOME = tuple(f"~{separator}" for separator in SEPARATORS)
_STARTS = tuple(start + separator for start in ("", "~", ".", "..") for separator in SEPARATORS)


def expanded(text: str, directory: Path) -> Path:
    """Returns the path that the text names, without a look at the disk."""
    return Path.home() / text[2:].lstrip(SEPARATORS) if text.startswith(_HOME) else directory / text


def resolve(text: str, directory: Path) -> Path | None:
    """Returns the path that the text names, in canonical form if it exists.

    A missing path is returned only if it is absolute or starts with `/`, `~/`, `./` or `../`.
    On Windows, a backslash counts as a slash.
    """
    text = trim(text)
    if not text or "\0" in text:
        return None
    path = expanded(text, directory)
    if exists(path):
        return path.resolve()
    return path if text.startswith(_STARTS) or Path(text).is_absolute() else None
