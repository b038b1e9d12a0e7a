"""Writes the files of a step with `save`."""

import os
import sys
from pathlib import Path

from ...analysis.effects import SAVE_FILES
from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.saving import bad_path, check_distinct, fixed_folder, leaves, save_paths
from ...analysis.vibe.syntax.template import Template
from ..system.files import write_file
from ..system.paths import exists, is_file, is_folder, name_fault, real
from ..traces.records import SAVE, Site
from ..trust.effects import EffectRunner

_IGNORES_CASE = sys.platform in ("darwin", "win32")


class SaveFailed(Exception):
    """It is no IntentlyError, so that the item is not skipped, and its good reply is kept for reuse."""

    def __init__(self, index: int, cause: IntentlyError) -> None:
        super().__init__(str(cause))
        self.index = index
        self.cause = cause


def _obstacle(target: Path) -> str | None:
    if exists(target) and not is_file(target):
        return tr("is a folder or a device. Remove it, or change `save`")
    nearest = next(parent for parent in target.parents if exists(parent))
    if not is_folder(nearest):
        return tr("needs a folder at {path}, which is a file. Remove it, or change `save`", path=nearest)
    if not all(os.access(one, os.W_OK) for one in (nearest, target) if exists(one)):
        return tr("cannot be written. Check the permissions of the file and its folder")
    return None


def checked_paths(template: Template, items: Items, directory: Path | None) -> dict[int, str]:
    """Also finds the faults that only the disk shows, unless `directory` is None, as in a replay."""
    paths = save_paths(template, items)
    if directory is None:
        return paths
    folder = fixed_folder(template)
    root, places = real(directory / folder), {}
    for index, path in paths.items():
        if fault := name_fault(directory / path):
            raise bad_path(path, index, tr("cannot be written: {reason}", reason=fault))
        target = real(directory / path)
        if fault := _obstacle(target) if target.is_relative_to(root) else leaves(folder):
            raise bad_path(path, index, fault)
        places[index] = target.as_posix().casefold() if _IGNORES_CASE else target.as_posix()
    check_distinct(places, paths)
    return paths


class SavedFiles:
    def __init__(self, paths: dict[int, str], directory: Path, site: Site, effects: EffectRunner) -> None:
        self._paths = paths
        self._directory = directory
        self._site = site
        self._effects = effects

    def save(self, index: int, output: str) -> None:
        name = self._paths[index]
        asked = {"operator": f"{SAVE}:{name}", "input": output}
        try:
            self._effects.perform_now(SAVE_FILES, self._site, asked, lambda: self._write(name, output))
        except IntentlyError as error:
            raise SaveFailed(index, error) from None

    def _write(self, name: str, text: str) -> str:
        path, host = real(self._directory / name), self._effects.host
        if host.buffer(path) is not None:
            host.write_buffer(path, text)
            return name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise IntentlyError(
                tr(
                    "Could not make the folder {path}: {cause}.",
                    path=path.parent,
                    cause=error.strerror,
                )
            ) from None
        write_file(path, text)
        return name
