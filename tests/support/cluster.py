"""A cluster that records what it tells the user."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import pytest

from intently.analysis.config.model import Config, Node
from intently.exec.models.cluster import Cluster, ItemFailed, NodeReply
from intently.exec.models.provider import Activity, Request, Requests, SilentHost


class _RecordingHost(SilentHost):
    def __init__(self, activities: list[Activity], warnings: list[str]) -> None:
        self.report, self.warn = activities.append, warnings.append


class RecordingCluster(Cluster):
    def __init__(self, *nodes: Node, attempts: int = 1) -> None:
        self.activities: list[Activity] = []
        self.warnings: list[str] = []
        super().__init__(
            Config(nodes=nodes, attempts=attempts), _RecordingHost(self.activities, self.warnings)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def texts(self, *users: str, role: str = "small") -> list[str]:
        requests = [Request("Be brief.", user) for user in users]
        return await self.complete(role, Requests.of(*requests), lambda _, answer: answer.reply.text)


def node_at(host: str, provider: str = "ollama", model: str = "scripted", **options: Any) -> Node:
    return Node(provider, model, host, **options)


async def ask(*nodes: Node, request: Request | None = None, attempts: int = 1) -> NodeReply:
    async with RecordingCluster(*nodes, attempts=attempts) as cluster:
        (answer,) = await cluster.complete(
            "small", Requests.of(request or Request("Be brief.", "hi")), lambda _, a: a
        )
    return answer


async def error_of(*nodes: Node, request: Request | None = None, attempts: int = 1) -> str:
    with pytest.raises(ItemFailed) as failed:
        await ask(*nodes, request=request, attempts=attempts)
    return str(failed.value.cause)


async def happens(event: threading.Event) -> bool:
    return await asyncio.to_thread(event.wait, 30)


@contextmanager
def refusing_url() -> Iterator[str]:
    """Yields a URL that refuses connections. We hold the port, so that nothing else can answer on it."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"
