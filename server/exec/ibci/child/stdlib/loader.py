"""Builds each standard module when a program first uses it, and loads plugins."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .....analysis.effects import CALL_PLUGIN, LOAD_PLUGIN
from .....analysis.ibci.catalogue.modules import MODULE_MEMBERS
from .....analysis.ibci.types import Function
from .....analysis.lazy import cached_property
from ....system.paths import is_within, shown
from ...faults import Fault
from ...wire import Requests
from ..runtime.machine import Machine
from ..runtime.members import as_declared
from ..values.recorded import FUNCTION_MARK

if TYPE_CHECKING:
    from ..sandbox import Sandbox
    from .file_module import Files


class ModuleLoader:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._parent = machine.parent
        self._effects = machine.effects

    @cached_property
    def _sandbox(self) -> Sandbox:
        from ..sandbox import Sandbox

        job = self._machine.job

        def is_protected(path: Path) -> bool:
            # A git hook would run whatever a model wrote, at the user's next commit.
            is_git = job["is_child"] and ".git" in map(str.casefold, path.parts)
            return is_git or any(is_within(path, Path(one)) for one in job["protected"])

        self._parent.request(Requests.approve_read, job["root"])
        return Sandbox(Path(job["entry"]).parent, Path(job["root"]), is_protected)

    @cached_property
    def _files(self) -> Files:
        from .file_module import Files

        def write_buffer(path: Path, text: str) -> None:
            self._parent.request(Requests.write_buffer, str(path), text)

        files = Files(
            self._sandbox,
            self._effects.approve,
            lambda path: self._parent.request(Requests.read_buffer, str(path)),
            write_buffer,
            self._parent.warn,
        )
        self._guard("file", files)
        recalled_write = files.write

        def write(path: object, text: object) -> None:
            """A replay writes no file, but `ihost` may be about to run this one."""
            recalled_write(path, text)
            with suppress(Fault):
                write_buffer(self._sandbox.path(path), str(text))

        if self._effects.is_replay:
            files.write = write  # type: ignore[method-assign]
        return files

    def _guard(self, module: str, implementation: object) -> None:
        """Replaces the methods in place, because one built-in may call another."""
        for name, symbol in MODULE_MEMBERS[module].items():
            if isinstance(symbol.type, Function):
                function = self._effects.guarded(
                    f"{module}.{name}", symbol.type, getattr(implementation, name)
                )
                setattr(implementation, name, function)

    def _implementation(self, name: str) -> object:
        machine = self._machine
        arguments: dict[str, Callable[[], tuple[object, ...]]] = {
            "ai": lambda: (machine,),
            "csv": lambda: (self._files,),
            "editor": lambda: (self._parent,),
            "idbg": lambda: (machine,),
            "ihost": lambda: (machine, self._sandbox, self._files),
            "isys": lambda: (machine, self._sandbox),
            "json": lambda: (machine.print_line,),
            "net": lambda: (self._effects.approve,),
            "pipeline": lambda: (self._parent,),
        }
        if name == "file":
            return self._files
        module = import_module(f".{name}_module", __package__)
        implementation = getattr(module, name.capitalize())(*arguments.get(name, tuple)())
        self._guard(name, implementation)
        return implementation

    def standard_module(self, name: str) -> dict[str, object]:
        """A program can reach only the members that the catalogue declares."""
        implementation, members = self._implementation(name), {}
        for symbol in MODULE_MEMBERS[name].values():
            member = getattr(implementation, symbol.name)
            members[symbol.name] = as_declared(member, symbol) if symbol.kind == "function" else member
        return members

    def plugin(self, path: Path) -> dict[str, object]:
        """A replay does not load the plugin, because loading runs its code."""
        members: dict[str, Any] = {}

        def load() -> dict[str, object]:
            from ..plugins.loading import load_plugin, load_plugin_file
            from ..plugins.packages import add_package_folders

            self._effects.approve(LOAD_PLUGIN.permissions_for(shown(path))[0])
            # A `__pycache__` in the plugin's folder would change what the user has approved.
            sys.dont_write_bytecode = True
            add_package_folders()
            members.update(load_plugin(path) if path.is_dir() else load_plugin_file(path))
            return {name: FUNCTION_MARK if callable(value) else value for name, value in members.items()}

        def call(name: str, *arguments: object) -> object:
            def do() -> object:
                # If the plugin crashes the process, the user has still seen what was printed before.
                self._parent.flush()
                return members[name](*arguments)

            return self._effects.perform(
                CALL_PLUGIN, f"{path.stem}.{name}", do, arguments, captures_output=True
            )

        found: Any = self._effects.perform(LOAD_PLUGIN, f"import {path.stem}", load, captures_output=True)
        return {
            name: partial(call, name) if value == FUNCTION_MARK else value for name, value in found.items()
        }
