"""Sends requests to a role's nodes: one queue, `parallel` slots on each node."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ...analysis.config.model import Config, Node
from ...analysis.errors import IntentlyError
from .address import describe
from .provider import (
    Activity,
    CutShort,
    Listener,
    ModelError,
    NodeError,
    Reply,
    Request,
    Requests,
    TransientError,
)
from .slots import Member, Slots

T = TypeVar("T")

RETRY_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60


@dataclass(frozen=True)
class NodeReply:
    node: Node
    request: Request
    reply: Reply
    seconds: float
    retries: tuple[str, ...] = ()
    """Why each earlier attempt failed."""


class ItemFailed(IntentlyError):
    def __init__(self, index: int, cause: IntentlyError, retries: tuple[str, ...] = ()) -> None:
        super().__init__(f"Item {index + 1}: {cause}")
        self.index = index
        self.cause = cause
        self.retries = retries


class Cluster:
    def __init__(self, config: Config, listener: Listener, warn: Callable[[str], None]) -> None:
        self._config = config
        self._listener = listener
        self._warn = warn
        self._members = [Member(node) for node in config.nodes]
        self._slots = Slots()
        self._choosing = asyncio.Lock()
        self._starting = asyncio.Lock()
        self._missing_roles: set[str] = set()

    async def complete(self, role: str, requests: Requests, accept: Callable[[int, NodeReply], T]) -> list[T]:
        """Returns what `accept` makes of each reply, in the order of `requests`.

        The first failure cancels the rest and raises ItemFailed.
        """
        count = requests.count
        if not count:
            return []
        members = await self._members_for(role)
        queue = iter(range(count))
        results: dict[int, T] = {}

        async def work() -> None:
            for index in queue:
                retries: list[str] = []
                try:
                    results[index] = accept(index, await self._answer(members, requests, index, retries))
                except IntentlyError as error:
                    for _ in queue:
                        pass  # The other workers go on until they are cancelled, so we empty the queue.
                    raise ItemFailed(index, error, tuple(retries)) from error

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(count, sum(member.node.parallel for member in members))):
                    workers.create_task(work())
        except ExceptionGroup as group:
            first = group.exceptions[0]
            raise first from first.__cause__
        return [results[index] for index in range(count)]

    async def aclose(self) -> None:
        for member in self._members:
            await member.aclose()

    async def _members_for(self, role: str) -> list[Member]:
        if not self._config.nodes:
            await self._choose_member()
            members = self._members
        else:
            self._warn_if_missing(role)
            nodes = self._config.nodes_for(role)
            members = [member for member in self._members if member.node in nodes]
        if all(member.failure for member in members):
            # An earlier call has reported that, and the user may have started the server since.
            for member in members:
                member.failure = None
        return members

    async def _choose_member(self) -> None:
        from .discovery import choose_node

        async with self._choosing:
            if not self._members:
                node = await choose_node()
                self._members.append(Member(node))
                self._listener(
                    Activity(f"Using {describe(node)}, as the config names no model", is_notable=True)
                )

    def _warn_if_missing(self, role: str) -> None:
        if role in self._missing_roles or self._config.has_role(role):
            return
        self._missing_roles.add(role)
        if any(node.role for node in self._config.nodes):
            self._warn(f"No node has the role `{role}`, so all nodes serve it. Add `role: {role}` to one.")

    async def _answer(
        self, members: list[Member], requests: Requests, index: int, retries: list[str]
    ) -> NodeReply:
        request: Request | None = None
        candidates = members
        while not all(member.failure for member in candidates):
            member = await self._slots.take(candidates)
            if member is None:
                continue
            try:
                request = request or requests.at(index)
                if answer := await self._ask(member, request, retries):
                    return answer
                candidates = [other for other in candidates if other is not member]
            except (NodeError, TransientError) as error:
                retries.append(f"{describe(member.node)}: {error}")
                self._retire(member, error, candidates)
            finally:
                self._slots.give_back(member)
        raise _nobody_left(members, candidates)

    async def _ask(self, member: Member, request: Request, retries: list[str]) -> NodeReply | None:
        """Returns None if the request has images and the model cannot read them."""
        attempts_left, first_failure = self._config.attempts, ""
        while True:
            attempts_left -= 1
            try:
                if request.images and not await member.accepts_images():
                    return None
                await self._wait_for_turn()
                started = time.monotonic()
                reply = await member.chat(request, self._listener)
            except TransientError as error:
                first_failure = first_failure or str(error)
                if attempts_left <= 0 and not error.retry_after and first_failure != str(error):
                    # A server that died in mid-reply is, by now, only unreachable.
                    raise TransientError(f"{error} The first attempt: {first_failure}") from error
                await self._wait_to_retry(member, error, attempts_left)
                retries.append(f"{describe(member.node)}: {error}")
            except NodeError:
                raise
            except ModelError as error:
                raise ModelError(f"{describe(member.node)}: {error}") from error
            else:
                if reply.hit_length_limit:
                    raise _cut_short(member.node)
                return NodeReply(member.node, request, reply, time.monotonic() - started, tuple(retries))

    async def _wait_for_turn(self) -> None:
        """Requests that start on one turn of the loop stay in step, each waiting for the others' CPU time."""
        async with self._starting:
            await asyncio.sleep(0)

    async def _wait_to_retry(self, member: Member, error: TransientError, attempts_left: int) -> None:
        """Raises if there is to be no retry."""
        wait = RETRY_SECONDS if error.retry_after is None else error.retry_after
        if attempts_left <= 0 or wait > LONGEST_WAIT_SECONDS or member.failure:
            if error.retry_after:
                raise TransientError(f"{error} The server asks to wait {_seconds(wait)}.") from error
            raise error
        self._listener(
            Activity(
                f"Retrying {describe(member.node)} in {_seconds(wait)}. {error}",
                is_notable=wait > RETRY_SECONDS,
            )
        )
        await asyncio.sleep(wait)

    def _retire(self, member: Member, error: ModelError, candidates: list[Member]) -> None:
        if member.failure is None:
            self._slots.retire(member, error)
            if any(other.failure is None for other in candidates):
                self._warn(f"{describe(member.node)}: {error} The other nodes take its items.")


def _seconds(wait: float) -> str:
    return f"{wait:.1f} s" if wait < 1 else f"{math.ceil(min(wait, 10**9)):,} s"


def _cut_short(node: Node) -> ModelError:
    limit = "" if node.num_predict is None else f" (now {node.num_predict})"
    context = ", and `num_ctx`, which holds prompt and reply" if node.provider == "ollama" else ""
    advice = f"Raise the node's `num_predict`{limit}{context}."
    if not node.is_configured:
        advice = (
            "Ask for less, or use a node of config.yaml, whose limit you can set, instead of `ai.set_config`."
        )
    return CutShort(f"{describe(node)}: The reply stopped at the length limit. {advice}")


def _nobody_left(members: list[Member], candidates: list[Member]) -> ModelError:
    blind = "The model cannot read images. Add a node with `role: vision` and a model that can."
    causes = [
        f"{describe(member.node)}: {member.failure if member in candidates else blind}" for member in members
    ]
    return ModelError(causes[0] if len(causes) == 1 else "\n- ".join(["No node could answer.", *causes]))
