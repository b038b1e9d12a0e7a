"""All that a run learns from outside passes through its journal, which keeps it or already has it."""

from __future__ import annotations

import json
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

from ...analysis.config.model import Config
from ...analysis.errors import Declined, IntentlyError, UsageError
from ...analysis.keys import MARK
from ...analysis.text import LineIndex, shorten
from ..models.provider import Request, Requests
from ..trust.approval import NeedsApproval
from .records import Kind, Record, Site
from .secrets import Secrets

if TYPE_CHECKING:
    from ..models.cluster import Cluster, NodeReply

T = TypeVar("T")
_CHARACTERS_AROUND_A_RECORD = 600
_LINE_CHARACTERS = 200
_FAILURE_CHARACTERS = 20_000


class Halt(Exception):
    """Ends a run in a way that no program can catch."""


def asked_of(request: Request) -> dict[str, Any]:
    images = [sha256(image.encode()).hexdigest()[:16] for image in request.images]
    return {"system": request.system, "user": request.user, **({"images": images} if images else {})}


def answered(record: Record, answer: NodeReply) -> Record:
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
    """Then nothing is read, run or written for real."""
    is_offline = False
    """Then no model is asked either."""

    def __init__(self, room: int = 0, earlier: Iterable[Record] = (), config: Config | None = None) -> None:
        """`room` is in characters, for each kind of record. `earlier` holds answers to give again."""
        self.room = room
        self.records: list[Record] = []
        self.omitted = self.calls = self.tokens = 0
        self.failure: Site | None = None
        self.printed: list[str] = []
        self.sources: dict[str, str] = {}
        self.secrets = Secrets(config or Config())
        self._started = time.monotonic()
        self._used: Counter[str] = Counter()
        self._lines: dict[str, LineIndex] = {}
        self._earlier: dict[str, deque[Record]] = {}
        for record in earlier:
            self._earlier.setdefault(self._key(record), deque()).append(record)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def add_source(self, file: str, text: str) -> None:
        if self.room and self.sources.get(file) != text:
            self.sources[file], self._lines[file] = text, LineIndex(text)

    def line_of(self, file: str, offset: int) -> int:
        return self._lines[file].line_of(offset) + 1 if file in self._lines else 0

    def site(self, name: str, run: str, file: str, line: int) -> Site:
        text = self._lines[file].line_span(line - 1).of(self.sources[file]) if file in self._lines else ""
        # Hidden before it is cut, as the start of a key would not be known for one.
        return Site(name, run, file, line, self.secrets.hidden(text.strip())[:_LINE_CHARACTERS])

    def _has_room(self, share: str, size: int) -> bool:
        if self._used[share] + size > self.room:
            self.omitted += 1
            return False
        self._used[share] += size
        return True

    def keep(self, record: Record) -> Record:
        """What is later written into the record is kept too."""
        if record.kind == "model" and not record.is_reused:
            self.calls += 1
        self.tokens += (record.prompt_tokens or 0) + (record.reply_tokens or 0)
        record.start = max(self.elapsed - record.seconds, 0)
        # A value is most often the answer once more.
        size = _size([record.asked, record.answer, record.value or record.answer, record.reasoning])
        # Each has its own room, so that a large file does not crowd out the prompts.
        share = record.kind if record.kind in ("read", "value") else "others"
        if self._has_room(share, size + _CHARACTERS_AROUND_A_RECORD):
            self.records.append(record)
        elif record.kind == "value":
            self.omitted -= 1  # A replay works it out again.
        return record

    def keep_failed(self, record: Record, error: str) -> None:
        """The one that ended the run matters most, so it is kept even past the limit, cut short."""
        record.error = error
        if self.room and not any(record is kept for kept in reversed(self.records)):
            asked, answer = self.secrets.hidden([record.asked, record.answer])
            cut = {name: shorten(str(text), _FAILURE_CHARACTERS) for name, text in asked.items()}
            answer = answer and shorten(str(answer), _FAILURE_CHARACTERS)
            self.records.append(replace(record, asked=cut, answer=answer, reasoning="", value=None))

    def keep_printed(self, text: str) -> None:
        if self._has_room("printed", len(text)):
            self.printed.append(text)

    def _key(self, record: Record) -> str:
        return json.dumps([record.kind, sorted(record.asked.items())], default=str)

    def recall(self, record: Record) -> bool:
        """Fills in the earlier answer to the same question, if there is one to give."""
        same = self._earlier.get(self._key(record)) if self._earlier and record.kind == "model" else None
        earlier = same.popleft() if same else None
        # A reply that had a key taken out is not the model's any more. Another role is another request.
        if earlier is None or MARK in earlier.answer or earlier.site.run != record.site.run:
            return False
        record.answer, record.reasoning, record.is_reused = earlier.answer, earlier.reasoning, True
        record.model, record.node = earlier.model, earlier.node
        return True

    async def outcome(
        self,
        kind: Kind,
        site: Site,
        asked: dict[str, Any],
        do: Callable[[], Awaitable[Any]],
        failure: type[Exception] = IntentlyError,
    ) -> Record:
        """Does something that gives plain data. A recorded failure is raised again as `failure`."""
        record, started = Record(kind, site, asked), self.elapsed
        if self.recall(record):
            if self.keep(record).error is not None:
                raise failure(record.error)
            return record
        try:
            record.answer = await do()
        except (Declined, NeedsApproval, UsageError):
            raise
        except failure as error:
            record.error, record.seconds = str(error), self.elapsed - started
            self.keep(record)
            raise
        record.seconds = self.elapsed - started
        return self.keep(record)

    async def read(self, name: str, do: Callable[[], Awaitable[T]]) -> T:
        """An input that belongs to no step."""
        answer: T = (await self.outcome("read", Site(name, "input"), {"input": name}, do)).answer
        return answer

    async def try_out(self, cluster: Cluster, record: Record, request: Request) -> None:
        """Called for each recalled reply. A live test asks the model all the same."""

    async def replies(
        self,
        cluster: Cluster,
        site: Site,
        requests: Requests,
        accept: Callable[[int, Record], T],
        position: Callable[[int], str] = lambda _: "",
    ) -> list[T]:
        """As `Cluster.complete`."""
        from ..models.cluster import CutShort, ItemFailed
        from ..models.provider import ModelError

        def blank(index: int, request: Request) -> Record:
            return Record("model", site, asked_of(request), position=position(index))

        def accepted(index: int, record: Record) -> T:
            try:
                return accept(index, self.keep(record))
            except IntentlyError as error:
                self.keep_failed(record, str(error))
                rejected.append(record)
                raise

        results: dict[int, T] = {}
        rejected: list[Record] = []
        for index in range(requests.count) if self._earlier or self.is_replay else ():
            try:
                request = requests.at(index)
                if self.recall(record := blank(index, request)):
                    if record.error is not None:
                        raise (CutShort if CutShort.SIGN in record.error else ModelError)(record.error)
                    await self.try_out(cluster, record, request)
                    results[index] = accepted(index, record)
            except IntentlyError as error:
                raise ItemFailed(index, error) from None
        left = [index for index in range(requests.count) if index not in results]
        try:
            fresh = await cluster.complete(
                site.run,
                Requests(len(left), lambda at: requests.at(left[at])),
                lambda at, answer: accepted(
                    left[at], answered(blank(left[at], requests.at(left[at])), answer)
                ),
            )
        except ItemFailed as failure:
            index = left[failure.index]
            if not rejected and isinstance(failure.cause, ModelError):
                record = self.keep(replace(blank(index, requests.at(index)), retries=list(failure.retries)))
                self.keep_failed(record, str(failure.cause))
            raise ItemFailed(index, failure.cause) from None
        results.update(zip(left, fresh, strict=True))
        return [results[index] for index in range(requests.count)]
