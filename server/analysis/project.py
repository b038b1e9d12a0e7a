"""How an analysis learns about other files, since it reads none itself."""

from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Found:
    kind: Literal["source", "plugin", "incomplete plugin", "package", "unreadable", "outside"]
    key: str
    """The path of the file, of the plugin's folder, or of a folder that holds only other modules."""
    text: str = ""
    """The source, the plugin's `_spec.py`, or why the file cannot be used."""


class Project(Protocol):
    def find(self, importer: str, dots: int, path: tuple[str, ...]) -> Found | None:
        """`importer` is the key of the importing module."""

    def names_in(self, importer: str, dots: int, path: tuple[str, ...]) -> list[str]:
        """What can be imported from that package, or from the root."""

    def pipeline_names(self) -> list[str]: ...


class NoProject:
    """The project of a text that is not a file."""

    def find(self, importer: str, dots: int, path: tuple[str, ...]) -> Found | None:
        return None

    def names_in(self, importer: str, dots: int, path: tuple[str, ...]) -> list[str]:
        return []

    def pipeline_names(self) -> list[str]:
        return []
