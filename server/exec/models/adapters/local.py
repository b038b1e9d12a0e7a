"""The embedded model."""

from ....analysis.config.model import Node
from .. import local
from ..provider import Adapter, ModelHost, NodeError, Reply, Request


class LocalAdapter(Adapter):
    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._idle: list[local.LocalProvider] = []

    def _require_engine(self) -> None:
        if not local.is_installed():
            raise NodeError(f"The `local` provider is not installed. To install it, {local.INSTALL_HINT}.")

    async def chat(self, request: Request) -> Reply:
        self._require_engine()
        worker = self._idle.pop() if self._idle else local.LocalProvider(self.node)
        try:
            return await worker.chat(request, self.host.report)
        finally:
            self._idle.append(worker)

    async def reads_images(self) -> bool:
        return False

    async def probe(self) -> str:
        self._require_engine()
        return "The `local` provider is installed. A run downloads the model if it is not yet cached."

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()


ADAPTER = LocalAdapter
