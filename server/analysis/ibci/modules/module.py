"""An analysed file, and the set of files that import each other."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic
from ...lazy import cached_property
from ...project import Project
from ..catalogue.modules import MODULE_MEMBERS
from ..checking.environment import CLASS_KINDS, OPEN, Environment, Key, View
from ..checking.scopes import declared_names
from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import UNKNOWN, Instance, Symbol
from .placed import Placed

# Comparing each unknown name with every name of a large file would take quadratic time.
_NEIGHBOURS = 50
OPEN_MODULE = {OPEN: Symbol(OPEN, "variable", UNKNOWN)}
"""The exports of a module whose names are not all known."""


@dataclass(frozen=True)
class Definition:
    module: Module
    placed: Placed
    node: n.Statement


@dataclass
class ResolvedImport:
    """What one import statement loads and binds."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    bindings: list[tuple[n.Name | None, Symbol]] = field(default_factory=list)
    named: dict[n.Name, Symbol] = field(default_factory=dict)
    """What each name in the statement means."""
    source: str | None = None
    """The key of the module that `from` takes names from."""
    loads: list[str] = field(default_factory=list)
    """The keys of the modules that the statement runs, in order."""


def _declarations_in(chunk: Chunk) -> dict[str, n.Statement]:
    """Returns what the chunk declares, by its path from the chunk's own scope."""
    check_cancelled()
    found: dict[str, n.Statement] | None = chunk.memos.get("paths")
    if found is None:
        found, blocks = {}, [("", chunk.statements)]
        for prefix, block in blocks:
            for statement in n.statements_in(block):
                for name in declared_names(statement):
                    found.setdefault(prefix + name.text, statement)
                if isinstance(statement, n.Func | n.Class):
                    blocks.append((f"{prefix}{statement.name.text}.", statement.body))
        chunk.memos["paths"] = found
    return found


class Module:
    """One file of a program. `text` has LF line ends and no BOM."""

    def __init__(self, program: ModuleGraph, key: str, text: str) -> None:
        self.program = program
        self.key = key
        self.text = text
        self.environment = Environment(key, elsewhere=program.look_up)
        self.placed: list[Placed] = []
        """All chunks in source order, including those in the bodies of long definitions."""
        self.top_level: list[Placed] = []
        self.diagnostics: list[Diagnostic] = []
        """The diagnostics of the syntax, the imports and the types. Intents are checked separately."""
        self.imports: dict[n.Statement, ResolvedImport] = {}
        self.initial_names: set[str] = set()
        """The names that have a value before the module assigns any: imported and predefined names."""
        self._sorted_names: tuple[int, list[str]] = (0, [])

    def report(self, offset: int, found: Sequence[Diagnostic]) -> None:
        self.diagnostics += [replace(one, span=one.span.shifted(offset)) for one in found]

    @property
    def view(self) -> View:
        return View(self.environment)

    @cached_property
    def _top_level_declarations(self) -> dict[str, tuple[Placed, n.Statement]]:
        found: dict[str, tuple[Placed, n.Statement]] = {}
        for placed in self.top_level:
            for path, statement in _declarations_in(placed.chunk).items():
                found.setdefault(path, (placed, statement))
        return found

    @cached_property
    def _inner_declarations(self) -> dict[str, tuple[Placed, n.Statement]]:
        """The declarations in the bodies of long definitions."""
        found: dict[str, tuple[Placed, n.Statement]] = {}
        for header in self.top_level:
            prefix = f"{header.long_definition.name.text}." if header.long_definition else ""
            for placed in header.body:
                for path, statement in _declarations_in(placed.chunk).items():
                    found.setdefault(prefix + path, (placed, statement))
        return found

    def definition(self, path: str) -> Definition | None:
        """Finds a declaration by its path, such as `name`, `Class.member` or `function.inner`."""
        found = self._top_level_declarations.get(path)
        if found is None and "." in path:
            found = self._inner_declarations.get(path)
        return Definition(self, *found) if found else None

    @cached_property
    def classes(self) -> list[Instance]:
        keys = self.environment.entries
        return [one for kind, one in keys if kind == "is complete" and isinstance(one, Instance)]

    def symbols(self) -> dict[str, Symbol]:
        entries = self.environment.entries.items()
        return {
            str(name): symbol
            for (kind, name), symbol in entries
            if kind == "name" and isinstance(symbol, Symbol)
        }

    def sorted_names(self) -> list[str]:
        """Returns the module's names so far. Entries are never removed, so their count shows a change."""
        if self._sorted_names[0] != len(self.environment.entries):
            self._sorted_names = len(self.environment.entries), sorted(self.symbols())
        return self._sorted_names[1]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def line_of(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    @cached_property
    def by_chunk(self) -> dict[Chunk, Placed]:
        return {placed.chunk: placed for placed in self.placed}

    def placed_at(self, offset: int) -> Placed | None:
        index = bisect_right(self.placed, offset, key=lambda placed: placed.offset)
        return self.placed[index - 1] if index else None

    def walk(self) -> Iterator[tuple[Placed, n.Node]]:
        for placed in self.placed:
            for statement in placed.chunk.statements:
                yield from ((placed, node) for node in statement.walk())


class ModuleGraph:
    """The modules and plugins of a program, and what each of them exports."""

    entry: Module

    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules: dict[str, Module] = {}
        self.plugins: dict[str, dict[str, Symbol]] = {}
        self.submodules: dict[str, dict[str, Symbol]] = {}
        self.import_stack: list[str] = []
        """The keys of the modules that are being analysed."""
        self._exports: dict[str, dict[str, Symbol]] = {}

    def exports(self, key: str) -> dict[str, Symbol]:
        """Returns a module's names. In an import cycle they are not known yet, so any name is accepted."""
        if key in self.import_stack:
            return OPEN_MODULE
        if key in self.modules and key not in self._exports:
            module = self.modules[key]
            is_damaged = any(placed.chunk.lost_names for placed in module.placed) or module.environment.get(
                ("lost", OPEN)
            )
            self._exports[key] = module.symbols() | (OPEN_MODULE if is_damaged else {})
        own = MODULE_MEMBERS.get(key) or self.plugins.get(key) or self._exports.get(key, {})
        return self.submodules[key] | own if key in self.submodules else own

    def definition(self, origin: tuple[str, str]) -> Definition | None:
        module = self.modules.get(origin[0])
        return module.definition(origin[1]) if module else None

    def look_up(self, key: Key) -> object:
        """Answers the keys that are not in a module's own environment."""
        match key:
            case "export", (str(module), str(name)):
                return self.exports(module).get(name)
            case "member", (str(module), _, _) if module in self.modules:
                return self.modules[module].environment.entries.get(key)
            case kind, Instance(module=module) if kind in CLASS_KINDS and module in self.modules:
                return self.modules[module].environment.entries.get(key)
            case "names", str(module):
                return tuple(sorted(self.exports(module)))
            case "names near", (str(module), str(word)):
                names = self.modules[module].sorted_names()
                start = max(min(bisect_left(names, word) - _NEIGHBOURS, len(names) - 2 * _NEIGHBOURS), 0)
                return tuple(names[start : start + 2 * _NEIGHBOURS])
            case "pipelines", _:
                return tuple(self.project.pipeline_names())
        return None
