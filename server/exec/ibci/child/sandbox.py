"""Decides which files a program may read and write."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from ....analysis.messages import tr
from ...system.paths import is_on_another_host, name_fault, real
from ..faults import Fault
from .values.arguments import as_text

PLUGIN_FOLDERS = ("plugins", "ibci_modules", ".ibci/plugins")


class Sandbox:
    def __init__(self, entry_dir: Path, root: Path, is_protected: Callable[[Path], bool]) -> None:
        self.is_open = False
        self._entry_dir = real(entry_dir)
        self._root = real(root)
        self._is_protected = is_protected

    def path(self, text: object, writes: bool = False) -> Path:
        """Returns the real path that the text names. Raises if the program may not use it."""
        named = self._entry_dir / as_text(text, "path")
        if not self.is_open and is_on_another_host(named, self._root):
            raise self._outside(named)
        if fault := name_fault(named):
            raise Fault(tr("Could not use {path}: {reason}.", path=named, reason=fault))
        try:
            path = real(named)
            # `realpath` gives up at a loop, and leaves the links after it unresolved.
            is_valid = b"\0" not in bytes(path) and real(path) == path
        except (ValueError, OSError):
            is_valid = False
        if not is_valid:
            raise Fault(tr("{path} is not a valid path. Check its characters and links.", path=repr(text)))
        return self._admitted(path, writes)

    def path_to_remove(self, text: object) -> Path:
        """Checks the path as for a write. For a link it returns the link, so that the target survives."""
        target = self.path(text, writes=True)
        named = self._entry_dir / as_text(text, "path")
        if not os.path.islink(named):  # noqa: PTH114
            return target
        return self._admitted(self.path(str(named.parent)) / named.name, writes=True)

    def _outside(self, path: Path) -> Fault:
        return Fault(
            tr(
                "{path} is outside the project root {root}. Use a path inside it, or call "
                "isys.request_external_access() first.",
                path=path,
                root=self._root,
            )
        )

    def _admitted(self, path: Path, writes: bool) -> Path:
        if not (self.is_open or path.is_relative_to(self._root)):
            raise self._outside(path)
        if writes and self._is_in_plugin_folder(path):
            raise Fault(
                tr(
                    "{path} is in a plugin folder, which no program may change. Write somewhere else.",
                    path=path,
                )
            )
        if writes and self._is_protected(path):
            raise Fault(
                tr("{path} is protected, so no program may change it. Write somewhere else.", path=path)
            )
        return path

    def _is_in_plugin_folder(self, path: Path) -> bool:
        """Any folder may be some program's root. Only the folders that hold our own root are exempt."""
        steps = [step for step in (path, *path.parents) if not self._root.is_relative_to(step)]
        # Some file systems ignore case, and trailing dots and blanks.
        if any(step.name.casefold().rstrip(". ") in PLUGIN_FOLDERS for step in steps):
            return True
        roots = {self._root, *(step.parent for step in steps)}
        return any(path.is_relative_to(place) for root in roots for place in _plugin_places(root))


def _plugin_places(root: Path) -> Iterator[Path]:
    """Yields the real paths of the root's plugins, because a plugin or its folder may be a link."""
    for name in PLUGIN_FOLDERS:
        yield real(root / name)
        with suppress(OSError):
            yield from [real(plugin) for plugin in (root / name).iterdir()]
