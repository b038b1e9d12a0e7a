"""Gives out the nodes' request slots in the order in which they are asked for."""

import asyncio
from collections import deque
from collections.abc import Sequence

from ...analysis.config.model import Node
from .adapters import adapter_for
from .provider import Adapter, ModelError, ModelHost
from .throttle import Throttle


class Member:
    """A node, with what the cluster has learnt about it."""

    def __init__(self, node: Node, host: ModelHost) -> None:
        self.node = node
        self.throttle = Throttle(node.parallel, node.rate_limit_secs)
        self.busy_slots = 0
        self.failure: ModelError | None = None
        """The error that stopped this node from taking more items."""
        self.image_refusal = ""
        """What the server said when it refused an image."""
        self.pause: asyncio.TimerHandle | None = None
        self._host = host
        self._adapter: Adapter | None = None
        self._reads_images = node.vision
        self._asking = asyncio.Lock()

    @property
    def adapter(self) -> Adapter:
        self._adapter = self._adapter or adapter_for(self.node, self._host)
        return self._adapter

    @property
    def has_free_slot(self) -> bool:
        return self.failure is None and self.pause is None and self.busy_slots < self.throttle.concurrency

    async def reads_images(self) -> bool:
        async with self._asking:
            if self._reads_images is None:
                self._reads_images = await self.adapter.reads_images()
            return self._reads_images

    async def aclose(self) -> None:
        if self.pause:
            self.pause.cancel()
        if self._adapter:
            await self._adapter.aclose()


class Slots:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Sequence[Member], asyncio.Future[Member | None]]] = deque()

    async def take(self, members: Sequence[Member]) -> Member | None:
        """Waits for a slot on any of `members`. Returns that member, or None if all fail during the wait."""
        for member in members:
            if member.has_free_slot:
                member.busy_slots += 1
                return member
        turn: asyncio.Future[Member | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((members, turn))
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled() and (granted := turn.result()):
                self.give_back(granted)
            raise

    def give_back(self, member: Member) -> None:
        member.busy_slots -= 1
        self._hand_out(member)

    def _hand_out(self, member: Member) -> None:
        while self._waiting and self._waiting[0][1].done():
            self._waiting.popleft()
        for members, turn in self._waiting:
            if not member.has_free_slot:
                return
            if member in members and not turn.done():
                member.busy_slots += 1
                turn.set_result(member)

    def pause(self, member: Member) -> None:
        """Gives out none of the member's slots until the time that its throttle has set."""

        def resume() -> None:
            member.pause = None
            self._hand_out(member)

        if member.pause:
            member.pause.cancel()
        member.pause = asyncio.get_running_loop().call_at(member.throttle.paused_until, resume)

    def retire(self, member: Member, failure: ModelError) -> None:
        member.failure = failure
        for members, turn in self._waiting:
            if not turn.done() and all(other.failure for other in members):
                turn.set_result(None)
