"""`isys`: where the program is, and its sandbox."""

from pathlib import Path

from .....analysis.messages import tr
from ...faults import Fault
from ..runtime.exceptions import Exit
from ..runtime.machine import Machine
from ..sandbox import Sandbox
from ..values.arguments import as_int


class Isys:
    def __init__(self, machine: Machine, sandbox: Sandbox) -> None:
        self._machine = machine
        self._sandbox = sandbox

    def entry_path(self) -> str:
        return self._machine.job["entry"]

    def entry_dir(self) -> str:
        return str(Path(self.entry_path()).parent)

    def project_root(self) -> str:
        return self._machine.job["root"]

    def is_sandboxed(self) -> bool:
        return not self._sandbox.is_open

    def request_external_access(self) -> None:
        self._sandbox.is_open = True

    def exit(self, code: object = 0) -> None:
        number = int(as_int(code, tr("exit code")))
        if not 0 <= number <= 255:
            raise Fault(tr("The exit code must be from 0 to 255."))
        raise Exit(number)
