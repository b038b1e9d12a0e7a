"""The process that runs one program."""

import io
import os
import sys

from ...system.stdio import take_streams
from .connection import ParentConnection
from .runtime.machine import Machine
from .stdlib.loader import ModuleLoader
from .threads import start_with_large_stack

MAX_FRAMES = 20_000


class _PluginOutput(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, parent: ParentConnection) -> None:
        self._parent = parent

    def write(self, text: str) -> int:
        return self._parent.write(text)

    def flush(self) -> None:
        self._parent.flush()


def main() -> None:
    parent = ParentConnection(*take_streams())
    sys.stdout = _PluginOutput(parent)
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(MAX_FRAMES)
    machine = Machine(parent, ModuleLoader)
    debug = None
    if parent.job["is_debugged"]:
        from .debug.debuggee import Debuggee

        debug = Debuggee(machine).receive

    def run() -> None:
        try:
            parent.end(machine.run())
        except BaseException as error:
            print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(0)

    start_with_large_stack(run)
    parent.listen(debug)


main()
