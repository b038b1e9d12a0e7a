"""`screenshot`: an area that the user picks with the desktop's own tool."""

import os
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import joined, tr
from ..readers.folders import downloads_folder, partial_file
from ..system.processes import find_program
from ..system.tools import Finished, run_program

_X11, _WAYLAND = "DISPLAY", "WAYLAND_DISPLAY"


@dataclass(frozen=True)
class _Tool:
    command: tuple[str, ...]
    """The command line. The path of the PNG is appended to it."""
    displays: tuple[str, ...] = (_X11, _WAYLAND)
    desktop: str | None = None
    picker: str | None = None
    """A program that prints the area, for a tool that cannot ask for one."""

    @property
    def programs(self) -> list[str]:
        return [self.command[0], *([self.picker] if self.picker else [])]


_MACOS_TOOL = _Tool(("screencapture", "-i", "-x", "-t", "png"))
_TOOLS = (
    _Tool(("grim", "-g"), displays=(_WAYLAND,), picker="slurp"),
    _Tool(("maim", "--select", "--hidecursor"), displays=(_X11,)),
    _Tool(("scrot", "--select"), displays=(_X11,)),
    _Tool(("gnome-screenshot", "--area", "--file"), desktop="GNOME"),
    _Tool(("spectacle", "--background", "--nonotify", "--region", "--output"), desktop="KDE"),
    _Tool(("xfce4-screenshooter", "--region", "--save"), desktop="XFCE"),
    _Tool(("import",), displays=(_X11,)),
)


async def capture_area() -> Path:
    tool = _find_tool()
    with partial_file(f"screenshot-{uuid.uuid4().hex}.png") as partial:
        finished = await _capture(tool, partial)
        # Several tools exit with 0 when they are cancelled.
        if not (finished.ok and partial.is_file() and partial.stat().st_size):
            detail = f" ({finished.complaint.splitlines()[0]})" if finished.complaint else ""
            raise IntentlyError(
                tr(
                    "The screenshot was cancelled, or {command} could not take it{detail}. "
                    "Run again and select an area.",
                    command=tool.command[0],
                    detail=detail,
                )
            )
        return partial.replace(downloads_folder() / partial.name)


async def _capture(tool: _Tool, target: Path) -> Finished:
    if tool.picker is None:
        return await run_program(*tool.command, str(target))
    area = await run_program(tool.picker)
    return await run_program(*tool.command, area.output, str(target)) if area.ok else area


def _find_tool() -> _Tool:
    if sys.platform == "darwin":
        return _MACOS_TOOL
    if sys.platform == "win32":
        raise IntentlyError(
            tr("`screenshot` does not work on Windows. Press Win+Shift+S, and use `query_clipboard_image`.")
        )
    # Wayland is tried first, because there an X11 tool would see only the windows of X11 programs.
    display = next((name for name in (_WAYLAND, _X11) if os.environ.get(name)), None)
    if display is None:
        raise IntentlyError(
            tr(
                "`screenshot` needs macOS, or a desktop with DISPLAY or WAYLAND_DISPLAY set. "
                "Give the pipeline an image file instead."
            )
        )
    desktops = os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")
    suitable = [tool for tool in _TOOLS if display in tool.displays]
    suitable.sort(key=lambda tool: tool.desktop not in desktops)
    for tool in suitable:
        if all(map(find_program, tool.programs)):
            return tool
    names = joined(tr(", "), (joined(tr(" with "), tool.programs) for tool in suitable))
    raise IntentlyError(tr("`screenshot` found no capture tool. Install one of: {names}.", names=names))
