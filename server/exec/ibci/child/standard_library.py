"""Builds each standard module when a program first uses it, and loads plugins."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....analysis.ibci.catalogue.modules import MODULE_MEMBERS
from ....analysis.lazy import cached_property
from ..faults import Fault
from .outside import journal_module
from .runtime.members import as_declared
from .runtime.objects import PREFIX

if TYPE_CHECKING:
    from .runtime.machine import Machine
    from .sandbox import Sandbox
    from .stdlib.file_module import Files

_A_FUNCTION = "‹a function›"


class Standard:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._parent = machine.parent

    @cached_property
    def _sandbox(self) -> Sandbox:
        from .sandbox import Sandbox

        job = self._machine.job

        def is_protected(path: Path) -> bool:
            # A hook there would run whatever a model wrote, at the user's next commit.
            is_git = job["is_child"] and ".git" in map(str.casefold, path.parts)
            return is_git or any(map(path.is_relative_to, job["protected"]))

        self._parent.ask("permit_root")
        return Sandbox(Path(job["entry"]).parent, Path(job["root"]), is_protected)

    @cached_property
    def _files(self) -> Files:
        from .stdlib.file_module import Files

        ask = self._parent.ask
        files = Files(
            self._sandbox,
            self._parent.permit,
            lambda path: ask("buffer", str(path)),
            lambda path, text: ask("write_buffer", str(path), text),
        )
        happenings = self._machine.happenings
        journal_module("file", files, happenings, self._parent.tell)
        recalled_write = files.write

        def write(path: object, text: object) -> None:
            """A replay writes no file, but `ihost` may be about to run this one."""
            recalled_write(path, text)
            with suppress(Fault):
                ask("write_buffer", str(self._sandbox.path(path)), str(text))

        if happenings.is_replay:
            files.write = write  # type: ignore[method-assign]
        return files

    def _implementation(self, name: str) -> object:
        machine, parent = self._machine, self._parent
        arguments: dict[str, Callable[[], tuple[object, ...]]] = {
            "ai": lambda: (machine,),
            "editor": lambda: (parent,),
            "idbg": lambda: (machine,),
            "ihost": lambda: (machine, self._sandbox, self._files),
            "isys": lambda: (machine, self._sandbox),
            "json": lambda: (machine.print_line,),
            "net": lambda: (lambda deed: parent.ask("permit_network", deed),),
            "pipeline": lambda: (parent,),
        }
        if name == "file":
            return self._files
        module = import_module(f".stdlib.{name}_module", __package__)
        implementation = getattr(module, name.capitalize())(*arguments.get(name, tuple)())
        journal_module(name, implementation, machine.happenings, parent.tell)
        return implementation

    def load(self, name: str, variables: dict[str, Any]) -> None:
        """Only what the catalogue declares is reachable."""
        implementation = self._implementation(name)
        for symbol in MODULE_MEMBERS[name].values():
            member = getattr(implementation, symbol.name)
            variables[PREFIX + symbol.name] = (
                as_declared(member, symbol) if symbol.kind == "function" else member
            )

    def plugin(self, path: Path) -> dict[str, object]:
        """A replay does not load it, as that runs its code."""
        members: dict[str, Any] = {}

        def load() -> dict[str, object]:
            from .plugins.loading import load_plugin, load_plugin_file

            self._parent.ask("permit_plugin", str(path))
            # A `__pycache__` in the plugin's folder would change what the user has approved.
            sys.dont_write_bytecode = True
            members.update(load_plugin(path) if path.is_dir() else load_plugin_file(path))
            return {name: _A_FUNCTION if callable(value) else value for name, value in members.items()}

        def function(name: str) -> object:
            def call(*arguments: object) -> object:
                # If the plugin crashes the process, what was printed before it has still been seen.
                self._parent.flush()
                return members[name](*arguments)

            return journalled("effect", f"{path.stem}.{name}", call, prints=True)

        journalled = self._machine.happenings.journalled
        found: Any = journalled("read", f"import {path.stem}", load, prints=True)()
        return {name: function(name) if value == _A_FUNCTION else value for name, value in found.items()}
