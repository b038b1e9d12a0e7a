"""The parent's side of a program's journal."""

from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ...traces.recorder import Recorder
from ...traces.records import Kind, Record, Site
from ..faults import Fault
from ..wire import Place


class ProgramRecorder:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._child = ""
        self._tickets = count(1)
        self._unparsed: dict[int, Record] = {}

    def of_child(self, handle: str) -> "ProgramRecorder":
        inner = copy(self)
        inner._child = f"{self._child}/{handle}".lstrip("/")
        return inner

    @property
    def notices(self) -> dict[str, Callable[..., None]]:
        """What the program's process tells without waiting."""
        told = (self.happened, self.mocked, self.parsed, self.overflow, self.secret, self.failed)
        return {notice.__name__: notice for notice in told}

    def site(self, place: Place, run: str) -> Site:
        return replace(
            self.recorder.site(f"{Path(place[0]).name}:{place[1]}", run, *place), child=self._child
        )

    def happened(
        self, kind: Kind, asked: dict[str, Any], place: Place, answer: Any, error: str | None
    ) -> None:
        self.recorder.keep(Record(kind, self.site(place, asked["call"]), asked, answer, error=error))

    async def recall(self, kind: Kind, asked: dict[str, Any], place: Place) -> Any:
        record = Record(kind, self.site(place, asked["call"]), asked)
        self.recorder.recall(record)
        if record.error is not None:
            raise Fault(record.error)
        return record.answer

    async def outcome(self, kind: Kind, name: str, do: Callable[[], Awaitable[Any]], *arguments: str) -> Any:
        """For what the parent does on the program's behalf."""
        asked = {"call": name, **({"arguments": list(arguments)} if arguments else {})}
        return (
            await self.recorder.outcome(kind, Site(name, name, child=self._child), asked, do, Fault)
        ).answer

    def ticket_for(self, record: Record) -> int:
        """Only the program can parse a reply. It hands this back with the outcome."""
        ticket = next(self._tickets)
        self._unparsed[ticket] = record
        return ticket

    def parsed(self, ticket: int, outcomes: list[tuple[str | None, str | None]]) -> None:
        record = self._unparsed.pop(ticket)
        answered = [trial for trial in record.trials if trial.error is None]
        for one, (value, error) in zip([record, *answered], outcomes, strict=True):
            one.value, one.error = value, error

    def mocked(self, system: str, user: str, place: Place, reply: str, value: str, error: str | None) -> None:
        asked = {"system": system, "user": user}
        self.recorder.keep(Record("value", self.site(place, "mock"), asked, reply, value=value, error=error))

    def overflow(self) -> None:
        self.recorder.omitted += 1

    def secret(self, *secrets: str) -> None:
        self.recorder.secrets.add(*secrets)

    def failed(self, place: Place) -> None:
        self.recorder.failure = self.site(place, "")
