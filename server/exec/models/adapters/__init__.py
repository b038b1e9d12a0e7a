"""One adapter for each provider. The table in `analysis/config/providers.py` names each adapter's module."""

from importlib import import_module

from ....analysis.config.model import Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.messages import tr
from ..provider import Adapter, ModelHost, NodeError, Reply, Request
from ..variables import with_variables_read


class _Unusable(Adapter):
    """Stands in for a node with a mistake, so that the mistake matters only if the node is used."""

    def __init__(self, node: Node, host: ModelHost, problem: str) -> None:
        super().__init__(node, host)
        self._problem = problem

    async def chat(self, request: Request) -> Reply:
        raise NodeError(self._problem)

    async def probe(self) -> str:
        raise NodeError(self._problem)


def adapter_for(node: Node, host: ModelHost) -> Adapter:
    """Opens no connection. The adapter's module is imported only now, because httpx is slow to load."""
    if node.provider not in PROVIDERS:
        return _Unusable(
            node,
            host,
            tr(
                "`{provider}` is not a provider. Use one of: {providers}.",
                provider=node.provider,
                providers=", ".join(PROVIDERS),
            ),
        )
    try:
        node = with_variables_read(node)
    except NodeError as error:
        return _Unusable(node, host, str(error))
    adapter: type[Adapter] = import_module(f".{PROVIDERS[node.provider].adapter}", __name__).ADAPTER
    return adapter(node, host)
