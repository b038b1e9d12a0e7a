"""Gives out the nodes' request slots in the order in which they are asked for."""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...analysis.config.model import Node
from .adapters import adapter_for
from .provider import Adapter, ModelError, ModelHost
from .throttle import Throttle


@dataclass
class Load:
    """The traffic to one node, from all clusters that share its slots."""

    throttle: Throttle
    busy_slots: int = 0
    pause: asyncio.TimerHandle | None = None

    @property
    def has_free_slot(self) -> bool:
        return self.pause is None and self.busy_slots < self.throttle.concurrency


class Member:
    """A node, with what one cluster has learnt about it."""

    def __init__(self, node: Node, host: ModelHost, load: Load) -> None:
        self.node = node
        self.load = load
        self.failure: ModelError | None = None
        """The error that stopped this node from taking more items."""
        self.image_refusal = ""
        """What the server said when it refused an image."""
        self._host = host
        self._adapter: Adapter | None = None
        self._reads_images = node.vision
        self._asking = asyncio.Lock()

    @property
    def adapter(self) -> Adapter:
        self._adapter = self._adapter or adapter_for(self.node, self._host)
        return self._adapter

    async def reads_images(self) -> bool:
        async with self._asking:
            if self._reads_images is None:
                self._reads_images = await self.adapter.reads_images()
            return self._reads_images

    async def aclose(self) -> None:
        if self._adapter:
            await self._adapter.aclose()


class Slots:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Sequence[Member], asyncio.Future[Member | None]]] = deque()
        self._loads: dict[tuple[Node, int], Load] = {}

    def members_for(self, nodes: Sequence[Node], host: ModelHost) -> list[Member]:
        """A node that a config lists twice has its slots twice. `--model` drops the roles, so we do too."""
        members, seen = [], Counter[Node]()
        for node in nodes:
            seen[plain := replace(node, role=None)] += 1
            fresh = Load(Throttle(node.parallel, node.rate_limit_secs))
            members.append(Member(node, host, self._loads.setdefault((plain, seen[plain]), fresh)))
        return members

    async def take(self, members: Sequence[Member]) -> Member | None:
        """Waits for a slot on any of `members`. Returns that member, or None if all fail during the wait."""
        for member in members:
            if member.failure is None and member.load.has_free_slot:
                member.load.busy_slots += 1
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
        member.load.busy_slots -= 1
        self._hand_out(member.load)

    def _hand_out(self, load: Load) -> None:
        while self._waiting and self._waiting[0][1].done():
            self._waiting.popleft()
        for members, turn in self._waiting:
            if not load.has_free_slot:
                return
            member = next((one for one in members if one.load is load and one.failure is None), None)
            if member and not turn.done():
                load.busy_slots += 1
                turn.set_result(member)

    def pause(self, load: Load) -> None:
        """Gives out none of the node's slots until the time that its throttle has set."""

        def resume() -> None:
            load.pause = None
            self._hand_out(load)

        if load.pause:
            load.pause.cancel()
        load.pause = asyncio.get_running_loop().call_at(load.throttle.paused_until, resume)

    def retire(self, member: Member, failure: ModelError) -> None:
        member.failure = failure
        for members, turn in self._waiting:
            if not turn.done() and all(other.failure for other in members):
                turn.set_result(None)
