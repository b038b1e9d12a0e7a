"""Where downloads and screenshots are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..system.settings import cache_folder


def downloads_folder() -> Path:
    """Returns a folder in the user's cache.

    The file names are predictable, so in a shared folder other users could plant or read files.
    """
    return cache_folder() / "downloads"


@contextmanager
def partial_file(name: str) -> Iterator[Path]:
    """Yields a path to write to and then rename into `downloads_folder()`.

    The file is removed if it is not renamed.
    """
    folder = downloads_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
            yield Path(scratch, name)
    except OSError as error:
        raise IntentlyError(
            tr(
                "Could not write to {folder}: {cause}. Check its permissions and the free space.",
                folder=folder,
                cause=error.strerror,
            )
        ) from None
