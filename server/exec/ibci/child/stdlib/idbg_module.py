"""`idbg`: looks into the running program."""

import re
from collections.abc import Callable

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import english
from ..runtime.exceptions import Raised
from ..runtime.machine import Machine
from ..runtime.objects import UNCERTAIN, Instance, Shared, settled
from .ai_module import call_info

_VARIABLE = re.compile(r"(?:m|l\d+)_([^_].*)", re.DOTALL)
_MODES = {"@+": ("+", "stack"), "@": ("+", "one-shot"), "@!": ("!", "one-shot"), "global": ("+", "global")}


def is_data(value: object) -> bool:
    return isinstance(value, Instance) or not (callable(value) or isinstance(value, Shared))


def _read(value: object) -> object:
    try:
        return settled(value)
    except Raised:
        return UNCERTAIN


class Idbg:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def vars(self) -> dict[str, object]:
        frame = self._machine.frame()
        named = (
            (_VARIABLE.fullmatch(name), value)
            for name, value in {**frame.f_globals, **frame.f_locals}.items()
        )
        return {found[1]: _read(value) for found, value in named if found and is_data(value)}

    def fields(self, value: object) -> dict[str, object]:
        return value.fields() if isinstance(value, Instance) else {}

    def last_llm(self) -> dict[str, object]:
        call = self._machine.calls.last
        if call is None:
            return {}
        global_intents = [intent.text for intent in call.context.global_intents]
        return call_info(call) | {
            "merged_intents": call.prompt.sent_intents,
            "active_intents": [text for text in call.prompt.sent_intents if text not in global_intents],
            "global_intents": global_intents,
            "result": self._result_of_last_call(),
        }

    def _result_of_last_call(self) -> dict[str, object]:
        call = self._machine.calls.last
        if call is None:
            return {}
        call.finish()
        return _result(call.problem, call.result, call.raw, call.hint)

    def last_result(self) -> dict[str, object]:
        for protection in reversed(self._machine.handlers.open):
            if failure := protection.failure:
                return _result(str(failure), None, failure.raw, failure.hint)
        return self._result_of_last_call()

    def intents(self) -> list[dict[str, object]]:
        return [
            {
                "content": intent.text,
                "mode": _MODES[intent.operator][0],
                "tag": intent.tag,
                "role": _MODES[intent.operator][1],
            }
            for intent in self._machine.live.context.in_force
        ]

    def retry_stack(self) -> list[dict[str, object]]:
        return [
            {
                "target": f"line {protection.line}",
                "type": protection.kind,
                "retry": protection.attempts - 1,
                "max_retry": protection.limit,
                "is_fallback": protection.failure is not None,
                "last_result": (failure := protection.failure)
                and _result(str(failure), None, failure.raw, failure.hint),
            }
            for protection in self._machine.handlers.open
        ]

    def protection_map(self) -> dict[str, str]:
        return dict(self._machine.frame().f_globals["protections"])

    def env(self) -> dict[str, object]:
        """Describes the run. It has no real instruction count, because compiled code does not keep one."""
        active = [intent["content"] for intent in self.intents()]
        return {
            "instruction_count": 0,
            "call_stack_depth": len(self._machine.frames()),
            "active_intents": active,
        }

    def _show(self, title: str, look: Callable[[], object]) -> None:
        found = look()
        lines = (
            [f"{key}: {printed(value)}" for key, value in found.items()] if isinstance(found, dict) else found
        )
        assert isinstance(lines, list)
        self._machine.print_line("\n  ".join([f"[IDBG] {title}", *map(printed, lines or ["(none)"])]))

    def print_vars(self) -> None:
        self._show("Variables", self.vars)

    def show_last_prompt(self) -> None:
        info = call_info(self._machine.calls.last)
        self._show("Last prompt", lambda: {key: info[key] for key in info if key.endswith("_prompt")})

    def show_last_result(self) -> None:
        self._show("Last result", self.last_result)

    def show_intents(self) -> None:
        self._show("Intents", self.intents)

    def show_retry_stack(self) -> None:
        self._show("Retry stack", self.retry_stack)

    def show_protection_map(self) -> None:
        self._show("Protection map", self.protection_map)

    def show_env(self) -> None:
        self._show("Environment", self.env)

    def show_all(self) -> None:
        for show in (
            self.print_vars,
            self.show_last_prompt,
            self.show_last_result,
            self.show_intents,
            self.show_retry_stack,
            self.show_protection_map,
            self.show_env,
        ):
            show()


def _result(problem: str | None, value: object, raw: str, hint: str) -> dict[str, object]:
    return {
        "success": problem is None,
        "is_uncertain": problem is not None,
        "value": value,
        "error": problem and english(problem),
        "raw_response": raw,
        "retry_hint": hint or None,
    }
