"""Helpers for paths. Every program's process imports them, so they need only the standard library."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def exists(path: Path | str) -> bool:
    """False too for text that could be no path at all, such as a long selection."""
    return os.path.exists(path)  # noqa: PTH110


def is_file(path: Path | str) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path | str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def real(path: Path | str) -> Path:
    # Not `Path.resolve`, which raises on a loop of links in some versions of Python.
    try:
        return Path(os.path.realpath(path))
    except UnicodeEncodeError:
        # No file has a name that the locale cannot spell. Left as it is, it stays impossible to open.
        return Path(path).absolute()


def path_of_uri(uri: str) -> str:
    parts = urlsplit(uri)
    path = (f"//{parts.netloc}" if parts.netloc not in ("", "localhost") else "") + parts.path
    if os.name == "nt":
        from urllib.request import url2pathname

        return url2pathname(path)
    # The inverse of `Path.as_uri`, which escapes a name's bytes, whatever their encoding.
    return os.fsdecode(unquote_to_bytes(path))


def shown(path: Path) -> str:
    """As short as it can be for a message."""
    bases = [(Path.home(), "~/")]
    with suppress(FileNotFoundError):
        bases.insert(0, (Path.cwd(), ""))
    for base, prefix in bases:
        # An editor may start us in the root folder, from where a path would only lose its first `/`.
        if base != base.parent and path != base and path.is_relative_to(base):
            return prefix + str(path.relative_to(base))
    return str(path)
