"""The clusters of one run, or of several runs that must share the nodes' slots and rate limits."""

from ...analysis.config.model import Config
from .budget import Budget
from .cluster import Cluster
from .provider import ModelHost
from .slots import Slots


class Clusters:
    def __init__(
        self, host: ModelHost, budget: Budget, slots: Slots | None = None, *, serves_many_runs: bool = False
    ) -> None:
        """Runs that have their own hosts and budgets share only `slots`."""
        self._slots = slots
        self._serves_many_runs = serves_many_runs
        self._host = host
        self._budget = budget
        self._by_config: dict[Config, Cluster] = {}

    @property
    def found_no_model(self) -> bool:
        return any(cluster.found_no_model for cluster in self._by_config.values())

    def of(self, config: Config) -> Cluster:
        if config not in self._by_config:
            self._by_config[config] = Cluster(
                config, self._host, self._budget, self._slots, serves_many_runs=self._serves_many_runs
            )
        return self._by_config[config]

    async def aclose(self) -> None:
        for cluster in self._by_config.values():
            await cluster.aclose()
