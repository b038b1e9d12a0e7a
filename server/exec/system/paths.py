"""Helpers for paths. Every program's process imports them, so they need only the standard library."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def exists(path: Path | str) -> bool:
    """Whether the path exists. It is also False for text that cannot be a path, such as a long selection."""
    return os.path.exists(path)  # noqa: PTH110


def is_file(path: Path | str) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path | str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def real(path: Path | str) -> Path:
    # `Path.resolve` is avoided, because in some Python versions it raises on a loop of links.
    try:
        return Path(os.path.realpath(path))
    except UnicodeEncodeError:
        # The locale cannot encode this name, so no file has it. Opening the unchanged path fails too.
        return Path(path).absolute()


def path_of_uri(uri: str) -> str:
    parts = urlsplit(uri)
    path = (f"//{parts.netloc}" if parts.netloc not in ("", "localhost") else "") + parts.path
    if os.name == "nt":
        from urllib.request import url2pathname

        return url2pathname(path)
    # This reverses `Path.as_uri`, which escapes a name's bytes in any encoding.
    return os.fsdecode(unquote_to_bytes(path))


def shown(path: Path) -> str:
    """Returns the shortest form of the path, for use in a message."""
    bases = [(Path.home(), "~/")]
    with suppress(FileNotFoundError):
        bases.insert(0, (Path.cwd(), ""))
    for base, prefix in bases:
        # An editor may start us in the root folder. A path relative to it would only lose its first `/`.
        if base != base.parent and path != base and path.is_relative_to(base):
            return prefix + str(path.relative_to(base))
    return str(path)
