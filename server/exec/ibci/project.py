"""Finds a program's modules and plugins on disk, or in an editor's buffers."""

from contextlib import suppress
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.ibci.modules.plugins import read_spec
from ...analysis.languages import PROGRAM_SUFFIX
from ...analysis.lazy import cached_property
from ...analysis.messages import tr
from ...analysis.project import Found
from ..system.paths import exists, is_file, is_folder, real
from ..workflow import Setup
from .child.sandbox import PLUGIN_FOLDERS

_ROOT_FOLDERS = ("plugins", "ibci_modules", ".ibci")
_ROOT_FILES = ("ibci.json", "ibci.lock", "project.ibci")


def root_of(entry: Path) -> Path:
    for folder in entry.parents:
        if any(is_folder(folder / name) for name in _ROOT_FOLDERS) or any(
            is_file(folder / name) for name in _ROOT_FILES
        ):
            return folder
    return entry.parent


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, UnicodeEncodeError):
        return []


class DiskProject:
    def __init__(self, root: Path, setup: Setup) -> None:
        self.root = real(root)
        self._setup = setup
        self._buffer = setup.buffer

    def pipeline_names(self) -> list[str]:
        return [pipeline.title for pipeline in self._setup.pipelines()]

    def _text(self, path: Path) -> str:
        return self._setup.text_of(path).removeprefix("\ufeff")

    @cached_property
    def _plugins(self) -> dict[str, Found]:
        found = {path.stem: Found("plugin", str(real(path))) for path in self._setup.plugin_files}
        for parent in PLUGIN_FOLDERS if self._setup.has_plugin_folders else ():
            for folder in _children(self.root / parent):
                with suppress(IntentlyError):
                    if is_file(folder / "_spec.py"):
                        spec = self._text(folder / "_spec.py")
                        found.setdefault(
                            read_spec(spec).name or folder.name, Found("plugin", str(folder), spec)
                        )
        return found

    def _folder(self, importer: str, dots: int, path: tuple[str, ...]) -> Path:
        start = Path(importer).parent.joinpath(*[".."] * (dots - 1)) if dots else self.root
        return start.joinpath(*path)

    def _incomplete_plugin(self, name: str) -> Found | None:
        """Finds Python code of this name that the user probably meant as a plugin."""
        spec = tr("a _spec.py that lists its functions (see docs/plugins.md)")
        for parent in (*PLUGIN_FOLDERS, "") if self._setup.has_plugin_folders else ():
            home = f"{parent or PLUGIN_FOLDERS[0]}/{name}"
            folder, file = self.root / parent / name, self.root / parent / f"{name}.py"
            if parent and is_file(folder / "_spec.py"):
                declared = next((key for key, one in self._plugins.items() if one.key == str(folder)), None)
                advice = declared and tr(
                    "The _spec.py in {home} names that plugin `{declared}`. Import that name.",
                    home=home,
                    declared=declared,
                )
            elif parent and is_folder(folder):
                advice = tr(
                    "{home} is not a plugin yet. It needs an __init__.py, and {spec}.", home=home, spec=spec
                )
            elif is_file(file):
                written = file.relative_to(self.root).as_posix()
                advice = tr(
                    "{written} is not a plugin, because a plugin is a folder. "
                    "Move it to {home}/__init__.py and add {spec}, or run with `--plugin {written}`.",
                    written=written,
                    home=home,
                    spec=spec,
                )
            else:
                continue
            return Found("incomplete plugin", str(folder), advice) if advice else None
        return None

    def find(self, importer: str, dots: int, path: tuple[str, ...]) -> Found | None:
        if not dots and len(path) == 1 and path[0] in self._plugins:
            return self._plugins[path[0]]
        if not all(path):
            return None
        folder = self._folder(importer, dots, path)
        files = [
            *([folder.with_name(folder.name + PROGRAM_SUFFIX)] if path else []),
            folder / f"__init__{PROGRAM_SUFFIX}",
        ]
        file = next((real(file) for file in files if exists(file) or self._buffer(file) is not None), None)
        if not (file or real(folder)).is_relative_to(self.root):
            return Found("outside", str(file or folder), str(self.root))
        if file is None:
            holds_modules = any(
                child.suffix == PROGRAM_SUFFIX or is_folder(child) for child in _children(folder)
            )
            if holds_modules:
                return Found("package", str(real(folder)))
            return self._incomplete_plugin(path[0]) if not dots and len(path) == 1 else None
        try:
            return Found("source", str(file), self._text(file))
        except IntentlyError as error:
            return Found("unreadable", str(file), str(error))

    def names_in(self, importer: str, dots: int, path: tuple[str, ...]) -> list[str]:
        folder = real(self._folder(importer, dots, path))
        names = [] if dots or path else list(self._plugins)
        for child in _children(folder) if folder.is_relative_to(self.root) else ():
            is_module = child.suffix == PROGRAM_SUFFIX and str(child) != importer and child.stem != "__init__"
            if child.stem.isidentifier() and (
                is_module or any(inner.suffix == PROGRAM_SUFFIX for inner in _children(child))
            ):
                names.append(child.stem)
        return names


def project_of(entry: Path, setup: Setup) -> DiskProject:
    return DiskProject(setup.root or root_of(entry), setup)
