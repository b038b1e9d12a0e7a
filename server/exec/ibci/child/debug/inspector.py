"""Answers the debugger's queries."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from types import FunctionType
from typing import Any

from .....analysis.messages import tr
from ...faults import Fault
from ...wire import FrameInfo, ModelRequest, Rewording, ScopeInfo, ShownValue, Stack, Subject
from ..looking import Refused
from ..runtime.intents import Intent
from ..runtime.machine import Machine
from ..runtime.model_calls import ModelCall, message_parts
from ..runtime.objects import truth
from .frames import Frame, Scope, scope_of_closure
from .looks import looked_at
from .values import Note, data_in, locals_in, members_of, peeked, shown

_MOVED_ON = tr("That value is gone, because the run has moved on.")


def statement_of(intent: Intent, machine: Machine) -> FunctionType | None:
    """Returns the compiled text of an intent that a statement has set."""
    read = intent.read
    return (
        read if isinstance(read, FunctionType) and read.__code__.co_filename in machine.job["code"] else None
    )


class Inspector:
    """Implements the wire's `Queries`."""

    def __init__(self, machine: Machine, frames: Callable[[], list[Frame]]) -> None:
        self.held_call: ModelCall | None = None
        self._machine = machine
        self._read_frames = frames
        self._frames: list[Frame] = []
        self._scopes: dict[int, Scope] = {}
        self._numbers = count()

    def _described(self, scope: Scope) -> ScopeInfo:
        self._scopes[number := next(self._numbers)] = scope
        return ScopeInfo(number=number, file=scope.file, names=list(scope.locals))

    def stack(self) -> Stack:
        self._scopes, self._frames = {}, self._read_frames()
        frames = [
            FrameInfo(name=one.name, line=one.line, is_module=one.is_module, scope=self._described(one.scope))
            for one in self._frames
        ]
        batch = self._machine.calls.batch
        return Stack(frames=frames, item=batch.turn[0] if batch and batch.turn else None)

    def _found(self, subject: Subject) -> object:
        scope, root = self._scopes.get(subject["scope"]), subject["root"]
        if scope is None:
            raise Fault(_MOVED_ON)
        value: object
        if isinstance(root, str):
            value = locals_in(scope.locals) if root == "locals" else data_in(scope.globals)
        else:
            if not root["only_reads"]:
                self._machine.parent.looking.require_copy()
            defined: dict[str, Any] = {}
            exec(root["code"], scope.globals, defined)
            value = peeked(defined["main"](*scope.locals.values()))
        for index in subject["path"]:
            if not (found := members_of(value, index, index + 1)):
                raise Fault(_MOVED_ON)
            value = peeked(found[0][1])
        return value

    def value(self, subject: Subject) -> ShownValue:
        def look() -> ShownValue:
            value = self._found(subject)
            result = shown("", value)
            result["text"] = value if isinstance(value, str) else None
            # An object's `to_bool` may fail, and the object can still be shown.
            with suppress(Exception, Refused):
                result["is_true"] = not isinstance(value, Note) and truth(value)
            return result

        return looked_at(self._machine, look)

    def members(self, subject: Subject, start: int | None, stop: int | None) -> list[ShownValue]:
        def look() -> list[ShownValue]:
            return [shown(name, peeked(one)) for name, one in members_of(self._found(subject), start, stop)]

        return looked_at(self._machine, look)

    def _call(self) -> ModelCall:
        if self.held_call is None:
            raise Fault(_MOVED_ON)
        return self.held_call

    def intent_scope(self, index: int) -> ScopeInfo | None:
        read = statement_of(self._call().context.in_force[index], self._machine)
        if read is None:
            return None
        # Its closure has only the variables that the old text used. Its function may still have them all.
        owners = (
            one.scope
            for one in self._frames
            if one.code and any(constant is read.__code__ for constant in one.code.co_consts)
        )
        captured, owner = scope_of_closure(read), next(owners, None)
        return self._described(replace(owner, locals=owner.locals | captured.locals) if owner else captured)

    def reword(self, parts: Rewording) -> ModelRequest:
        call = self._call()
        request, system = call.request, parts["system"]
        call.prompt = replace(call.prompt, user=parts["user"], own_system=system, intents=parts["intents"])
        if system is not None:
            request["authored"]["system"] = system
        messages = message_parts(call.prompt, request["authored"], call.target)
        request["system"], request["user"], request["schema"] = messages
        return request
