"""Writes output in the mode that `VIBE_LOG_TYPE` selects. Except in `json` mode, stdout has only results."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from ..analysis.fences import printed, unfenced
from ..analysis.messages import localized, tr
from ..analysis.text import printable
from ..exec.system.settings import is_test_mode
from . import streams

Mode = Literal["cli", "plain", "json", "tracing", "test"]
Level = Literal["error", "warn", "info", "debug", "trace"]

_LEVELS: tuple[Level, ...] = ("error", "warn", "info", "debug", "trace")
_NAMED_MODES: dict[str, Mode] = {"plain": "plain", "json": "json", "tracing": "tracing"}
_PREFIXES = {"error": (tr("error: "), "31"), "warn": (tr("warning: "), "33")}


def _mode() -> Mode:
    if is_test_mode():
        return "test"
    if name := os.environ.get("VIBE_LOG_TYPE"):
        return _NAMED_MODES.get(name, "cli")
    return "cli" if streams.is_terminal("stdout") else "plain"


class Output:
    def __init__(self) -> None:
        self.mode = _mode()
        wanted = "error" if self.mode == "test" else os.environ.get("VIBE_TRACE_LEVEL", "").lower()
        self._level = next((level for level in _LEVELS if level == wanted), "info")
        self._closing_notes: list[str] = []

    def shows(self, level: Level) -> bool:
        return _LEVELS.index(level) <= _LEVELS.index(self._level)

    def record(self, level: str, value: Mapping[str, object], is_exact: bool = False) -> None:
        """Prints one line in `json` mode."""
        value = value if is_exact else streams.for_display(dict(value))
        plain = {key: unfenced(item) if isinstance(item, str) else item for key, item in value.items()}
        line = json.dumps({"level": level, "value": plain}, ensure_ascii=False)
        # Some JSON-lines readers treat these characters as line ends.
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
        streams.write_exactly(line)

    def log(self, level: Level, message: str) -> None:
        if not self.shows(level):
            return
        if self.mode == "json" and level in _PREFIXES:
            self.record("warning" if level == "warn" else level, {"message": message})
            return
        prefix, colour = _PREFIXES.get(level, ("", ""))
        if self.mode == "tracing":
            prefix = f"{time.strftime('%Y-%m-%dT%H:%M:%S')} {level.upper():<5} "
        elif prefix and streams.shows_colour("stderr") and not os.environ.get("NO_COLOR"):
            prefix = f"\x1b[1;{colour}m{localized(prefix)}\x1b[0m"
        streams.write(localized(prefix) + printable(localized(message)), to="stderr")

    def error(self, message: str) -> None:
        self.log("error", message)

    def warn(self, message: str) -> None:
        self.log("warn", message)

    def note(self, message: str) -> None:
        self.log("info", message)

    def close_with(self, note: str) -> None:
        """The note follows the result or the error."""
        self._closing_notes.append(note)

    def close(self) -> None:
        with suppress(BrokenPipeError):
            for note in filter(None, self._closing_notes):
                self.note(note)

    def result(self, text: str) -> None:
        if self.mode == "json":
            self.record("success", {"export": "success", "message": text}, is_exact=True)
        elif printed(text) or self.mode != "cli":
            streams.write_exactly(printed(text))
        else:
            self.note(tr("The result is empty."))
