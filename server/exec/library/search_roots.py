"""The folders that workflows are loaded from, and how far each is trusted."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...analysis.config.model import Config, Group
from ...analysis.interface import Location
from ..system.paths import is_folder, real
from ..system.settings import STARTERS, WORKSPACE_ACTIONS, actions_folder, config_path, is_test_mode
from ..system.written_paths import resolve
from .clones import clone_folder

Origin = Literal["user", "starter", "workspace", "group", "file"]


@dataclass(frozen=True)
class SearchRoot:
    folder: Path
    origin: Origin
    group: Group | None = None
    workspace: Path | None = None
    """The workspace that supplies the folder. If it is set, the folder's workflows need approval."""


def workspace_around(directory: Path) -> Path | None:
    """Finds the nearest folder with its own workflows. The home folder does not count as a workspace."""
    for folder in (directory, *directory.parents):
        if folder == Path.home().resolve():
            return None
        if is_folder(folder / WORKSPACE_ACTIONS):
            return folder
    return None


def _group_root(group: Group, directory: Path) -> SearchRoot:
    if group.git:
        return SearchRoot(clone_folder(group.git, group.ref) / (group.path or "").strip("/"), "group", group)
    beside_config = resolve(group.path or "", config_path().parent)
    in_directory = resolve(group.path or "", directory)
    if in_directory and is_folder(in_directory) and not (beside_config and is_folder(beside_config)):
        # The current project decides what a relative path holds, so its workflows need approval.
        return SearchRoot(in_directory, "group", group, workspace=directory)
    return SearchRoot(beside_config or config_path().parent / (group.path or ""), "group", group)


def search_roots_for(config: Config, workspaces: list[Path], directory: Path) -> list[SearchRoot]:
    """Returns the roots in order. If two workflows share a name, the one in the earlier root is used."""
    own = actions_folder()
    search_roots = [SearchRoot(own, "user"), *([] if is_test_mode() else [SearchRoot(STARTERS, "starter")])]
    for workspace in workspaces:
        folder = real(workspace) / WORKSPACE_ACTIONS
        if real(folder) != own:
            search_roots.append(SearchRoot(folder, "workspace", workspace=workspace))
    return search_roots + [_group_root(group, directory) for group in config.groups]


class Locations:
    """Tells whether a file is a config, lies in a folder of workflows, or is elsewhere.

    It compares strings, because a search of the workspace asks about thousands of files.
    """

    _ACTIONS = f"{os.sep}{WORKSPACE_ACTIONS}{os.sep}"
    _CONFIG = f"{os.sep}{WORKSPACE_ACTIONS.parent / 'config.yaml'}"

    def __init__(self, search_roots: list[SearchRoot]) -> None:
        self._config = os.path.normcase(config_path())
        self._roots = [os.path.normcase(root.folder).rstrip(os.sep) + os.sep for root in search_roots]

    def of(self, path: Path) -> Location:
        return self._of(os.path.normcase(path.absolute()), os.path.normcase(real(path)))

    def of_real(self, path: str) -> Location:
        path = os.path.normcase(path)
        return self._of(path, path)

    def _of(self, path: str, target: str) -> Location:
        if target == self._config or path.endswith(self._CONFIG):
            return "config"
        below = (target[len(root) - 1 :] for root in self._roots if target.startswith(root))
        is_under_a_root = any(f"{os.sep}." not in part for part in below)
        return "actions" if self._ACTIONS in path or is_under_a_root else "elsewhere"
