"""The `local` provider as the cluster sees it."""

import asyncio

from ....analysis.config.model import Node
from ..provider import Listener, ModelError, Reply, Request
from .child import Child
from .extra import INSTALL_HINT, is_installed
from .messages import Failure, Job


class LocalProvider:
    """Starts a worker at the first request, and keeps it for the following ones."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._child: Child | None = None

    async def chat(self, request: Request, listener: Listener) -> Reply:
        if request.images:
            raise ModelError(
                "The local provider cannot read images. "
                "Add a node with `role: vision` and a model that can, such as one served by Ollama."
            )
        try:
            child = await self._loaded_child(listener)
            answer = await self._ask(child, request, listener)
        except BaseException:
            # Ending the process is the only way to stop a download or a forward pass half way.
            await self.aclose()
            raise
        if isinstance(answer, Failure):
            raise ModelError(answer.message)
        return answer

    async def aclose(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            await child.stop()

    async def _loaded_child(self, listener: Listener) -> Child:
        if self._child is not None and self._child.is_running:
            return self._child
        await self.aclose()
        if not is_installed():
            raise ModelError(f"The local provider is not installed: {INSTALL_HINT}.")
        child = self._child = await Child.start(self._node.model)
        await child.wait_until_ready(listener)
        return child

    async def _ask(self, child: Child, request: Request, listener: Listener) -> Reply | Failure:
        node = self._node
        job = Job(
            request.system,
            request.user,
            node.temperature if request.temperature is None else request.temperature,
            node.seed,
            node.num_ctx,
            node.num_predict,
            request.watcher is not None,
        )
        try:
            async with asyncio.timeout(node.timeout_secs):
                return await child.ask(job, listener, request.watcher)
        except TimeoutError:
            raise ModelError(
                f"The local model {node.model} did not finish within {node.timeout_secs:g} s. "
                "Raise `timeout_secs` on its node, give it less text, or choose a smaller model."
            ) from None
