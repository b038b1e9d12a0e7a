"""Paths as users write them."""

from pathlib import Path

from ...analysis.text import trim
from .paths import exists


def resolve(text: str, directory: Path) -> Path | None:
    """Returns the path that the text names, in canonical form if it exists.

    A missing path is returned only if it starts with `/`, `~/`, `./` or `../`.
    """
    text = trim(text)
    if not text or "\0" in text:
        return None
    path = Path.home() / text[2:].lstrip("/") if text.startswith("~/") else directory / text
    if exists(path):
        return path.resolve()
    return path if text.startswith(("~/", "./", "../")) or Path(text).is_absolute() else None
