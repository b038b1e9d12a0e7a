"""Behaviours and llm functions: builds the prompt, sends or mocks it, and parses the reply."""

import os
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Protocol

from .....analysis.errors import Explanation
from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import AuthoredParts, Prompt, format_hint
from .....analysis.messages import english, tr
from .....analysis.replies.errors import Unreadable
from .....analysis.replies.hints import constraint_for
from .....analysis.replies.reasoning import answer_in
from .....analysis.replies.schemas import Schema
from .....analysis.text import quoted
from ...faults import Fault
from ...wire import (
    Endpoint,
    ModelRequest,
    ModelResponse,
    Notifications,
    ParseOutcome,
    Place,
    ReplyText,
    Requests,
)
from ..connection import ParentConnection, PendingResponse
from ..looking import IsPending, Refused
from .attempts import Handlers, Turn
from .exceptions import CALL_ERROR, PARSE_ERROR, Raised, described, raised
from .intents import IntentContext
from .mocks import BadMock, MockReply, Mocks
from .objects import Pending
from .own_parsers import Rejected
from .targets import Target

MOCK_URL = "TESTONLY"
_MAX_UNREAD = 256
_MAX_REPORTED_MOCKS = 200
ReplySource = PendingResponse[ModelResponse] | MockReply | BadMock


def _shown(result: object, reply: str) -> str:
    """An object is shown as its reply, because printing it would run the program's own code."""
    return printed(result) if isinstance(result, str | int | float | list | dict | tuple) else reply


class RunningBatch(Protocol):
    caller: FrameType
    count: int
    turn: tuple[int, int] | None
    """The item that had the last turn, and the id of its thread."""

    def is_waiting(self, index: int | None) -> bool: ...

    def stop_if_failed(self) -> None: ...

    def pause_for(self, response: PendingResponse[ModelResponse]) -> None: ...


class CallObserver(Protocol):
    def send(self, call: "ModelCall", prompt: int, is_concurrent: bool) -> PendingResponse[ModelResponse]: ...


def message_parts(prompt: Prompt, parts: AuthoredParts, target: Target) -> tuple[str, str, Schema | None]:
    """Returns the system message, the user message and the schema, and notes the intents in `parts`."""
    parts.pop("intents", None)
    if sent_intents := prompt.sent_intents:
        parts["intents"] = sent_intents
    return prompt.system_message, prompt.user_message, constraint_for(target.schema, prompt.text)


class Settings:
    """What the `ai` module sets."""

    def __init__(self) -> None:
        self.url = self.key = self.model = ""
        self.timeout = 30.0
        self.sticky_hint = ""
        self.type_hints: dict[str, str] = {}
        self.asks_for_answer = False

    @property
    def is_mocking(self) -> bool:
        return self.url == MOCK_URL or os.environ.get("IBC_TEST_MODE") == "1"

    @property
    def endpoint(self) -> Endpoint | None:
        """It is None while the program uses the configured cluster."""
        if self.url or self.model:
            return Endpoint(url=self.url, key=self.key, model=self.model, timeout=self.timeout)
        return None


class ModelCall(Pending):
    def __init__(
        self,
        calls: "ModelCalls",
        prompt: Prompt,
        request: ModelRequest,
        target: Target,
        context: IntentContext,
    ) -> None:
        self.prompt = prompt
        self.target = target
        self.request = request
        self.place = request["place"]
        self.context = context
        self.source: ReplySource | None = None
        self.raw = self.text = self.hint = self.fault = ""
        self.turn: Turn | None = None
        self.result: object = None
        self.problem: str | None = None
        self._explanation: Explanation | None = None
        self.was_answered = False
        self.ticket = 0
        self.trials: list[ReplyText] = []
        self.batch = calls.batch
        self._calls = calls

    def finish(self) -> None:
        """Waits for the reply and parses it, once. It raises nothing that a program can catch."""
        if self.source is not None and (looking := self._calls.looking).is_active:
            if isinstance(self.source, PendingResponse) and not self.source.has_arrived:
                raise IsPending
            looking.require_copy()
        elif self._calls.batch and isinstance(self.source, PendingResponse):
            self._calls.batch.pause_for(self.source)
        source, self.source = self.source, None
        if source is None:
            return
        self._calls.unparsed.pop(self, None)
        try:
            self.result = self._value_from(source)
        except (Fault, BadMock) as error:
            self.problem = str(error)
            self._explanation = error.explanation if isinstance(error, Fault) else None
        except Unreadable as error:
            self.fault, self.hint = str(error), str(error) if isinstance(error, Rejected) else ""
            self.problem = tr(
                "The reply does not parse as `{name}`. {error}", name=self.target.name, error=error
            )
        self._calls.report(self)

    def outcome(self) -> ParseOutcome:
        return ParseOutcome(
            value=None if self.problem else _shown(self.result, self.text), error=self.problem
        )

    def outcome_of_trial(self, reply: ReplyText) -> ParseOutcome:
        try:
            text = self._text_of(reply)
            return ParseOutcome(value=_shown(self._parsed(text), text), error=None)
        except (Fault, Raised, Unreadable) as error:
            return ParseOutcome(
                value=None,
                error=tr("It does not parse as `{name}`. {error}", name=self.target.name, error=error),
            )

    def _text_of(self, reply: ReplyText) -> str:
        if reply["is_version1"]:
            return self.target.version1_text(reply["text"], reply["reasoning"])
        request = self.prompt.text
        return self.target.text_of(answer_in(reply["text"], reply["reasoning"], request), request)

    def _parsed(self, text: str, is_version1: bool = False) -> object:
        with self._calls.handlers.suspended():
            return (
                self.target.version1_value(text)
                if is_version1
                else self.target.value_of(text, self.prompt.text)
            )

    def _value_from(self, source: ReplySource) -> object:
        if isinstance(source, BadMock):
            raise source
        if isinstance(source, MockReply):
            self.raw, self.text, self.was_answered = source.text, source.text, True
            if source.fails:
                raise Unreadable(tr("The mock was told to fail."))
            # An echo of the prompt has no right value. Its first number lets a program run without a model.
            takes_first_number = source.is_echo and self.target.name in ("int", "float")
            return self._parsed(self.text.strip(), is_version1=takes_first_number)
        response = source.wait()
        reply, self.ticket, self.trials = response["reply"], response["ticket"], response["trials"]
        self.raw, self.was_answered = reply["text"] or reply["reasoning"], True
        self.text = self._text_of(reply)
        return self._parsed(self.text, reply["is_version1"])

    def error(self) -> Raised:
        assert self.problem is not None
        if self.was_answered:
            error = raised(PARSE_ERROR, self.problem, raw_response=self.raw, type_name=self.target.base_name)
        else:
            error = raised(CALL_ERROR, self.problem, raw_response="", provider_error=english(self.problem))
        error.explanation = self._explanation or Explanation(self.problem)
        return error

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
        self.batch: RunningBatch | None = None
        self.unread: dict[ModelCall, None] = {}
        self.unparsed: dict[ModelCall, PendingResponse[ModelResponse]] = {}
        self.observer: CallObserver | None = None
        """In a debugged run, it sends the calls."""
        self.looking = parent.looking
        self._parent = parent
        self._mocks_reported = 0
        self._live = handlers.live
        self._place = place
        self._mocks = Mocks(parent.warn)
        self._under_way: list[ModelCall] = []

    def _send(
        self,
        user: str,
        parts: AuthoredParts,
        retry_hint: str,
        target: Target,
        tag: str,
        number: int,
        is_concurrent: bool = False,
    ) -> ModelCall:
        """`number` tells the debugger which prompt of its module this is."""
        if self.looking.is_active:
            raise Refused(tr("This would call a model, and the debugger only looks."))
        if self.batch:
            self.batch.stop_if_failed()
        if target.problem:
            raise Fault(target.problem)
        context, place = self._live.context, self._place()
        turn, note = self.handlers.next_call(place)
        if "system" not in parts:
            self._live.disarm(context.one_shot)
        intents = [intent.text for intent in context.in_force]
        prompt = Prompt(
            user,
            parts.get("system"),
            format_hint(parts),
            retry_hint,
            intents,
            self.settings.asks_for_answer,
            note,
        )
        if retry_hint:
            parts["retry"] = retry_hint
        system, user, schema = message_parts(prompt, parts, target)
        request = ModelRequest(
            system=system,
            user=user,
            authored=parts,
            tag=tag,
            endpoint=self.settings.endpoint,
            place=place,
            schema=schema,
        )
        call = self.last = ModelCall(self, prompt, request, target, context)
        call.turn = turn
        if not self.settings.is_mocking:
            call.source = self.unparsed[call] = (
                self.observer.send(call, number, is_concurrent)
                if self.observer
                else self._parent.start(Requests.ask_model, request)
            )
            return call
        try:
            call.source = self._mocks.reply(prompt.user_message)
        except BadMock as error:
            call.source = error
        return call

    def report(self, call: ModelCall) -> None:
        if call.ticket:
            outcomes = [call.outcome(), *map(call.outcome_of_trial, call.trials)]
            self._parent.notify(Notifications.record_parsed, call.ticket, outcomes)
        elif call.was_answered and self._mocks_reported < _MAX_REPORTED_MOCKS:
            self._mocks_reported += 1
            self._parent.notify(Notifications.record_mock, call.request, call.raw, call.outcome())

    def _behaviour(self, text: str, target: Target, tag: str, number: int, is_concurrent: bool) -> ModelCall:
        hint = self.handlers.take_hint("") or self.settings.sticky_hint
        return self._send(text, target.format_parts(), hint, target, tag, number, is_concurrent)

    def _result(self, call: ModelCall) -> object:
        call.finish()
        if call.problem is None:
            return call.result
        if call.was_answered:
            self.handlers.remember(call.turn, call.text, call.fault or call.problem)
            self.handlers.fail(call.problem, call.raw, call.hint)
        raise call.error()

    def ask(self, text: str, target: Target, tag: str, number: int = 0) -> object:
        return self._result(self._behaviour(text, target, tag, number, False))

    def start(self, text: str, target: Target, tag: str, number: int = 0) -> object:
        """Starts the call of an assignment. It waits only if a handler needs to know the outcome."""
        if self.handlers.attempting:
            return self.ask(text, target, tag, number)
        call = self._behaviour(text, target, tag, number, True)
        self.unread[call] = None
        self._under_way.append(call)
        # A loop that never reads its replies must not pile up requests without end.
        if len(self._under_way) > _MAX_UNREAD:
            oldest = self._under_way.pop(0)
            oldest.finish()
            if oldest.problem is None:
                self.unread.pop(oldest, None)
        return call

    def call_function(self, system: str, user: str, retry: str, target: Target, number: int = 0) -> object:
        own_hint = self.settings.type_hints.get(target.base_name)
        own: AuthoredParts = {"hint": own_hint} if own_hint else {}
        parts = target.format_parts() if own_hint is None else own
        parts["system"] = system
        hint = self.handlers.take_hint(retry.strip())
        return self._result(self._send(user, parts, hint, target, "", number))

    def forget_calls_of(self, batch: RunningBatch) -> None:
        """The calls of a failed batch were cancelled, which needs no warning."""
        self.unread = {call: None for call in self.unread if call.batch is not batch}

    def parse_arrived_replies(self) -> None:
        """A failed program does this last. Otherwise each unusable reply would fail one more `--reuse`."""
        for call, response in list(self.unparsed.items()):
            # The program has ended, so its parsers must not run any more.
            if response.has_arrived and not call.target.uses_own_parsers:
                with suppress(Exception):
                    call.finish()

    def warn_of_unread_failures(self, shown: Callable[[Place], str]) -> None:
        for call in list(self.unread):
            call.finish()
            if call.problem is not None:
                reply = (
                    tr(" The reply was {reply}.", reply=quoted(call.raw, 200)) if call.was_answered else ""
                )
                self._parent.warn(
                    tr(
                        "{place}: this call failed, and its result was never read. {error}{reply}",
                        place=shown(call.place),
                        error=described(call.error().value),
                        reply=reply,
                    )
                )
