"""Finds workflows by name. It reads the folders afresh each time, so no change needs a restart."""

from dataclasses import replace
from pathlib import Path

from ...analysis.config.model import Group
from ...analysis.diagnostics import Advice, Diagnostic, FileCode, did_you_mean
from ...analysis.errors import IntentlyError, UsageError
from ...analysis.interface import AnalysisInputs
from ...analysis.languages import SUFFIXES, is_case, is_program
from ...analysis.lazy import cached_property
from ...analysis.messages import tr
from ...analysis.samples import SampleSources
from ..system.config_file import config_or_problem
from ..system.files import files_in
from ..system.paths import SEPARATORS, exists, is_file, is_folder, real, shown
from ..workflow import Setup
from .clones import clone_folder, ensure_clone
from .entry import LibraryEntry, entry_at
from .languages import analysis_inputs
from .search_roots import Locations, SearchRoot, search_roots_for, workspace_around


def _is_offered(path: Path) -> bool:
    return not (is_case(path.name) or (is_program(path.name) and path.name.startswith("_")))


class Library:
    def __init__(self, workspaces: list[Path], directory: Path, setup: Setup | None = None) -> None:
        self.config, self.config_problem = config_or_problem()
        self.search_roots = search_roots_for(self.config, workspaces, directory)
        self.setup = replace(setup or Setup(), pipelines=self.pipelines)
        self._workspaces = workspaces
        self._directory = directory
        self._problems: dict[SearchRoot | None, dict[Path, list[Diagnostic]]] = {}

    @classmethod
    def around(cls, directory: Path, setup: Setup | None = None) -> "Library":
        """Makes the library that a command sees from that folder."""
        workspace = workspace_around(directory)
        return cls([workspace] if workspace else [], directory, setup)

    @cached_property
    def locations(self) -> Locations:
        return Locations(self.search_roots)

    def inputs_for(self, path: Path | None, samples: SampleSources, name: str = "") -> AnalysisInputs:
        """Returns what the analysis of a file may know besides its text."""
        location = self.locations.of(path) if path else "elsewhere"
        return analysis_inputs(location, path, self.setup, name, samples, (self.config, self.config_problem))

    def with_setup(self, setup: Setup) -> "Library":
        return Library(self._workspaces, self._directory, setup)

    def seen_from(self, directory: Path) -> "Library":
        """Returns this library if its workspaces hold the folder, or else that of the folder's workspace."""
        workspace = workspace_around(directory)
        is_covered = any(directory.is_relative_to(folder) for folder in self._workspaces)
        return self if is_covered or workspace is None else Library([workspace], directory, self.setup)

    def opened(self, path: Path) -> LibraryEntry:
        """Loads a file that is open in an editor. It needs approval, unless it is in a trusted folder."""
        workspace = next((folder for folder in self._workspaces if path.is_relative_to(folder)), path.parent)
        theirs = SearchRoot(path.parent, "workspace", workspace=workspace)
        search_root = next(
            (
                search_root
                for search_root in self.search_roots
                if real(path).is_relative_to(search_root.folder)
            ),
            theirs,
        )
        return entry_at(path, search_root, self.setup)

    def _entries_in(self, search_root: SearchRoot) -> list[LibraryEntry]:
        # Links in a workspace are not followed, because one to the root folder would scan the whole disk.
        paths = files_in(search_root.folder, SUFFIXES, follows_links=search_root.workspace is None)
        entries = [entry_at(path, search_root, self.setup) for path in paths if _is_offered(path)]
        by_name: dict[str, list[LibraryEntry]] = {}
        for entry in entries:
            by_name.setdefault(entry.loaded.name, []).append(entry)
        for entry in (entry for entry in entries if entry.loaded.name):
            if rival := next((other for other in by_name[entry.name] if other is not entry), None):
                _add(
                    entry,
                    FileCode.NAME_CLASH,
                    tr("{path} is named `{name}` too. Rename one.", path=shown(rival.path), name=entry.name),
                )
            elif search_root.group and entry.name == search_root.group.name:
                _add(
                    entry, FileCode.NAME_CLASH, tr("A pipeline may not be named like its group. Rename one.")
                )
        return entries

    @cached_property
    def top_level(self) -> list[LibraryEntry]:
        entries: list[LibraryEntry] = []
        for search_root in (search_root for search_root in self.search_roots if search_root.group is None):
            taken = {entry.name: entry for entry in reversed(entries)}
            for entry in self._entries_in(search_root):
                if winner := taken.get(entry.name):
                    owner = tr("The starter") if winner.is_starter else shown(winner.path)
                    _add(
                        entry,
                        FileCode.SHADOWED,
                        tr(
                            "{winner} has the name `{name}` and wins. Rename this one.",
                            winner=owner,
                            name=entry.name,
                        ),
                    )
                elif self.group_root(entry.name):
                    code = FileCode.NAME_CLASH if search_root.origin == "user" else FileCode.SHADOWED
                    _add(
                        entry,
                        code,
                        tr("A group in the config is named `{name}` too. Rename one.", name=entry.name),
                    )
                entries.append(entry)
        return entries

    @property
    def unshadowed(self) -> list[LibraryEntry]:
        return [entry for entry in self.top_level if not entry.why_shadowed]

    @property
    def shadowed(self) -> list[LibraryEntry]:
        """The workflows that lost their name. Starters are left out, as users replace them on purpose."""
        return [entry for entry in self.top_level if entry.why_shadowed and not entry.is_starter]

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.config.groups

    def group_named(self, name: str) -> Group | None:
        return next((group for group in self.groups if group.name == name), None)

    def group_root(self, name: str) -> SearchRoot | None:
        return next(
            (
                search_root
                for search_root in self.search_roots
                if search_root.group and search_root.group.name == name
            ),
            None,
        )

    def in_group(self, name: str) -> list[LibraryEntry]:
        """Returns the group's workflows. A git group that has not been cloned has none."""
        search_root = self.group_root(name)
        return self._entries_in(search_root) if search_root else []

    def offered(self) -> list[LibraryEntry]:
        return self.unshadowed + [entry for group in self.groups for entry in self.in_group(group.name)]

    def pipelines(self) -> list[LibraryEntry]:
        return [entry for entry in self.offered() if not is_program(entry.path.name)]

    def _problems_by_path(self, search_root: SearchRoot | None) -> dict[Path, list[Diagnostic]]:
        """Indexes the problems of a group's folder, or of the top level if `search_root` is None."""
        if search_root not in self._problems:
            entries = self._entries_in(search_root) if search_root else self.top_level
            own = (entry for entry in reversed(entries) if not entry.is_starter)
            self._problems[search_root] = {real(entry.path): entry.problems for entry in own}
        return self._problems[search_root]

    def problems_of(self, path: Path) -> list[Diagnostic]:
        """Returns the problems that come from other files, such as a name clash."""
        path = real(path)
        groups = (root for root in self.search_roots if root.group and path.is_relative_to(root.folder))
        indexes = map(self._problems_by_path, [None, *groups])
        return next((problems[path] for problems in indexes if path in problems), [])

    def _is_missing(self, group: Group) -> bool:
        search_root = self.group_root(group.name)
        return search_root is None or not is_folder(search_root.folder)

    def needs_clone(self, group: Group) -> bool:
        return group.git is not None and not is_folder(clone_folder(group.git, group.ref))

    async def fetch(self, group: Group) -> list[LibraryEntry]:
        """Returns the group's workflows, and first clones the group if that is needed."""
        if group.git:
            await ensure_clone(group.git, group.ref)
        entries = self.in_group(group.name)
        if not entries:
            place = tr("its repository") if group.git and not group.path else f"`{group.path}`"
            raise IntentlyError(
                tr(
                    "The group `{name}` is empty: {place} does not exist. Check its `path` in the config."
                    if self._is_missing(group)
                    else "The group `{name}` is empty: {place} holds no pipeline. "
                    "Check its `path` in the config.",
                    name=group.name,
                    place=place,
                )
            )
        return entries

    def group_of(self, title: str) -> Group | None:
        group_name, _, name = title.partition(" ")
        return self.group_named(group_name) if name else None

    def titled(self, title: str) -> LibraryEntry:
        group = self.group_of(title)
        return self.find(title.removeprefix(f"{group.name} "), group) if group else self.find(title)

    def file_named(self, target: str) -> LibraryEntry | None:
        """Loads a file that the user has named by its path. It runs without approval.

        A bare word is always a name, because an untrusted folder may hold a file of that name.
        """
        path = self._directory / target
        if not (
            target.lower().endswith(SUFFIXES) or (any(one in target for one in SEPARATORS) and is_file(path))
        ):
            return None
        if not exists(path):
            raise UsageError(tr("There is no file {path}.", path=target))
        return entry_at(path, SearchRoot(self._directory, "file"), self.setup)

    def text_of(self, path: Path) -> str:
        """Returns the text as the editor has it, or an empty text if the file no longer exists."""
        return self.setup.text_of(path) if is_file(path) or self.setup.buffer(path) else ""

    def find(self, name: str, group: Group | None = None) -> LibraryEntry:
        entries = self.in_group(group.name) if group else self.unshadowed
        if found := next((entry for entry in entries if entry.name == name), None):
            return found
        if group is None and self.config_problem:
            raise IntentlyError(
                tr(
                    "No pipeline is named `{name}`, and no group could be loaded. {problem}",
                    name=name,
                    problem=self.config_problem,
                )
            )
        known = [entry.name for entry in entries] + ([] if group else [other.name for other in self.groups])
        grouped = next((entry.title for entry in self.offered() if entry.name == name), None)
        listing = f"intently {group.name}" if group else "intently"
        advice = (
            Advice(tr("Did you mean `{match}`?", match=grouped))
            if grouped
            else did_you_mean(name, known, tr("`{command}` lists them.", command=listing))
        )
        raise UsageError(
            tr(
                "No pipeline in `{group}` is named `{name}`.{advice}",
                group=group.name,
                name=name,
                advice=advice,
            )
            if group
            else tr("No pipeline is named `{name}`.{advice}", name=name, advice=advice)
        )


def _add(entry: LibraryEntry, code: FileCode, message: str) -> None:
    entry.problems.append(Diagnostic(code, entry.loaded.name_span, message, code.severity))
