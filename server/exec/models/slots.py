"""Gives out the nodes' request slots in the order in which they are asked for."""

import asyncio
from collections import deque
from collections.abc import Sequence

from ...analysis.config.model import Node
from .connect import accepts_images, open_provider
from .provider import Listener, ModelError, Provider, Reply, Request


class Member:
    """A node, with what the cluster has learnt about it."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.free_slots = node.parallel
        self.failure: ModelError | None = None
        """The error that stopped this node from taking more items."""
        self._idle: list[Provider] = []
        self._accepts_images: bool | None = None
        self._asking = asyncio.Lock()

    async def accepts_images(self) -> bool:
        async with self._asking:
            if self._accepts_images is None:
                self._accepts_images = await accepts_images(self.node)
            return self._accepts_images

    async def chat(self, request: Request, listener: Listener) -> Reply:
        """Sends the request. The caller holds a slot, so there are never more providers than slots."""
        provider = self._idle.pop() if self._idle else open_provider(self.node)
        try:
            return await provider.chat(request, listener)
        finally:
            self._idle.append(provider)

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()


class Slots:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Sequence[Member], asyncio.Future[Member | None]]] = deque()

    async def take(self, members: Sequence[Member]) -> Member | None:
        """Waits for a slot on any of `members`. Returns that member, or None if all fail during the wait."""
        for member in members:
            if member.free_slots and member.failure is None:
                member.free_slots -= 1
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
        while self._waiting and self._waiting[0][1].done():
            self._waiting.popleft()
        if member.failure is None:
            for members, turn in self._waiting:
                if member in members and not turn.done():
                    turn.set_result(member)
                    return
        member.free_slots += 1

    def retire(self, member: Member, failure: ModelError) -> None:
        member.failure = failure
        for members, turn in self._waiting:
            if not turn.done() and all(other.failure for other in members):
                turn.set_result(None)
