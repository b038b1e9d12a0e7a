"""The clusters of one run, or of several runs that must share the nodes' slots and rate limits."""

from ...analysis.config.model import Config
from .budget import Budget
from .cluster import Cluster
from .provider import ModelHost


class Clusters:
    def __init__(self, host: ModelHost, budget: Budget) -> None:
        self._host = host
        self._budget = budget
        self._by_config: dict[Config, Cluster] = {}

    def of(self, config: Config) -> Cluster:
        if config not in self._by_config:
            self._by_config[config] = Cluster(config, self._host, self._budget)
        return self._by_config[config]

    async def aclose(self) -> None:
        for cluster in self._by_config.values():
            await cluster.aclose()
