"""Every effect passes through here. It asks for approval, performs the effect and records its outcome."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ...analysis.effects import EFFECTS, READ, READ_FILE, Effect, undeclared
from ...analysis.errors import Declined, IntentlyError, UsageError
from ..host import Host
from ..traces.recorder import Recorder
from ..traces.records import Record, Site
from .approval import Approval, NeedsApproval

T = TypeVar("T")
_POLICIES = frozenset(effect.policy for effect in EFFECTS.values() if effect.policy)


@dataclass
class EffectRunner:
    recorder: Recorder
    host: Host
    approval: Approval
    permissions: Callable[[], Iterable[str]]
    """Lists all that an approval of this workflow allows, as far as its source shows."""
    child_approval: Approval | None = None
    """What a child program needs for an effect that its policy does not grant."""
    granted_policies: frozenset[str] = _POLICIES
    _asking: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def perform(
        self,
        effect: Effect | None,
        site: Site,
        asked: dict[str, Any],
        do: Callable[[], Awaitable[Any]],
        failure: type[Exception] = IntentlyError,
    ) -> Record:
        """Calls `do`, which returns plain data. A replay takes the outcome from the case instead.

        `do` raises NeedsApproval when its target needs approval, and is then called again.
        """
        if effect is None or effect.recorded_as is None:
            raise IntentlyError(undeclared(str(next(iter(asked.values())))))
        record = Record(effect.recorded_as, site, asked)
        if self._is_recalled(record, failure):
            return record
        if effect.asks == "always":
            await self.approve(effect)
        try:
            with self._recording(record, failure):
                record.answer = await do()
        except NeedsApproval as needed:
            await self.approve(effect, str(needed))
            with self._recording(record, failure):
                record.answer = await do()
        return record

    def perform_now(self, effect: Effect, site: Site, asked: dict[str, Any], do: Callable[[], Any]) -> None:
        """Is `perform` for a caller that cannot wait. It never asks, so the run must have asked before."""
        if effect.recorded_as is None:
            raise IntentlyError(undeclared(effect.id))
        record = Record(effect.recorded_as, site, asked)
        if not self._is_recalled(record, IntentlyError):
            self.approval.require(effect.id)
            with self._recording(record, IntentlyError):
                record.answer = do()

    def _is_recalled(self, record: Record, failure: type[Exception]) -> bool:
        if not self.recorder.recall(record):
            return False
        if self.recorder.add(record).error is not None:
            raise failure(record.error)
        return True

    @contextmanager
    def _recording(self, record: Record, failure: type[Exception]) -> Iterator[None]:
        started = self.recorder.elapsed
        try:
            yield
        except (Declined, NeedsApproval, UsageError):
            raise
        except failure as error:
            record.error, record.seconds = str(error), self.recorder.elapsed - started
            self.recorder.add(record)
            raise
        record.seconds = self.recorder.elapsed - started
        self.recorder.add(record)

    async def read(self, name: str, do: Callable[[], Awaitable[T]], effect: Effect = READ) -> T:
        """Reads an input that belongs to no step. Case files store `name`, so it must never change."""
        answer: T = (await self.perform(effect, Site(name, "input"), {"input": name}, do)).answer
        return answer

    async def approve(self, effect: Effect, *actions: str) -> None:
        """Asks the user unless the workflow is approved. The question names `actions` first."""
        is_granted = effect.policy is None or effect.policy in self.granted_policies
        approval = self.approval if is_granted else self.child_approval
        assert approval
        async with self._asking:
            if not approval.is_granted:
                await approval.ask(self.host, list(dict.fromkeys([*actions, *self.permissions()])))

    async def approve_read(self, path: Path) -> None:
        try:
            self.approval.require_to_read(path)
        except NeedsApproval as needed:
            await self.approve(READ_FILE, str(needed))

    def for_child(
        self, path: Path, source: str, policy: set[str], permissions: Callable[[], Iterable[str]]
    ) -> EffectRunner:
        """A child has its own approval, because even the user's program may start one that a model wrote."""
        own = self.approval.for_child(path, source)
        return replace(
            self,
            approval=own if self.approval.guards_workspace else self.approval,
            permissions=permissions,
            child_approval=own,
            granted_policies=self.granted_policies & policy,
        )
