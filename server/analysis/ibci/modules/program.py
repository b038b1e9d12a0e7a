"""Loads a module with everything that it imports."""

import re
from collections.abc import Sequence

from ...lru_cache import LruCache
from ...project import Found, Project
from ..syntax.chunks import Chunk
from ..types import Symbol
from .module import OPEN_MODULE, Module, ModuleGraph
from .passes import ModulePasses
from .plugins import read_spec


def normalised(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return re.sub(r"\r\n?", "\n", text) if "\r" in text else text


Memory = LruCache[list[Chunk]]
"""The chunks of each file's last analysis, which the next analysis reuses."""


class Program(ModuleGraph):
    def __init__(
        self,
        project: Project,
        memory: Memory,
        key: str,
        text: str,
        predefined: Sequence[Symbol] = (),
        is_temporary: bool = False,
    ) -> None:
        """Analyses the program. A temporary text, such as one with a mark at the cursor, is not cached."""
        super().__init__(project)
        self._memory = memory
        self.entry = self._analyse(key, text, predefined, is_temporary)

    def _analyse(
        self, key: str, text: str, predefined: Sequence[Symbol] = (), is_temporary: bool = False
    ) -> Module:
        module = self.modules[key] = Module(self, key, normalised(text))
        passes, earlier = ModulePasses(module, self._load), self._memory.get(key) or []
        self.import_stack.append(key)
        try:
            passes.parse(earlier)
            earlier = []
        finally:
            # A cancelled parse keeps the chunks that it finished, and all the earlier ones.
            if not is_temporary:
                chunks = [placed.chunk for placed in module.placed]
                self._memory.put(key, list(dict.fromkeys(chunks + earlier)) if earlier else chunks)
        passes.declare(predefined)
        passes.check()
        self.import_stack.pop()
        return module

    def _load(self, found: Found) -> str:
        """Analyses an imported module or plugin, and returns its description."""
        if found.kind == "plugin":
            spec = read_spec(found.text)
            self.plugins[found.key] = OPEN_MODULE if spec.members is None else spec.members
            return spec.doc
        if found.kind == "source" and found.key not in self.modules:
            self._analyse(found.key, found.text)
        return ""
