"""Puts what a program's process reports into the run's trace."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ....analysis.effects import EFFECTS
from ...system.secrets import remember
from ...traces.recorder import Recorder
from ...traces.records import Record, Site
from ..faults import Fault
from ..wire import EffectCall, ModelRequest, ParseOutcome, Place
from .batch import Batch


def site_at(recorder: Recorder, place: Place, run: str) -> Site:
    return recorder.site(f"{Path(place[0]).name}:{place[1]}", run, *place)


class ProgramRecorder:
    """Implements the wire's `Notifications` for one process."""

    def __init__(self, recorder: Recorder, child: str, print_text: Callable[[str], None]) -> None:
        """`child` names the program among those that `ihost` started. It is empty for the main program."""
        self.child = child
        self.batch: Batch | None = None
        self._recorder = recorder
        self._print_text = print_text
        self._tickets = count(1)
        self._unparsed: dict[int, Record] = {}

    def _site(self, place: Place, run: str) -> Site:
        return replace(site_at(self._recorder, place, run), child=self.child)

    def _record_of(self, call: EffectCall) -> Record:
        kind = EFFECTS[call["effect"]].recorded_as
        assert kind
        return Record(kind, self._site(call["place"], call["asked"]["call"]), call["asked"])

    def recall(self, call: EffectCall) -> Any:
        self._recorder.recall(record := self._record_of(call))
        if record.error is not None:
            raise Fault(record.error)
        return record.answer

    def ticket_for(self, record: Record) -> int:
        """Only the program can parse a reply. It sends the ticket back with the outcome."""
        ticket = next(self._tickets)
        self._unparsed[ticket] = record
        return ticket

    def output(self, text: str) -> None:
        self._print_text(text)

    def finish_item(self, is_reused: bool) -> None:
        assert self.batch
        self.batch.finish_item(is_reused)

    def record_effect(self, call: EffectCall, answer: Any, error: str | None) -> None:
        self._recorder.add(replace(self._record_of(call), answer=answer, error=error))

    def record_parsed(self, ticket: int, outcomes: list[ParseOutcome]) -> None:
        record = self._unparsed.pop(ticket)
        answered = [trial for trial in record.trials if trial.error is None]
        for one, outcome in zip([record, *answered], outcomes, strict=True):
            one.value, one.error = outcome["value"], outcome["error"]
        if record.error is not None:
            self._recorder.reject(record)

    def record_mock(self, request: ModelRequest, reply: str, outcome: ParseOutcome) -> None:
        asked = {"system": request["system"], "user": request["user"]}
        self._recorder.add(Record("value", self._site(request["place"], "mock"), asked, reply, **outcome))

    def record_overflow(self) -> None:
        self._recorder.omitted += 1

    def record_failure(self, places: list[Place]) -> None:
        self._recorder.failure, *self._recorder.callers = (self._site(place, "") for place in places)

    def add_secrets(self, secrets: list[str]) -> None:
        self._recorder.secrets.add(*secrets)
        remember(*secrets)
