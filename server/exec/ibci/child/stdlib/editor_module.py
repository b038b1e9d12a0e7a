"""`editor`: the selection, and where a result goes."""

from .....analysis.ibci.catalogue.printing import printed
from ..connection import ParentConnection


class Editor:
    def __init__(self, parent: ParentConnection) -> None:
        self._parent = parent

    def selection(self) -> object:
        return self._parent.ask("editor", "selection")

    def file_path(self) -> object:
        return self._parent.ask("editor", "file")

    def file_text(self) -> object:
        return self._parent.ask("editor", "text")

    def project_root(self) -> object:
        return self._parent.ask("editor", "project")

    def ask(self, question: object) -> object:
        return self._parent.ask("input", printed(question), False)

    def replace(self, text: object) -> None:
        self._parent.ask("deliver", "replace", printed(text))

    def clipboard(self, text: object) -> None:
        self._parent.ask("deliver", "clipboard", printed(text))

    def dialog(self, text: object) -> None:
        self._parent.ask("deliver", "dialog", printed(text))
