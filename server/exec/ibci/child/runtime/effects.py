"""The child's half of `EffectRunner`. Every built-in function and every plugin passes through it.

It takes the same steps as `EffectRunner.perform`, and leaves each decision to that runner in the parent. It
is separate so that a loop over `math.random()` does not wait for the parent at every call.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

from .....analysis.effects import PURE, Effect, undeclared
from .....analysis.ibci.types import Function
from .....analysis.keys import SECRET_ARGUMENTS, names_a_secret
from .....analysis.messages import tr
from ...faults import Fault
from ...wire import EffectCall, Notifications, Place, Requests
from ..connection import ParentConnection
from ..looking import Refused
from ..values.recorded import packed, unpacked

Implementation = Callable[..., object]
_RECORD_OVERHEAD = 500


class _Tee(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self._screen = sys.stdout

    def write(self, text: str) -> int:
        self._screen.write(text)
        return super().write(text)

    def flush(self) -> None:
        self._screen.flush()


def _secrets_in(name: str, arguments: tuple[object, ...]) -> Iterator[str]:
    if (position := SECRET_ARGUMENTS.get(name)) is not None:
        yield from map(str, arguments[position : position + 1])
    for fields in (argument for argument in arguments if isinstance(argument, dict)):
        for key, value in fields.items():
            if isinstance(value, str) and names_a_secret(str(key)):
                yield value.rpartition(" ")[2]


class ProgramEffects:
    def __init__(self, parent: ParentConnection, place: Callable[[], Place]) -> None:
        self.is_replay = parent.job["is_replay"]
        self._parent = parent
        self._place = place
        self._capacity = parent.job["trace_capacity"]
        self._running: tuple[str, Effect] | None = None

    def guarded(self, name: str, declaration: Function, function: Implementation) -> Implementation:
        """Returns the function that a program calls for this built-in."""
        effect, names = declaration.effect, [parameter.name for parameter in declaration.parameters]
        # Headers hold keys, so they are never recorded.
        recorded = names.index("headers") if "headers" in names else None

        def call(*arguments: object) -> object:
            if effect is None:
                raise Fault(undeclared(name))
            if takes_secrets and (secrets := list(_secrets_in(name, arguments))):
                self._parent.notify(Notifications.add_secrets, secrets)
            if declaration.delegates_effect or effect is PURE:
                return function(*arguments)
            return self.perform(effect, name, lambda: function(*arguments), arguments[:recorded])

        takes_secrets = recorded is not None or name in SECRET_ARGUMENTS
        return function if effect is PURE and not takes_secrets else call

    def perform(
        self,
        effect: Effect,
        name: str,
        do: Callable[[], object],
        arguments: tuple[object, ...] = (),
        captures_output: bool = False,
    ) -> object:
        """Asks for approval, calls `do` and records its outcome. A replay takes the outcome from the case."""
        if self._parent.looking.is_active:
            raise Refused(tr("This would call `{name}`, and the debugger only looks.", name=name))
        outer, call = self._running, None
        # One built-in may use another. Only the outer call is recorded, and only until the trace is full.
        if effect.recorded_as and outer is None and (self.is_replay or self._capacity > 0):
            asked = {"call": name, **({"arguments": packed(list(arguments))} if arguments else {})}
            call = EffectCall(effect=effect.id, asked=asked, place=self._place())
            if self.is_replay:
                return self._recalled(call)
        self._running = name, effect
        try:
            if effect.asks == "always":
                self.approve(effect.permissions[0])
            return self._recorded(call, do, captures_output) if call else do()
        finally:
            self._running = outer

    def approve(self, action: str) -> None:
        """A built-in calls this before it touches its target. It fails unless the built-in declares that."""
        name, effect = self._running or (action, PURE)
        if effect.asks == "never":
            raise Fault(undeclared(name))
        self._parent.request(Requests.approve, effect.id, action)

    def _recalled(self, call: EffectCall) -> object:
        answer = self._parent.request(Requests.recall, call)
        if isinstance(answer, dict) and "$printed" in answer:
            self._parent.write(str(answer["$printed"]))
            answer = answer.get("value")
        return unpacked(answer)

    def _recorded(self, call: EffectCall, do: Callable[[], object], captures_output: bool) -> object:
        tee = _Tee()
        try:
            with redirect_stdout(tee if captures_output else sys.stdout):
                result = do()
        except Fault as fault:
            self._record(call, None, str(fault))
            raise
        answer = {"value": packed(result), "$printed": tee.getvalue()} if tee.tell() else packed(result)
        self._record(call, answer, None)
        return result

    def _record(self, call: EffectCall, answer: object, error: str | None) -> None:
        self._capacity -= (
            self._parent.notify(Notifications.record_effect, call, answer, error) + _RECORD_OVERHEAD
        )
        if self._capacity <= 0:
            self._parent.notify(Notifications.record_overflow)
