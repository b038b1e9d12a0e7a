"""`ai`: settings for model calls, and global intents."""

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import PROBE_QUESTION, builtin_hint
from .....analysis.messages import tr
from .....analysis.replies.reasoning import without_reasoning
from ...faults import Fault
from ...wire import ModelRequest, Requests
from ..runtime.batches import run_batch
from ..runtime.intents import Intent, fixed, without_newest
from ..runtime.machine import Machine
from ..runtime.model_calls import ModelCall
from ..runtime.objects import type_name
from ..values.arguments import as_float, as_int, as_list, as_text

_MAX_PLAIN_WORDS = 10
_RETRY_ADVICE = {
    "IbIf": "The condition was not clear. Reply with true or false.",
    "IbWhile": "It was not clear whether to go on. Reply with true or false.",
    "IbExprStmt": "The reply could not be used. Do just what is asked.",
    "IbAssign": "The reply did not fit the variable's type. Reply with the value alone.",
}


def _thinks_aloud(reply: str) -> bool:
    has_tags = "<think>" in reply or without_reasoning(reply, PROBE_QUESTION) != reply.strip()
    return has_tags or "Thinking Process:" in reply or len(reply.split()) > _MAX_PLAIN_WORDS


def call_info(call: ModelCall | None) -> dict[str, object]:
    if call is None:
        return {}
    call.finish()
    return {
        "sys_prompt": call.prompt.system_message,
        "user_prompt": call.prompt.user_message,
        "response": call.text,
        "raw_response": call.raw,
        "scene": "general",
    }


class Ai:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._live = machine.live
        self._settings = machine.calls.settings

    def set_config(self, url: object, key: object, model: object) -> None:
        settings = self._settings
        settings.url, settings.key, settings.model = (
            as_text(url, "URL"),
            as_text(key, "key"),
            as_text(model, "model"),
        )

    def has_api_key(self) -> bool:
        return all((self._settings.url, self._settings.key, self._settings.model))

    def set_retry(self, attempts: object) -> None:
        self._machine.handlers.limit = as_int(attempts, tr("number of attempts"))

    def set_timeout(self, seconds: object) -> None:
        if not 0 < as_float(seconds, "timeout") < 1e9:
            raise Fault(tr("The timeout must be a number of seconds above 0."))
        self._settings.timeout = as_float(seconds, "timeout")

    def probe_model(self) -> str:
        if self._settings.is_mocking:
            return "MOCK_PROBE_SUCCESS"
        self._settings.asks_for_answer = False
        request = ModelRequest(
            system="",
            user=PROBE_QUESTION,
            authored={"probe": True},
            tag="",
            endpoint=self._settings.endpoint,
            place=self._machine.place(),
            schema=None,
        )
        try:
            reply = self._machine.parent.request(Requests.probe_model, request)
        except Fault as fault:
            self._machine.parent.warn(
                tr("The probe failed, so nothing is known about the model. {fault}", fault=fault)
            )
            return "PROBE_FAILED_FALLBACK_REASONING"
        if reply is None or reply["reasoning"] or _thinks_aloud(reply["text"]):
            self._settings.asks_for_answer = True
            return "REASONING_MODEL"
        return "STANDARD_MODEL"

    def run_batch(self, function: object, items: object) -> list[object]:
        if not callable(function):
            raise Fault(
                tr(
                    "`ai.run_batch` needs a function first, not a value of type `{kind}`. "
                    "Pass the function's name without parentheses.",
                    kind=type_name(function),
                )
            )
        return run_batch(self._machine, function, list(as_list(items, tr("second argument of run_batch"))))

    def set_return_type_prompt(self, name: object, text: object) -> None:
        self._settings.type_hints[as_text(name, tr("type's name"))] = printed(text)

    def get_return_type_prompt(self, name: object) -> str:
        key = as_text(name, tr("type's name"))
        return self._settings.type_hints.get(key, builtin_hint(key))

    def set_retry_hint(self, text: object) -> None:
        self._settings.sticky_hint = printed(text)

    def get_retry_prompt(self, kind: object) -> str:
        return _RETRY_ADVICE.get(as_text(kind, "kind"), "")

    def get_last_call_info(self) -> dict[str, object]:
        return call_info(self._machine.calls.last)

    def _set_globals(self, intents: tuple[Intent, ...]) -> None:
        self._live.context = self._live.context._replace(global_intents=intents)

    def set_global_intent(self, text: object) -> None:
        intent = fixed(text, operator="global", place=self._machine.place())
        self._set_globals((*self._live.context.global_intents, intent))

    def remove_global_intent(self, text: object) -> None:
        meant = printed(text).strip()
        self._set_globals(
            without_newest(self._live.context.global_intents, lambda intent: intent.text == meant)
        )

    def clear_global_intents(self) -> None:
        self._set_globals(())

    def get_global_intents(self) -> list[str]:
        return list(dict.fromkeys(intent.text for intent in self._live.context.global_intents))

    def get_current_intent_stack(self) -> list[str]:
        return [*self.get_global_intents(), *(intent.text for intent in self._live.context.stack)]

    def mask(self, tag: object) -> None:
        if name := as_text(tag, "tag"):
            self._live.remove(name)

    def set_general_prompt(self, *_: object) -> None:
        """The language gives these four no effect."""

    set_branch_prompt = set_loop_prompt = set_scene_config = set_general_prompt
