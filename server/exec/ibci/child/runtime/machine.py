"""One run of a program: its modules, and the names that compiled code calls."""

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, Protocol

from .....analysis.ibci.catalogue.builtins import FUNCTIONS, TYPE_DOCS
from .....analysis.ibci.catalogue.modules import MODULES
from .....analysis.ibci.catalogue.printing import interpolated, printed
from .....analysis.ibci.types import Function
from .....analysis.messages import tr
from ...faults import Fault
from ...wire import Ending, Notifications, Place, Requests
from ..connection import ParentConnection
from ..values.plain_data import NotPlain, copied
from . import exceptions, objects, operations
from .attempts import Handlers
from .changes import Changes
from .effects import ProgramEffects
from .intents import IntentContext, Live
from .members import Members, as_declared
from .model_calls import ModelCalls
from .named_arguments import call_with_names
from .objects import PREFIX, Class, Module
from .reports import places_of, program_frames, report_of, shown_place
from .sequence_functions import SEQUENCE_FUNCTIONS
from .targets import Target

_PLAIN_HELPERS: tuple[Any, ...] = (
    type, int, float, bool, str, list, dict, tuple, len, globals, Exception, interpolated,
    objects.Super, objects.settled, objects.truth, call_with_names,
    exceptions.Raised, exceptions.Break, exceptions.Continue, exceptions.caught,
    operations.captured, operations.check_store, operations.compare, operations.divide,
    operations.matches, operations.misplaced, operations.negation, operations.not_given,
    operations.number_range, operations.power, operations.remainder, operations.to_str, operations.items_of,
    operator.is_,
)  # fmt: skip


class Loader(Protocol):
    """Provides the members of the modules that are written in Python."""

    def standard_module(self, name: str) -> dict[str, object]: ...

    def plugin(self, path: Path) -> dict[str, object]: ...


class Observer(Protocol):
    """The debugger's part of the process."""

    def at_start(self) -> None: ...

    def at_end(self, exit_code: int) -> None: ...

    def at_failure(self, error: Exception, report: str) -> None: ...


class Machine:
    def __init__(self, parent: ParentConnection, loader: Callable[["Machine"], Loader]) -> None:
        self.job = parent.job
        self.parent = parent
        self.observer: Observer | None = None
        self.live = Live(self.place)
        self.handlers = Handlers(self.live)
        self.effects = ProgramEffects(parent, self.place)
        self.calls = ModelCalls(parent, self.handlers, self.place)
        built_in = (*exceptions.EXCEPTION_CLASSES, objects.ENUM, self.live.context_class)
        self.classes: dict[tuple[str, str], Class] = {("", kind.name): kind for kind in built_in}
        self._loader = loader(self)
        self._modules = {name: Module(name, partial(self._load, name)) for name in MODULES}
        casts = operations.Casts(self.handlers.fail)
        self.changes = Changes(self.handlers)
        self._members = Members(casts, self.changes if self.job["has_handlers"] else None)
        if self.job["has_handlers"]:
            self.changes.watch_fields()
        self._names = self._helpers(casts) | self._built_ins(casts)

    def _helpers(self, casts: operations.Casts) -> dict[str, object]:
        return {helper.__name__: helper for helper in _PLAIN_HELPERS} | {
            "MISSING": objects.MISSING,
            "UNCERTAIN": objects.UNCERTAIN,
            "live": self.live,
            "handlers": self.handlers,
            "calls": self.calls,
            "machine": self,
            "cast": casts.cast,
            "to_int": casts.to_int,
            "to_float": casts.to_float,
            "member": self._members.get,
            "set_member": self._members.set,
            "set_item": self.changes.set_item,
            "method_table": self._members.table,
        }

    def _built_ins(self, casts: operations.Casts) -> dict[str, object]:
        functions: dict[str, Any] = {
            "print": lambda *values: self.print_line(" ".join(map(printed, values))),
            "len": len,
            "range": operations.range_list,
            "input": lambda prompt="": self.parent.request(Requests.read_line, printed(prompt), True),
            "get_self_source": lambda: self.job["source"],
            **SEQUENCE_FUNCTIONS,
        }
        for name, symbol in FUNCTIONS.items():
            assert isinstance(symbol.type, Function)
            functions[name] = self.effects.guarded(name, symbol.type, functions[name])
        names: dict[str, object] = {
            **{name: as_declared(functions[name], symbol) for name, symbol in FUNCTIONS.items()},
            **{name: operations.BuiltinType(name, casts) for name in TYPE_DOCS},
            **{kind.name: kind for kind in self.classes.values()},
            **self._modules,
        }
        return {PREFIX + name: value for name, value in names.items()}

    def observe(self, observer: Observer, *hooks: Callable[..., object]) -> None:
        """Compiled code calls each hook by its name."""
        self.observer = observer
        self._names |= {hook.__name__: hook for hook in hooks}

    def print_line(self, text: str) -> None:
        self.parent.write(text + "\n")

    def frames(self) -> list[FrameType]:
        return list(self._frames())

    def frame(self) -> FrameType:
        return next(self._frames())

    def _frames(self) -> Iterator[FrameType]:
        """An item of a batch has a thread of its own, but was called from where the batch is."""
        yield from program_frames(sys._getframe(), self.job["code"])
        if self.calls.batch:
            yield from program_frames(self.calls.batch.caller, self.job["code"])

    def place(self) -> Place:
        frame = self.frame()
        return frame.f_code.co_filename, frame.f_lineno

    def define_class(
        self,
        key: tuple[str, str],
        parent: object,
        fields: dict[str, objects.Default],
        methods: dict[str, object],
    ) -> Class:
        name = key[1].rpartition(".")[2]
        if not isinstance(parent, Class | None):
            raise Fault(tr("The parent of `{name}` must be a class.", name=name))
        self.handlers.has_snapshots |= f"{PREFIX}__snapshot__" in {*fields, *methods}
        self.classes[key] = Class(name, parent, fields, methods)
        return self.classes[key]

    def class_at(self, key: tuple[str, str]) -> Class:
        if key not in self.classes:
            raise Fault(
                tr("The class `{name}` is not defined yet. Move it above its first use.", name=key[1])
            )
        return self.classes[key]

    def target(self, description: bytes) -> Target:
        """`description` is a serialised `ReplyType`.

        Its classes are looked up now, as a function can redefine one.
        """
        return Target(description, self.class_at)

    def module(self, key: str) -> Module:
        if key not in self._modules:
            module = self._modules[key] = Module(Path(key).stem, partial(self._load, key))
            module.submodules = {
                name: self.module(inner) for name, inner in self.job["submodules"].get(key, {}).items()
            }
        return self._modules[key]

    def run_module(self, key: str) -> dict[str, Any]:
        return self.module(key).variables

    def import_all(self, key: str, variables: dict[str, object]) -> None:
        exported = self.run_module(key).items()
        variables.update(
            {name: objects.settled(value) for name, value in exported if name.startswith(PREFIX)}
        )

    def _load(self, key: str, variables: dict[str, Any]) -> None:
        if key in MODULES or key in self.job["plugins"]:
            members = self._loader.standard_module(key) if key in MODULES else self._loader.plugin(Path(key))
            variables.update({PREFIX + name: value for name, value in members.items()})
        elif key in self.job["code"]:
            variables["__builtins__"] = self._names
            if key == self.job["entry"]:
                variables.update({PREFIX + name: value for name, value in self.job["variables"].items()})
            outer, self.live.context = self.live.context, IntentContext()
            try:
                exec(self.job["code"][key], variables)
                variables["main"]()
            finally:
                self.live.context = outer

    def data_in(self, variables: dict[str, object]) -> dict[str, object]:
        """Returns copies of the variables that hold only scalars and containers."""
        data = {}
        for name, value in list(variables.items()):
            with suppress(NotPlain, exceptions.Raised):
                if name.startswith(PREFIX):
                    data[name.removeprefix(PREFIX)] = copied(objects.settled(value))
        return data

    def _run_entry(self) -> int:
        """Returns the exit code."""
        try:
            self.run_module(self.job["entry"])
        except exceptions.Exit as request:
            return request.code
        return 0

    def run(self) -> Ending:
        if self.observer:
            self.observer.at_start()
        try:
            code = self._run_entry()
            self.calls.warn_of_unread_failures(shown_place)
            data = self.data_in(self.module(self.job["entry"]).variables) if self.job["is_child"] else {}
            if self.observer:
                self.observer.at_end(code)
            return Ending(error=None, variables=data, exit_code=code)
        except Exception as error:
            if places := places_of(error, self.job["code"]):
                self.parent.notify(Notifications.record_failure, places)
            report = report_of(error, self.job["code"])
            self.calls.parse_arrived_replies()
            if self.observer:
                self.observer.at_failure(error, report[0])
            return Ending(error=report, variables={}, exit_code=1)
