"""The system's clipboard. If there is none, a read returns nothing and a write raises an error."""

import sys
from typing import Protocol

from ..readers.images import as_png, decode_image
from .native_clipboard import NativeClipboard
from .tool_clipboard import ToolClipboard


class Clipboard(Protocol):
    def read_text(self) -> str: ...
    def read_files(self) -> list[str]: ...
    def read_png(self) -> bytes | None: ...
    def write_text(self, text: str) -> None: ...
    def write_png(self, png: bytes) -> None: ...


def read_text() -> str:
    return _clipboard().read_text()


def read_files() -> list[str]:
    """The paths of the files that were copied in a file manager."""
    return _clipboard().read_files()


def read_image() -> bytes | None:
    """The image as a PNG."""
    return _clipboard().read_png()


def write_text(text: str) -> None:
    _clipboard().write_text(text)


def write_image(data: bytes) -> None:
    """Copies an image, which may be in any format that `text` reads."""
    _clipboard().write_png(as_png(decode_image(data)))


def write(content: str | bytes) -> None:
    if isinstance(content, str):
        write_text(content)
    else:
        write_image(content)


def _clipboard() -> Clipboard:
    return NativeClipboard() if sys.platform in ("darwin", "win32") else ToolClipboard()
