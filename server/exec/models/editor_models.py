"""The language models that an editor offers to its extensions. A run reaches them through its host."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class EditorModel:
    vendor: str
    id: str
    family: str
    name: str

    @property
    def full_id(self) -> str:
        """Two vendors may use the same id."""
        return f"{self.vendor}/{self.id}"


class EditorModelFailed(Exception):
    """`code` is the code of VS Code's `LanguageModelError`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class EditorModels(Protocol):
    """Both methods may raise EditorModelFailed."""

    async def available(self) -> list[EditorModel]: ...

    async def chat(
        self,
        model: EditorModel,
        messages: Sequence[str],
        options: Mapping[str, object],
        on_text: Callable[[str], None],
    ) -> str:
        """Sends user messages, and returns the reply. `on_text` gets each piece while it is written."""
