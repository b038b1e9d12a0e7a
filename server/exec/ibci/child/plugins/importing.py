"""Runs a plugin's Python files as modules of their own, always from source and with no `__pycache__`."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType

_PREFIX = "_intently_plugin_"
_serial_numbers = count()


class _UncachedLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Because no cache is read, the code that runs is the source that the user approved.
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _SubmoduleFinder:
    """Finds a plugin's submodules.

    It stays installed, because a plugin's function may import a sibling module when it is called.
    """

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path) if fullname.startswith(_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UncachedLoader(fullname, spec.loader.path)
        return spec


_FINDER = _SubmoduleFinder()


def import_afresh(file: Path) -> ModuleType:
    """Imports the file as a new module, so that runs share no state. An `__init__.py` becomes a package."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    name = f"{_PREFIX}{next(_serial_numbers)}"
    loader = _UncachedLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module
