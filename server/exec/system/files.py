"""Reads source files, and writes files whole or not at all."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from ...analysis.cancellation import check_cancelled
from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.text import MAX_SOURCE_BYTES
from .paths import exists, is_file, name_fault, real

SKIPPED_FOLDERS = ("node_modules",)
# On Windows, a virus scanner or an indexer often holds a file for a moment.
_RENAME_PAUSES = (0.01, 0.05, 0.1, 0.3) if sys.platform == "win32" else ()


def reason_of(error: OSError) -> str:
    """Says why a file could not be used. Windows denies access to a file that is open in another program."""
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return tr(
            "another program has it open, or access is denied. Close it there, or check its permissions"
        )
    return error.strerror or str(error)


def read_source(path: Path | str, limit: int = MAX_SOURCE_BYTES) -> str:
    try:
        # A string spares the cost of a `Path`, which counts when a whole workspace is read.
        status = os.stat(path)  # noqa: PTH116
        if not stat.S_ISREG(status.st_mode):
            raise IntentlyError(tr("This is not a regular file."))
        if status.st_size > limit:
            raise IntentlyError(tr("The file is larger than {limit:,} bytes. Make it smaller.", limit=limit))
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            text = file.read().decode("utf-8-sig")
        if "\0" in text[:2]:
            raise IntentlyError(tr("The file is not UTF-8 text: it starts like UTF-16. Save it as UTF-8."))
        return text
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise IntentlyError(
            tr("The file is not UTF-8 text (see line {line}). Save it as UTF-8.", line=line)
        ) from None
    except OSError as error:
        raise IntentlyError(tr("The file cannot be read: {reason}.", reason=reason_of(error))) from None


def write_file(path: Path, text: str, append: bool = False) -> None:
    data = text.encode()
    if fault := name_fault(path):
        raise IntentlyError(tr("Could not write {path}: {reason}.", path=path, reason=fault))
    try:
        if exists(path) and not is_file(path):
            path.write_bytes(data)
        elif append:
            _append(path, data)
        else:
            _replace(real(path), data)
    except FileNotFoundError:
        raise IntentlyError(
            tr("Could not write {path}: its folder does not exist. Create that first.", path=path)
        ) from None
    except (OSError, ValueError) as error:
        reason = reason_of(error) if isinstance(error, OSError) else error
        raise IntentlyError(tr("Could not write {path}: {reason}.", path=path, reason=reason)) from None


def _append(path: Path, data: bytes) -> None:
    size = path.stat().st_size if exists(path) else 0
    file = path.open("ab")
    try:
        with file:
            file.write(data)
    except OSError:
        os.truncate(path, size)
        raise


def _replace(path: Path, data: bytes) -> None:
    if exists(path):
        # Renaming over a file would get round its being read-only.
        path.open("ab").close()
    draft = path.with_name(f".intently-{uuid4().hex}")
    try:
        # The file may be private, and a killed process leaves its draft behind.
        draft.touch(0o600 if exists(path) else 0o666)
        draft.write_bytes(data)
        if exists(path):
            _copy_owner(path, draft)
            shutil.copymode(path, draft)
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def rename(source: Path, target: Path) -> Path:
    for seconds in _RENAME_PAUSES:
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(seconds)
    return source.replace(target)


def _copy_owner(source: Path, target: Path) -> None:
    if sys.platform != "win32":
        status = source.stat()
        # Each on its own: a member may give a file to the group, but only root to another user.
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(target, *owner)


def _walk(
    folder: Path, suffixes: tuple[str, ...], follows_links: bool, skipped: tuple[str, ...]
) -> Iterator[tuple[str, list[str]]]:
    """Yields each folder once, with its matching names. It skips hidden folders but `.vibe-action`."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=follows_links):
        check_cancelled()
        if follows_links:
            if (target := real(parent)) in seen:
                folders.clear()
                continue
            seen.add(target)
        folders[:] = sorted(
            name for name in folders if name not in skipped and (name == ".vibe-action" or name[0] != ".")
        )
        yield parent, sorted(name for name in names if name.lower().endswith(suffixes) and name[0] != ".")


def files_in(
    folder: Path, suffixes: tuple[str, ...], follows_links: bool = False, skipped: tuple[str, ...] = ()
) -> list[Path]:
    """Returns the files with these suffixes, in a stable order."""
    walk = _walk(folder, suffixes, follows_links, skipped)
    return [Path(parent, name) for parent, names in walk for name in names]


def real_paths_in(folder: Path, suffixes: tuple[str, ...]) -> Iterator[str]:
    """Yields the real paths of a workspace's files. It resolves only links, which is much quicker."""
    for parent, names in _walk(real(folder), suffixes, False, SKIPPED_FOLDERS):
        for name in names:
            path = os.path.join(parent, name)  # noqa: PTH118
            yield os.path.realpath(path) if os.path.islink(path) else path  # noqa: PTH114
