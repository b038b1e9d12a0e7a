"""`isys`: where the program is, and its sandbox."""

from pathlib import Path

from ..runtime.machine import Machine
from ..sandbox import Sandbox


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
