"""Helpers for paths. Every program's process imports them, so they need only the standard library."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from ...analysis.messages import tr

SEPARATORS = os.sep + (os.altsep or "")
# On Windows, a colon starts a hidden stream, a last dot or blank is dropped, and each folder has devices.
_NO_WINDOWS_NAME = re.compile(
    r'[<>:"|?*\0-\x1f]|[. ]\Z|\A(?:CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]) *(?:\.|\Z)',
    re.IGNORECASE,
)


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


def is_on_another_host(path: PurePath, *bases: PurePath) -> bool:
    """Whether this is a network or device path of Windows, on a share that none of `bases` is on.

    Even a check that it exists would connect to the host, and log in there as the user.
    """
    return path.drive.startswith("\\\\") and all(path.drive.lower() != base.drive.lower() for base in bases)


def is_within(path: Path, place: Path) -> bool:
    """Takes real paths. On Windows, a network or device path can be another name for a local one."""
    if path.is_relative_to(place):
        return True
    steps = (path, *path.parents) if is_on_another_host(path) and exists(place) else ()
    return any(exists(step) and step.samefile(place) for step in steps)


def reserved_name_in(path: PurePath) -> str | None:
    """Returns a name in the path that Windows does not give to a file. Other systems have none."""
    names = path.parts[bool(path.anchor) :] if isinstance(path, PureWindowsPath) else ()
    return next((name for name in names if name != ".." and _NO_WINDOWS_NAME.search(name)), None)


def name_fault(path: Path) -> str | None:
    if (name := reserved_name_in(path)) is None:
        return None
    return tr(
        'Windows does not allow the name `{name}`. Avoid < > : " | ? *, a last dot or blank, '
        "and the names of devices, such as CON and NUL",
        name=name,
    )


def _escaped_path(uri: str) -> str:
    parts = urlsplit(uri)
    return (f"//{parts.netloc}" if parts.netloc not in ("", "localhost") else "") + parts.path


def windows_path_of_uri(uri: str) -> str:
    """VS Code writes a drive as `/c%3A`, which `url2pathname` misreads. Some editors write it as the host."""
    path = unquote(_escaped_path(uri), errors="surrogateescape")
    return re.sub(r"^/*([A-Za-z]):/*", lambda drive: f"{drive[1].upper()}:/", path).replace("/", "\\")


def path_of_uri(uri: str) -> str:
    if os.name == "nt":
        return windows_path_of_uri(uri)
    # This reverses `Path.as_uri`, which escapes a name's bytes in any encoding.
    return os.fsdecode(unquote_to_bytes(_escaped_path(uri)))


def shown(path: Path) -> str:
    """Returns the shortest form of the path, for use in a message."""
    bases = [(Path.home(), f"~{os.sep}")]
    with suppress(FileNotFoundError):
        bases.insert(0, (Path.cwd(), ""))
    for base, prefix in bases:
        # An editor may start us in the root folder. A path relative to it would only lose its first `/`.
        if base != base.parent and path != base and path.is_relative_to(base):
            return prefix + str(path.relative_to(base))
    return str(path)
