"""`ihost`: runs other programs, and saves state."""

from .....analysis.messages import tr
from ...faults import Fault
from ...wire import Requests
from ..runtime.machine import Machine
from ..runtime.objects import truth
from ..sandbox import Sandbox
from ..values.arguments import as_dict, as_text
from .file_module import Files
from .saved_state import restore, state_text


class Ihost:
    def __init__(self, machine: Machine, sandbox: Sandbox, files: Files) -> None:
        self._machine = machine
        self._sandbox = sandbox
        self._files = files

    def spawn_isolated(self, path: object, policy: object) -> object:
        machine = self._machine
        asked = {str(name) for name, value in as_dict(policy, "policy").items() if truth(value)}
        variables = machine.data_in(machine.frame().f_globals) if "inherit_variables" in asked else {}
        return machine.parent.request(Requests.spawn, str(self._sandbox.path(path)), asked, variables)

    def collect(self, handle: object) -> object:
        return self._machine.parent.request(Requests.collect, as_text(handle, "handle"))

    def run_isolated(self, path: object, policy: object) -> bool:
        self.collect(self.spawn_isolated(path, policy))
        return True

    def get_source(self) -> str:
        return self._machine.job["source"]

    def save_state(self, path: object) -> None:
        self._files.write(path, state_text(self._machine))

    def load_state(self, path: object) -> None:
        text = self._files.read(path)
        try:
            restore(self._machine, text)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Fault(
                tr(
                    "{path} is not a saved state, or it is damaged. Write one with `ihost.save_state`.",
                    path=path,
                )
            ) from None
