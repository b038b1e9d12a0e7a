"""Keeps a run's replies, and gives them to a later run that asks to reuse them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Container, Iterable
from contextlib import closing, suppress
from hashlib import sha256
from typing import NamedTuple, TypeVar

from ...analysis.keys import MARK
from ...analysis.messages import tr
from ...analysis.replies.hints import is_further_attempt
from ..system.secrets import Secrets
from .marks import storable
from .records import Record, Site
from .reply_database import ReplyDatabase, StoredReply, database_path

T = TypeVar("T")


class ReplyKey(NamedTuple):
    request: bytes
    """A hash of the role and the messages. The prompt itself is not stored."""
    turn: int
    """How often the run has made the same request before. It keeps the replies to repeats in their order."""


def _hash_of(record: Record) -> bytes:
    return sha256(json.dumps([record.site.run, sorted(record.asked.items())]).encode()).digest()


def _item_of(record: Record) -> tuple[Site, str, int]:
    """It is the same for all attempts at one item."""
    return record.site, record.position, hash(record.asked["user"])


def _look(workflow: str, question: Callable[[ReplyDatabase], T]) -> T | None:
    with suppress(sqlite3.Error, OSError):
        if database_path().exists():
            with closing(ReplyDatabase(workflow)) as database:
                return question(database)
    return None


def has_kept_replies(workflow: str) -> bool:
    return bool(_look(workflow, ReplyDatabase.has_replies))


def replies_of_killed_runs(workflow: str) -> int:
    return _look(workflow, ReplyDatabase.take_killed_runs) or 0


def kept_sentence(count: int) -> str:
    return tr("Its one reply is kept.") if count == 1 else tr("Its {count:,} replies are kept.", count=count)


def nothing_to_reuse(title: str) -> str:
    return tr("No replies of `{title}` are kept, so there is nothing to reuse.", title=title)


class KeptReplies:
    def __init__(
        self,
        workflow: str,
        secrets: Secrets,
        warn: Callable[[str], None],
        *,
        stores: bool,
        reuses: bool,
        preferred: Iterable[Record] = (),
        warns_of_other_models: bool = True,
    ) -> None:
        """`preferred` holds the replies of a trace, which come before the database's."""
        self.reuses = reuses
        self._is_reusable: dict[ReplyKey, bool] = {}
        self._workflow, self._secrets, self._warn = workflow, secrets, warn
        self._is_on = stores
        self._database: ReplyDatabase | None = None
        self._turns: Counter[bytes] = Counter()
        self._rejected: dict[tuple[Site, str, int], list[tuple[ReplyKey, str | None]]] = {}
        self._warns_of_other_models = warns_of_other_models
        self._preferred = {self._next_key(record): record for record in preferred}
        self._turns.clear()

    @property
    def count(self) -> int:
        """How many of this run's replies a later run could reuse."""
        return sum(self._is_reusable.values()) if self._is_on else 0

    def _in_database(self, work: Callable[[ReplyDatabase], T]) -> T | None:
        """A database that fails must not end a run that is being paid for."""
        if not self._is_on:
            return None
        try:
            self._database = self._database or ReplyDatabase(self._workflow)
            return work(self._database)
        except (sqlite3.Error, OSError) as error:
            self._is_on = False
            self._warn(
                tr(
                    "Replies cannot be kept in {path} ({error}), so they cannot be reused. "
                    "Check the free space, or run `intently trace --clear`.",
                    path=database_path(),
                    error=error,
                )
            )
            return None

    def _next_key(self, record: Record) -> ReplyKey:
        self._turns[request := _hash_of(record)] += 1
        return ReplyKey(request, self._turns[request] - 1)

    def key_for(self, record: Record) -> ReplyKey:
        """Call it once for each request, in the order of the items."""
        item = _item_of(record)
        if item in self._rejected:
            if is_further_attempt(record.asked["system"]):
                # This request quotes the rejected reply, so a later run needs that reply to come this far.
                self._mark(self._rejected[item], is_rejected=False)
            else:
                del self._rejected[item]
        return self._next_key(record)

    def _mark(self, attempts: list[tuple[ReplyKey, str | None]], is_rejected: bool) -> None:
        def mark(database: ReplyDatabase) -> None:
            for key, model in attempts:
                database.set_rejected(*key, model, is_rejected)

        self._in_database(mark)
        self._is_reusable |= {key: not is_rejected for key, _ in attempts if key in self._is_reusable}

    def keep(self, key: ReplyKey, record: Record, temperature: float | None) -> None:
        answer, reasoning = storable([record.answer, record.reasoning], self._secrets)
        if MARK not in answer:
            reply = StoredReply(record.model, record.node, answer, reasoning, temperature)
            self._in_database(lambda database: database.put(*key, reply))
            self._is_reusable[key] = True

    def reject(self, key: ReplyKey, record: Record) -> None:
        """Unless a further attempt follows, a later run asks for this item from its first attempt."""
        attempts = self._rejected.setdefault(_item_of(record), [])
        attempts.append((key, record.model))
        self._mark(attempts, is_rejected=True)

    def fill(self, key: ReplyKey, record: Record, temperature: float | None, models: Container[str]) -> bool:
        """Gives the record the reply that one of `models` gave to the same request, if there is one."""
        found = self._in_database(lambda database: database.find(*key)) or []
        if (earlier := self._preferred.get(key)) and MARK not in earlier.answer:
            found.insert(
                0, StoredReply(earlier.model, earlier.node, earlier.answer, earlier.reasoning, temperature)
            )
        found = [one for one in found if one.temperature == temperature]
        reply = next((one for one in found if one.model in models), None)
        if reply is None:
            if found and self._warns_of_other_models:
                self._warns_of_other_models = False
                self._warn(
                    tr(
                        "The replies of {model} are not reused, because this run uses another model.",
                        model=found[0].model,
                    )
                )
            return False
        record.answer, record.reasoning, record.is_reused = reply.answer, reply.reasoning, True
        record.model, record.node = reply.model, reply.node
        self._is_reusable[key] = True
        return True

    def close(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
