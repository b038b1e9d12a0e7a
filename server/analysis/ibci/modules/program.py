"""A module with everything that it imports."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ...lru_cache import LruCache
from ...project import Found, Project
from ..catalogue.modules import MODULE_MEMBERS
from ..checking.environment import OPEN, Key
from ..syntax.chunks import Chunk
from ..types import UNKNOWN, Instance, Symbol
from .module import Definition, Module
from .plugins import read_spec

# Comparing each unknown name with every name of a large file would take quadratic time.
_NEIGHBOURS = 50
_OPEN_MODULE = {OPEN: Symbol(OPEN, "variable", UNKNOWN)}


def normalised(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return re.sub(r"\r\n?", "\n", text) if "\r" in text else text


Memory = LruCache[list[Chunk]]
"""The statements of each file's last analysis, for the next one to reuse."""


class Program:
    def __init__(
        self,
        project: Project,
        memory: Memory,
        key: str,
        text: str,
        predefined: Sequence[Symbol] = (),
        is_draft: bool = False,
    ) -> None:
        """A draft, such as the text with a mark at the cursor, leaves the memory of its file alone."""
        self.project = project
        self.modules: dict[str, Module] = {}
        self.plugins: dict[str, dict[str, Symbol]] = {}
        self.submodules: dict[str, dict[str, Symbol]] = {}
        self.selection: str | None = None
        """What previews take `editor.selection()` to give."""
        self._memory = memory
        self._unfinished: list[str] = []
        self._exports: dict[str, dict[str, Symbol]] = {}
        self.entry = self._analyse(key, text, predefined, is_draft)

    @property
    def depth(self) -> int:
        return len(self._unfinished)

    def _analyse(
        self, key: str, text: str, predefined: Sequence[Symbol] = (), is_draft: bool = False
    ) -> Module:
        module = self.modules[key] = Module(self, key, normalised(text))
        self._unfinished.append(key)
        earlier = self._memory.get(key) or []
        try:
            module.analyse(earlier, predefined)
            earlier = []
        finally:
            # A cancelled analysis keeps its finished chunks, and the earlier ones that it did not reach.
            if not is_draft:
                chunks = [placed.chunk for placed in module.placed]
                self._memory.put(key, list(dict.fromkeys(chunks + earlier)))
        self._unfinished.pop()
        return module

    def load(self, found: Found) -> str:
        """Gives the module's description."""
        if found.kind == "plugin":
            spec = read_spec(found.text)
            self.plugins[found.key] = _OPEN_MODULE if spec.members is None else spec.members
            return spec.doc
        if found.kind == "source" and found.key not in self.modules:
            self._analyse(found.key, found.text)
        return ""

    def exports(self, key: str) -> dict[str, Symbol]:
        """A module that is still being analysed, in a cycle of imports, may turn out to have anything."""
        if key in self._unfinished:
            return _OPEN_MODULE
        if key in self.modules and key not in self._exports:
            module = self.modules[key]
            is_damaged = any(placed.chunk.lost_names for placed in module.placed) or module.environment.get(
                ("lost", OPEN)
            )
            self._exports[key] = module.symbols() | (_OPEN_MODULE if is_damaged else {})
        own = MODULE_MEMBERS.get(key) or self.plugins.get(key) or self._exports.get(key, {})
        return self.submodules[key] | own if key in self.submodules else own

    def definition(self, origin: tuple[str, str]) -> Definition | None:
        module = self.modules.get(origin[0])
        return module.definitions.get(origin[1]) if module else None

    def answer(self, key: Key) -> object:
        match key:
            case "export", (str(module), str(name)):
                return self.exports(module).get(name)
            case "class", Instance(module=module) if module in self.modules:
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
