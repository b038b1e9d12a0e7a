"""Builds the requests of a model step, reads its replies, and asks again if the step has `attempts`."""

from collections.abc import Callable

from ...analysis.messages import joined, tr
from ...analysis.replies.errors import Unreadable
from ...analysis.replies.hints import failure_note
from ...analysis.replies.reasoning import answer_in, answer_so_far, without_reasoning
from ...analysis.replies.texts import step_text
from ...analysis.text import counted, quoted
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.evaluation.prompts import StepPrompt
from ...analysis.vibe.regex import compile_regex
from ...analysis.vibe.syntax.model import Step
from ...analysis.vibe.values import StepError
from ..models.provider import AskAgain, Request
from ..traces.records import Record
from . import version1_replies

_SHOWN_CHARACTERS = 2000


class ModelStep:
    def __init__(self, step: Step, items: Items, system: str, show: Callable[[str], None] | None) -> None:
        """`show` gets the answer while it is written."""
        self._step = step
        self._items = items
        self._system = system
        self._show = show

    def request(self, index: int, attempt: int = 1, note: str = "") -> Request:
        item, show = self._items.item(index), self._show
        prompt = StepPrompt.of(self._step, item, self._system)

        def watch(draft: str) -> None:
            if show and (answer := answer_so_far(draft, prompt.text)):
                show(step_text(answer))

        authored = {"system": prompt.own_system, "attempt": attempt}
        authored |= {} if prompt.schema is None else {"schema": prompt.schema}
        has_our_sentences = prompt.schema is not None or attempt > 1
        return Request(
            prompt.system(note),
            prompt.user,
            item.images,
            # The draft of a typed reply is not the step's value.
            watch if show and prompt.schema is None else None,
            authored if has_our_sentences else None,
            prompt.constraint,
            self._step.temperature,
        )

    def reworded(self, index: int, old: Request) -> Request:
        """Builds the same attempt as `old`, with what that one says about the last reply."""
        if old.authored is None:
            return self.request(index)
        without_note = StepPrompt(old.authored["system"], old.user, self._step.reply).system()
        note = old.system.removeprefix(without_note).lstrip("\n")
        return self.request(index, old.authored["attempt"], note)

    def _read(self, reply: Record, prompt: StepPrompt) -> None:
        """Sets the record's value. Raises Unreadable if `reply` or `reg` is not met."""
        if reply.is_version1:
            reply.value = version1_replies.cleaned(reply.answer)
        else:
            reply.value = prompt.value_of(answer_in(reply.answer, reply.reasoning, prompt.text))
        if (reg := self._step.reg) and not compile_regex(reg.value)(reply.value):
            raise Unreadable(tr("The reply does not match `reg` `{reg}`.", reg=reg.value))

    def value_of(self, index: int, record: Record) -> str:
        """Raises AskAgain while an attempt is left, and then StepError."""
        authored = record.authored or {"system": record.asked["system"], "attempt": 1}
        prompt, attempt = (
            StepPrompt(authored["system"], record.asked["user"], self._step.reply),
            authored["attempt"],
        )
        for trial in (trial for trial in record.trials if trial.error is None):
            try:
                self._read(trial, prompt)
            except Unreadable as error:
                trial.error = tr(
                    "{error} The reply was {reply}.", error=error, reply=quoted(trial.answer, 200)
                )
        try:
            self._read(record, prompt)
        except Unreadable as error:
            answer = without_reasoning(record.answer, prompt.text)
            if attempt < self._step.attempts:
                raise AskAgain(
                    self.request(index, attempt + 1, failure_note(answer, str(error))), str(error)
                ) from None
            raise StepError(self._failure(str(error), answer, record)) from None
        return record.value or ""

    def _failure(self, fault: str, answer: str, record: Record) -> str:
        if not answer and (record.reasoning or record.answer.strip()):
            return tr("{fault} Set `think: false` on the node, or use another model.", fault=fault)
        attempts, reply = self._step.attempts, quoted(answer, _SHOWN_CHARACTERS)
        said = (
            tr(
                "After {attempts}, the last reply was {reply}.",
                attempts=counted(attempts, "attempt"),
                reply=reply,
            )
            if attempts > 1
            else tr("The reply was {reply}.", reply=reply)
        )
        remedies = [
            tr("Tighten the prompt"),
            *([] if record.value is None else [tr("loosen `reg`")]),
            tr("raise `attempts`" if attempts > 1 else "add `attempts`"),
        ]
        return tr(
            "{fault} {said} {remedies}, or use a stronger model.",
            fault=fault,
            said=said,
            remedies=joined(tr(", "), remedies),
        )
