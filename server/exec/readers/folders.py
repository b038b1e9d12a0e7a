"""Where downloads and screenshots are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...analysis.errors import IntentlyError
from ..system.settings import cache_folder


def downloads_folder() -> Path:
    """In the user's cache: names are predictable, so a shared folder would let others plant or read files."""
    return cache_folder() / "downloads"


@contextmanager
def partial_file(name: str) -> Iterator[Path]:
    """A path to write to and then rename into `downloads_folder()`. What is not renamed is removed."""
    folder = downloads_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
            yield Path(scratch, name)
    except OSError as error:
        raise IntentlyError(
            f"Could not write to {folder}: {error.strerror}. Check its permissions and the free space."
        ) from None
