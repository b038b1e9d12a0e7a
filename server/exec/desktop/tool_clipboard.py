"""The clipboard of X11 and Wayland, through xclip and wl-clipboard.

On both, a process must stay alive to serve what it copied. These tools do so after we exit. The Python
libraries leave such a process holding our stdout, so that a pipe from us would never close.
"""

import os
import subprocess
import tempfile
from dataclasses import dataclass

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..system.paths import path_of_uri
from ..system.processes import find_program

_TIMEOUT_SECONDS = 10
_TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain", "STRING")
_PNG_TYPE = "image/png"


@dataclass(frozen=True)
class _Tool:
    display: str
    text_type: str
    list_types: tuple[str, ...]
    # A MIME type is appended to each of these commands.
    paste: tuple[str, ...]
    copy: tuple[str, ...]


_XCLIP = ("xclip", "-selection", "clipboard")
_TOOLS = (
    _Tool(
        display="WAYLAND_DISPLAY",
        text_type="text/plain;charset=utf-8",
        list_types=("wl-paste", "--list-types"),
        paste=("wl-paste", "--no-newline", "--type"),
        copy=("wl-copy", "--type"),
    ),
    _Tool(
        display="DISPLAY",
        text_type="UTF8_STRING",
        list_types=(*_XCLIP, "-out", "-target", "TARGETS"),
        paste=(*_XCLIP, "-out", "-target"),
        copy=(*_XCLIP, "-in", "-target"),
    ),
)


class ToolClipboard:
    def __init__(self) -> None:
        usable = (tool for tool in _TOOLS if os.environ.get(tool.display) and find_program(tool.copy[0]))
        self._tool = next(usable, None)

    def read_text(self) -> str:
        return self._paste(*_TEXT_TYPES).decode(errors="replace")

    def read_files(self) -> list[str]:
        uris = self._paste("text/uri-list").decode(errors="replace").split("\n")
        return [path_of_uri(uri) for uri in uris if uri.startswith("file:")]

    def read_png(self) -> bytes | None:
        return self._paste(_PNG_TYPE) or None

    def write_text(self, text: str) -> None:
        self._copy(text.encode(errors="replace"), None)

    def write_png(self, png: bytes) -> None:
        self._copy(png, _PNG_TYPE)

    def _paste(self, *wanted: str) -> bytes:
        if self._tool is None:
            return b""
        # Some programs send their data for any requested type, so we ask only for a type that is offered.
        offered = _output(*self._tool.list_types).decode(errors="replace").splitlines()
        chosen = next((kind for kind in wanted if kind in offered), None)
        return _output(*self._tool.paste, chosen) if chosen else b""

    def _copy(self, data: bytes, kind: str | None) -> None:
        if self._tool is None:
            raise IntentlyError(
                tr(
                    "There is no clipboard to copy to. Install xclip (X11) or wl-clipboard (Wayland), "
                    "and run in a desktop session, where DISPLAY or WAYLAND_DISPLAY is set."
                )
            )
        # This is a file, because the process that keeps running would hold a pipe open.
        with tempfile.TemporaryFile() as error_output:
            try:
                subprocess.run(
                    _located(*self._tool.copy, kind or self._tool.text_type),
                    input=data,
                    stdout=subprocess.DEVNULL,
                    stderr=error_output,
                    start_new_session=True,
                    timeout=_TIMEOUT_SECONDS,
                    check=True,
                )
            except (OSError, subprocess.SubprocessError) as error:
                error_output.seek(0)
                cause = error_output.read().decode(errors="replace").strip() or error
                raise IntentlyError(
                    tr(
                        "Could not copy to the clipboard ({cause}). "
                        "Check that {display} names your desktop session.",
                        cause=cause,
                        display=self._tool.display,
                    )
                ) from None


def _located(name: str, *arguments: str) -> list[str]:
    if (program := find_program(name)) is None:
        raise FileNotFoundError(name)
    return [str(program), *arguments]


def _output(*command: str) -> bytes:
    try:
        return subprocess.run(
            _located(*command),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return b""
