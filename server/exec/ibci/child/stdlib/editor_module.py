"""`editor`: the selection, and where a result goes."""

from .....analysis.ibci.catalogue.printing import printed
from ...wire import Requests
from ..connection import ParentConnection


class Editor:
    def __init__(self, parent: ParentConnection) -> None:
        self._parent = parent

    def selection(self) -> object:
        return self._parent.request(Requests.read_editor, "selection")

    def file_path(self) -> object:
        return self._parent.request(Requests.read_editor, "file_path")

    def file_text(self) -> object:
        return self._parent.request(Requests.read_editor, "file_text")

    def project_root(self) -> object:
        return self._parent.request(Requests.read_editor, "project_root")

    def ask(self, question: object) -> object:
        return self._parent.request(Requests.read_line, printed(question), False)

    def replace(self, text: object) -> None:
        self._parent.request(Requests.deliver, "replace", printed(text))

    def clipboard(self, text: object) -> None:
        self._parent.request(Requests.deliver, "clipboard", printed(text))

    def dialog(self, text: object) -> None:
        self._parent.request(Requests.deliver, "dialog", printed(text))
