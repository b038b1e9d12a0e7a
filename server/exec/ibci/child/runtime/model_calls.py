"""Behaviours and llm functions: builds the prompt, sends or mocks it, and parses the reply."""

import os
from collections.abc import Callable

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import Prompt
from .....analysis.text import quoted
from ...faults import Fault
from ...wire import Place
from ..connection import ParentConnection, PendingResponse
from ..values.replies import Unparsable, cleaned
from . import targets
from .attempts import Handlers
from .exceptions import CALL_ERROR, PARSE_ERROR, Raised, described, raised
from .intents import IntentContext
from .mocks import BadMock, MockReply, Mocks
from .objects import Pending
from .targets import Refused, Target

MOCK_URL = "TESTONLY"
_MAX_UNREAD = 256
_MAX_REPORTED_MOCKS = 200
Outcome = tuple[str | None, str | None]
"""A reply's value as text, or else why it has none."""


def _shown(result: object, reply: str) -> str:
    """To print an object would run the program's own code."""
    return printed(result) if isinstance(result, str | int | float | list | dict | tuple) else reply


class Settings:
    """What the `ai` module sets."""

    def __init__(self) -> None:
        self.url = self.key = self.model = ""
        self.timeout = 30.0
        self.sticky_hint = ""
        self.type_hints: dict[str, str] = {}
        self.asks_for_answer = True

    @property
    def is_mocking(self) -> bool:
        return self.url == MOCK_URL or os.environ.get("IBC_TEST_MODE") == "1"

    @property
    def endpoint(self) -> tuple[str, str, str, float] | None:
        """None for the configured cluster."""
        return (self.url, self.key, self.model, self.timeout) if self.url or self.model else None


class ModelCall(Pending):
    def __init__(
        self, calls: "ModelCalls", prompt: Prompt, target: Target, place: Place, context: IntentContext
    ) -> None:
        self.prompt = prompt
        self.target = target
        self.place = place
        self.context = context
        self.source: PendingResponse | MockReply | BadMock | None = None
        self.raw = self.text = self.hint = ""
        self.result: object = None
        self.problem: str | None = None
        self.was_answered = False
        self.ticket = 0
        self.trials: list[tuple[str, str]] = []
        """In a live test, fresh replies to judge beside the recorded one."""
        self._calls = calls

    def finish(self) -> None:
        """Waits and parses, once. It raises nothing."""
        source, self.source = self.source, None
        if source is None:
            return
        try:
            self._read(source)
            self.was_answered = True
            if isinstance(source, MockReply) and source.fails:
                raise Unparsable("The mock was told to fail.")
            with self._calls.handlers.suspended():
                self.result = targets.value_of(self.text, self.target)
        except (Fault, BadMock) as error:
            self.problem = str(error)
        except Unparsable as error:
            self.hint = str(error) if isinstance(error, Refused) else ""
            self.problem = f"The reply does not parse as `{targets.name_of(self.target)}`. {error}"
        self._calls.report(self)

    def outcome(self) -> Outcome:
        return (_shown(self.result, self.text), None) if self.problem is None else (None, self.problem)

    def outcome_of_trial(self, content: str, reasoning: str) -> Outcome:
        text = cleaned(content, reasoning, targets.is_scalar(self.target))
        try:
            with self._calls.handlers.suspended():
                return _shown(targets.value_of(text, self.target), text), None
        except (Fault, Raised, Unparsable) as error:
            return None, f"It does not parse as `{targets.name_of(self.target)}`. {error}"

    def _read(self, source: PendingResponse | MockReply | BadMock) -> None:
        if isinstance(source, BadMock):
            raise source
        if isinstance(source, MockReply):
            self.raw = self.text = source.text
        else:
            content, reasoning, self.ticket, self.trials = source.wait()
            self.raw = content or reasoning
            self.text = cleaned(content, reasoning, targets.is_scalar(self.target))

    def error(self) -> Raised:
        assert self.problem is not None
        if not self.was_answered:
            return raised(CALL_ERROR, self.problem, raw_response="", provider_error=self.problem)
        return raised(
            PARSE_ERROR, self.problem, raw_response=self.raw, type_name=targets.name_of(self.target)
        )

    def value(self) -> object:
        self.finish()
        self._calls.unread.pop(self, None)
        if self.problem is not None:
            error = self.error()
            error.asked_at = self.place
            raise error
        return self.result


class ModelCalls:
    def __init__(self, parent: ParentConnection, handlers: Handlers, place: Callable[[], Place]) -> None:
        self.handlers = handlers
        self.settings = Settings()
        self.last: ModelCall | None = None
        self.unread: dict[ModelCall, None] = {}
        self._parent = parent
        self._mocks_reported = 0
        self._live = handlers.live
        self._place = place
        self._mocks = Mocks(parent.warn)
        self._under_way: list[ModelCall] = []

    def _send(
        self, user: str, own_system: str | None, type_hint: str, retry_hint: str, target: Target, tag: str
    ) -> ModelCall:
        context = self._live.context
        if own_system is None:
            self._live.disarm(context.one_shot)
        intents = [intent.text for intent in context.in_force]
        prompt = Prompt(user, own_system, type_hint, retry_hint, intents, self.settings.asks_for_answer)
        call = self.last = ModelCall(self, prompt, target, self._place(), context)
        if not self.settings.is_mocking:
            messages = prompt.system_message, prompt.user_message
            call.source = self._parent.start("model", *messages, tag, self.settings.endpoint, call.place)
            return call
        try:
            call.source = self._mocks.reply(prompt.user_message)
        except BadMock as error:
            call.source = error
        return call

    def report(self, call: ModelCall) -> None:
        if call.ticket:
            trials = (call.outcome_of_trial(*trial) for trial in call.trials)
            self._parent.tell("parsed", call.ticket, [call.outcome(), *trials])
        elif call.was_answered and self._mocks_reported < _MAX_REPORTED_MOCKS:
            self._mocks_reported += 1
            messages = call.prompt.system_message, call.prompt.user_message
            self._parent.tell("mocked", *messages, call.place, call.raw, *call.outcome())

    def _behaviour(self, text: str, target: Target, tag: str) -> ModelCall:
        hint = self.handlers.take_hint("") or self.settings.sticky_hint
        return self._send(text, None, targets.hint_of(target), hint, target, tag)

    def _result(self, call: ModelCall) -> object:
        call.finish()
        if call.problem is None:
            return call.result
        if call.was_answered:
            self.handlers.fail(call.problem, call.raw, call.hint)
        raise call.error()

    def ask(self, text: str, target: Target, tag: str) -> object:
        return self._result(self._behaviour(text, target, tag))

    def start(self, text: str, target: Target, tag: str) -> object:
        """For an assignment, which carries on unless a handler needs to know the outcome."""
        if self.handlers.attempting:
            return self.ask(text, target, tag)
        call = self._behaviour(text, target, tag)
        self.unread[call] = None
        self._under_way.append(call)
        # A loop that never reads its replies must not pile up requests without end.
        if len(self._under_way) > _MAX_UNREAD:
            oldest = self._under_way.pop(0)
            oldest.finish()
            if oldest.problem is None:
                self.unread.pop(oldest, None)
        return call

    def call_function(self, system: str, user: str, retry: str, target: Target) -> object:
        own_hint = self.settings.type_hints.get(targets.name_of(target))
        hint = targets.hint_of(target) if own_hint is None else own_hint
        return self._result(
            self._send(user, system, hint, self.handlers.take_hint(retry.strip()), target, "")
        )

    def warn_of_unread_failures(self, shown: Callable[[Place], str]) -> None:
        for call in list(self.unread):
            call.finish()
            if call.problem is not None:
                reply = f" The reply was {quoted(call.raw, 200)}." if call.was_answered else ""
                self._parent.warn(
                    f"{shown(call.place)}: this call failed, and its result was never read. "
                    f"{described(call.error().value)}{reply}"
                )
