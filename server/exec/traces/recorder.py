"""Records all that a run reads, does and asks a model. It can also give back earlier answers."""

from __future__ import annotations

import asyncio
import json
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ...analysis.config.model import Config
from ...analysis.errors import IntentlyError
from ...analysis.text import LineIndex, shorten
from ..models.budget import Budget
from ..models.provider import AskAgain, CutShort, ModelError, Request, Requests
from ..system.secrets import Secrets
from .marks import storable
from .records import Kind, Record, Site, SkippedItem

if TYPE_CHECKING:
    from ..models.cluster import Cluster, ItemFailed, NodeReply
    from .kept_replies import KeptReplies

T = TypeVar("T")
_RECORD_OVERHEAD = 600
_LINE_CHARACTERS = 200
_FAILURE_CHARACTERS = 20_000
_LISTED_SKIPS = 20_000
_RECALLS_BETWEEN_PAUSES = 100


class RunAborted(Exception):
    """Ends a run in a way that no program can catch."""

    @property
    def details(self) -> str:
        return str(self)


class NeverAnswered(RunAborted):
    """A failed run has no reply for this item. A later item may hold the failure."""


class Interceptor(Protocol):
    async def replies(
        self,
        cluster: Cluster,
        site: Site,
        requests: Requests,
        accept: Callable[[int, Record], T],
        position: Callable[[int], str],
        recover: Callable[[ItemFailed], T] | None,
    ) -> list[T]: ...


def record_of(request: Request, site: Site, position: str) -> Record:
    images = [sha256(image.encode()).hexdigest()[:16] for image in request.images]
    asked: dict[str, Any] = {
        "system": request.system,
        "user": request.user,
        **({"images": images} if images else {}),
    }
    asked |= {} if request.schema is None else {"schema": request.schema}
    authored = None if request.authored is None else dict(request.authored)
    return Record("model", site, asked, position=position, authored=authored)


def key_of(kind: Kind, asked: dict[str, Any]) -> str:
    return json.dumps([kind, sorted(asked.items())], default=str)


def with_reply(record: Record, answer: NodeReply) -> Record:
    reply = answer.reply
    record.answer, record.reasoning = reply.text, reply.reasoning
    record.prompt_tokens, record.reply_tokens = reply.prompt_tokens, reply.reply_tokens
    record.model, record.node = answer.node.model, f"{answer.node.model} ({answer.node.provider})"
    record.seconds, record.retries = answer.seconds, list(answer.retries)
    return record


def _size(data: object) -> int:
    if isinstance(data, dict):
        return _size([*data, *data.values()])
    return sum(map(_size, data)) if isinstance(data, list | tuple) else len(str(data)) + 3


class Recorder:
    is_replay = False
    """In a replay, nothing is read, run or written for real."""
    is_offline = False
    """In an offline replay, no model is asked either."""

    def __init__(self, capacity: int = 0, config: Config | None = None) -> None:
        """`capacity` is in characters, for each kind of record."""
        self.capacity = capacity
        self.records: list[Record] = []
        self.omitted = self.calls = self.tokens = 0
        self.budget = Budget()
        self.failure: Site | None = None
        self.callers: list[Site] = []
        self.files: set[str] = set()
        """The files that run. Unlike `sources`, they are known even if no trace is kept."""
        self.kept: KeptReplies | None = None
        self.interceptor: Interceptor | None = None
        """A debugger takes the model calls here, and sends them on through `exchange`."""
        self.skipped: list[SkippedItem] = []
        self.printed: list[str] = []
        self.sources: dict[str, str] = {}
        self.secrets = Secrets(config or Config())
        self._started = time.monotonic()
        self._sequence = count()
        self._used: Counter[str] = Counter()
        self._lines: dict[str, LineIndex] = {}

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def add_source(self, file: str, text: str) -> None:
        self.files.add(file)
        if self.capacity and self.sources.get(file) != text:
            self.sources[file], self._lines[file] = text, LineIndex(text)

    def line_of(self, file: str, offset: int) -> int:
        return self._lines[file].line_of(offset) + 1 if file in self._lines else 0

    def site(self, name: str, run: str, file: str, line: int) -> Site:
        text = self._lines[file].line_span(line - 1).of(self.sources[file]) if file in self._lines else ""
        # We hide keys before we cut the line, because we would not recognise a part of a key.
        return Site(name, run, file, line, self.secrets.hide(text.strip())[:_LINE_CHARACTERS])

    def _has_capacity(self, share: str, size: int) -> bool:
        if self._used[share] + size > self.capacity:
            self.omitted += 1
            return False
        self._used[share] += size
        return True

    def add(self, record: Record) -> Record:
        """The record is not copied, so later changes to it reach the trace too."""
        if record.kind == "model" and not record.is_reused:
            self.calls += not record.is_typed
        elif record.kind == "model":
            self.budget.count_reused()
        self.tokens += (record.prompt_tokens or 0) + (record.reply_tokens or 0)
        record.start = max(self.elapsed - record.seconds, 0)
        # The value may not be set yet, and is usually as long as the answer.
        size = _size(
            [
                record.asked,
                record.answer,
                record.value or record.answer,
                record.reasoning,
                record.authored or "",
            ]
        )
        # Each kind has its own capacity, so that a large file does not crowd out the prompts.
        share = record.kind if record.kind in ("read", "value") else "others"
        if self._has_capacity(share, size + _RECORD_OVERHEAD):
            self.records.append(record)
        elif record.kind == "value":
            self.omitted -= 1  # A replay computes it again.
        return record

    def add_failure(self, record: Record, error: str) -> None:
        """The record that ended the run matters most, so a full trace still gets a shortened copy."""
        record.error = error
        if self.capacity and not any(record is kept for kept in reversed(self.records)):
            asked, answer = storable([record.asked, record.answer], self.secrets)
            cut = {name: shorten(str(text), _FAILURE_CHARACTERS) for name, text in asked.items()}
            answer = answer and shorten(str(answer), _FAILURE_CHARACTERS)
            self.records.append(
                replace(record, asked=cut, answer=answer, reasoning="", value=None, authored=None)
            )

    def next_sequence(self) -> int:
        return next(self._sequence)

    def in_order(self) -> list[Record]:
        """Sorts by start, but equal prompts as they were asked, because a replay relies on that."""
        by_start = sorted(self.records, key=lambda record: record.start)
        equal: defaultdict[object, deque[Record]] = defaultdict(deque)
        for record in sorted((one for one in by_start if one.sequence), key=lambda one: one.sequence):
            equal[record.asked["user"]].append(record)
        return [equal[one.asked["user"]].popleft() if one.sequence else one for one in by_start]

    def add_unanswered(self, request: Request, site: Site, error: str, sequence: int) -> None:
        self.add(replace(record_of(request, site, ""), error=error, sequence=(sequence, 0)))

    def add_output(self, text: str) -> None:
        if self._has_capacity("printed", len(text)):
            self.printed.append(text)

    def add_skipped(self, step: str, index: int, label: str, cause: str) -> None:
        """They have a list of their own, because the records of a large run are not all kept."""
        if self.capacity and len(self.skipped) < _LISTED_SKIPS:
            label, cause = (
                shorten(text, 2 * _LINE_CHARACTERS) for text in storable([label, cause], self.secrets)
            )
            self.skipped.append(SkippedItem(step, index + 1, label, cause))

    def reject(self, record: Record) -> None:
        """Notes that the workflow could not use a reply."""
        if self.kept and record.reply_key:
            self.kept.reject(record.reply_key, record)

    def recall(self, record: Record) -> bool:
        """A replay overrides it to fill in the recorded answer."""
        return False

    async def try_out(self, cluster: Cluster, record: Record, request: Request) -> None:
        """This is called for each recalled reply. A live test overrides it to ask the model anyway."""

    async def replies(
        self,
        cluster: Cluster,
        site: Site,
        requests: Requests,
        accept: Callable[[int, Record], T],
        position: Callable[[int], str] = lambda _: "",
        recover: Callable[[ItemFailed], T] | None = None,
    ) -> list[T]:
        send = self.interceptor.replies if self.interceptor else self.exchange
        return await send(cluster, site, requests, accept, position, recover)

    async def exchange(
        self,
        cluster: Cluster,
        site: Site,
        requests: Requests,
        accept: Callable[[int, Record], T],
        position: Callable[[int], str],
        recover: Callable[[ItemFailed], T] | None = None,
    ) -> list[T]:
        """Works like `Cluster.complete`, but records each exchange and sends only what it cannot recall."""
        from ..models.cluster import ItemFailed, give_up

        on_failure: Callable[[ItemFailed], T] = recover or give_up

        def accepted(index: int, record: Record) -> T:
            record.reply_key, record.sequence = keys.pop(index, None), (sequence, index)
            try:
                return accept(index, self.add(record))
            except AskAgain as again:
                self.reject(record)
                record.error, later[index] = str(again), again.request
                request_at(index)
                raise
            except IntentlyError as error:
                self.reject(record)
                self.add_failure(record, str(error))
                rejected.add(index)
                raise

        def request_at(index: int) -> Request:
            """The first call for a request gives it its key."""
            request = later.get(index) or requests.at(index)
            if kept and index not in keys:
                keys[index] = kept.key_for(record_of(request, site, position(index)))
            return request

        def answered(at: int, answer: NodeReply) -> T:
            index = left[at]
            record = with_reply(record_of(answer.request, site, position(index)), answer)
            if kept:
                kept.keep(keys[index], record, answer.request.temperature)
            return accepted(index, record)

        def is_recalled(index: int, record: Record, request: Request) -> bool:
            return (
                kept.fill(keys[index], record, request.temperature, models) if kept else self.recall(record)
            )

        def failed(failure: ItemFailed) -> T:
            index = left[failure.index]
            if index not in rejected and isinstance(failure.cause, ModelError):
                record = record_of(request_at(index), site, position(index))
                record.retries, record.sequence = list(failure.retries), (sequence, index)
                record.error_code = "cut_short" if isinstance(failure.cause, CutShort) else None
                self.add_failure(self.add(record), str(failure.cause))
            return on_failure(ItemFailed(index, failure.cause))

        results: dict[int, T] = {}
        later: dict[int, Request] = {}
        rejected: set[int] = set()
        keys: dict[int, Any] = {}
        kept, sequence = self.kept, self.next_sequence()
        models = await cluster.models_for(site.run) if kept and kept.reuses and requests.count else set()
        for index in range(requests.count) if models or self.is_replay else ():
            if index % _RECALLS_BETWEEN_PAUSES == _RECALLS_BETWEEN_PAUSES - 1:
                await asyncio.sleep(0)  # The run can be cancelled only while it waits.
            try:
                while index not in results:
                    request = request_at(index)
                    if not is_recalled(index, record := record_of(request, site, position(index)), request):
                        break
                    if record.error is not None:
                        raise (CutShort if record.error_code == "cut_short" else ModelError)(record.error)
                    await self.try_out(cluster, record, request)
                    with suppress(AskAgain):
                        results[index] = accepted(index, record)
            except IntentlyError as error:
                results[index] = on_failure(ItemFailed(index, error))
        left = [index for index in range(requests.count) if index not in results]
        unanswered = Requests(len(left), lambda at: request_at(left[at]))
        fresh = await cluster.complete(site.run, unanswered, answered, failed)
        results.update(zip(left, fresh, strict=True))
        return [results[index] for index in range(requests.count)]
