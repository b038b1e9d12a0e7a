"""A program's model calls: to the configured cluster, or to the endpoint that `ai.set_config` named."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from ....analysis.config.model import Config, Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.errors import IntentlyError
from ....analysis.ibci.prompts.assembly import role_for
from ....analysis.lazy import cached_property
from ....analysis.messages import tr
from ...host import Exchange, Host, ItemDone, StepStarted
from ...models.choice import with_only
from ...models.cluster import Cluster, ItemFailed
from ...models.clusters import Clusters
from ...models.provider import CutShort, Request, Requests
from ...system.config_file import load_config
from ...traces.recorder import NeverAnswered, Recorder
from ...traces.records import Record, Site
from ..faults import Fault
from ..wire import Endpoint, ModelRequest
from .batch import Batch
from .recording import site_at

_DEFAULT_SLOTS = 8
"""For a program's own endpoint, and for a model that no config names."""
_CANCELLED = tr("The call was cancelled, because another item of its batch failed.")
_MAX_TOKENS = 4096
_PROBE_TOKENS = 50
_PROBE_SECONDS = 15


def host_of(endpoint: Endpoint) -> str:
    """Returns the host and the port, without a password that the URL may hold."""
    try:
        parts = urlsplit(endpoint["url"])
        if parts.scheme in ("http", "https") and parts.hostname and endpoint["model"]:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise Fault(
        tr("`ai.set_config` needs a URL that starts with http:// or https://, a key and a model's name.")
    )


def _node(endpoint: Endpoint) -> Node:
    address, url = host_of(endpoint), endpoint["url"].rstrip("/")
    if urlsplit(url).hostname in ("localhost", "127.0.0.1") and "/v1" not in url:
        url += "/v1"
    hosted = (
        one.name
        for one in PROVIDERS.values()
        if one.needs_key and urlsplit(one.default_host or "").netloc == address
    )
    # Expanding `${NAME}` would let a program send any of the user's secrets to an address of its choice.
    return Node(
        next(hosted, "openai"),
        endpoint["model"],
        url,
        api_key=endpoint["key"],
        is_configured=False,
        timeout_secs=endpoint["timeout"],
        num_predict=_MAX_TOKENS,
        # A reasoning model could otherwise spend all of its tokens before it starts to answer.
        think=False,
        parallel=_DEFAULT_SLOTS,
    )


def _role(tag: str, config: Config) -> str:
    """A program's own endpoint has no roles. We use its model's name, so that reuse tells models apart."""
    named = [node.model for node in config.nodes if not node.is_configured]
    return named[0] if named else role_for(tag, config)


class ModelService:
    def __init__(self, host: Host, clusters: Clusters, recorder: Recorder, model: str | None) -> None:
        self._model = model
        self._recorder = recorder
        self._host = host
        self._clusters = clusters

    @cached_property
    def _config(self) -> Config:
        return Config() if self._recorder.is_offline else with_only(load_config(), self._model)

    def _config_for(self, endpoint: Endpoint | None) -> Config:
        return Config(nodes=(_node(endpoint),)) if endpoint and self._model is None else self._config

    def slots(self, endpoint: Endpoint | None) -> int:
        """A broken config is reported by the first call that needs it."""
        with suppress(IntentlyError, Fault):
            return sum(node.parallel for node in self._config_for(endpoint).nodes) or _DEFAULT_SLOTS
        return _DEFAULT_SLOTS

    async def _reply(
        self, cluster: Cluster, site: Site, request: Request, batch: Batch | None, position: str
    ) -> Record:
        answered: list[Record] = []
        sequence = self._recorder.next_sequence()
        try:
            async with batch.calling() if batch else nullcontext():
                await self._recorder.replies(
                    cluster,
                    site,
                    Requests.of(request),
                    lambda _, one: answered.append(one),
                    lambda _: position,
                )
        except ItemFailed as failure:
            raise failure.cause from None
        except NeverAnswered as error:
            raise Fault(str(error)) from None
        except TimeoutError:
            if not answered:
                # A replay makes this call too, so the trace must hold it.
                self._recorder.add_unanswered(request, site, _CANCELLED, sequence)
                raise Fault(_CANCELLED) from None
        return answered[0]

    async def _exchange(self, config: Config, call: ModelRequest, batch: Batch | None = None) -> Record:
        site = site_at(self._recorder, call["place"], _role(call["tag"], config))
        request = Request(call["system"], call["user"], authored=call["authored"], schema=call["schema"])
        if batch is None:
            self._host.report(StepStarted(site.name, site.run, 1))
        # A failed run may lack the reply of a call that it did not wait for. A position says so to a replay.
        may_be_open = self._recorder.is_replay and "debugged" in call and call["debugged"]["is_concurrent"]
        position = tr("a concurrent assignment") if may_be_open else ""
        record = await self._reply(self._clusters.of(config), site, request, batch, position)
        if not record.is_reused:
            self._host.report(Exchange.of(record))
        if batch is None:
            self._host.report(ItemDone(site.name, 1, 1))
        return record

    def _fault(self, error: IntentlyError, call: ModelRequest) -> Fault:
        """The config cannot correct a model that the program has chosen itself."""
        is_own_model = call["endpoint"] is not None and self._model is None
        return Fault(str(error), None if is_own_model else error.explanation)

    async def ask(self, call: ModelRequest, batch: Batch | None) -> Record:
        try:
            return await self._exchange(self._config_for(call["endpoint"]), call, batch)
        except IntentlyError as error:
            raise self._fault(error, call) from None

    async def probe(self, call: ModelRequest) -> Record | None:
        """Returns None if the model was still writing when it reached the length limit."""
        try:
            config = self._config_for(call["endpoint"])
            nodes = tuple(
                replace(node, num_predict=_PROBE_TOKENS, timeout_secs=_PROBE_SECONDS) for node in config.nodes
            )
            record = await self._exchange(replace(config, nodes=nodes), call)
        except CutShort:
            return None
        except IntentlyError as error:
            raise self._fault(error, call) from None
        record.trials.clear()
        return record
