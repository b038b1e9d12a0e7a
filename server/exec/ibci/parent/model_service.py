"""A program's model calls: to the configured cluster, or to the endpoint that `ai.set_config` named."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from urllib.parse import urlsplit

from ....analysis.config.model import Config, Node
from ....analysis.config.providers import PROVIDERS
from ....analysis.errors import IntentlyError
from ....analysis.ibci.prompts.assembly import role_for
from ....analysis.lazy import cached_property
from ...host import Exchange, Host, ItemDone, StepStarted
from ...models.cluster import Cluster, CutShort, ItemFailed
from ...models.provider import Request, Requests
from ...system.config_file import load_config
from ...traces.records import Record
from ..faults import Fault
from ..wire import Place
from .recording import ProgramRecorder

Endpoint = tuple[str, str, str, float]
"""URL, key, model and timeout."""
Replied = tuple[str, str, int, list[tuple[str, str]]]
"""The reply, any reasoning kept apart from it, the ticket for its outcome, and a live test's replies."""
POOL_SIZE = 8
_MAX_TOKENS = 4096
_PROBE_TOKENS = 50
_PROBE_SECONDS = 15


def host_of(endpoint: Endpoint) -> str:
    """Without a password that the URL may hold."""
    try:
        parts = urlsplit(endpoint[0])
        if parts.scheme in ("http", "https") and parts.hostname and endpoint[2]:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise Fault("`ai.set_config` needs a URL that starts with http:// or https://, a key and a model's name.")


def _node(endpoint: Endpoint) -> Node:
    url, key, model, timeout = endpoint
    address, url = host_of(endpoint), url.rstrip("/")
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
        model,
        url,
        api_key=key,
        is_configured=False,
        timeout_secs=timeout,
        num_predict=_MAX_TOKENS,
        parallel=POOL_SIZE,
    )


def _role(tag: str, config: Config) -> str:
    """A program's own endpoint has no roles, and another model there makes another request."""
    named = [node.model for node in config.nodes if not node.is_configured]
    return named[0] if named else role_for(tag, config)


class ModelService:
    def __init__(self, host: Host, closing: AsyncExitStack, recorder: ProgramRecorder) -> None:
        self._recorder = recorder
        self._host = host
        self._closing = closing
        self._clusters: dict[Config, Cluster] = {}
        self._pool = asyncio.Semaphore(POOL_SIZE)

    @cached_property
    def _config(self) -> Config:
        return Config() if self._recorder.recorder.is_offline else load_config()

    def _config_for(self, endpoint: Endpoint | None) -> Config:
        return Config(nodes=(_node(endpoint),)) if endpoint else self._config

    async def _exchange(self, config: Config, tag: str, request: Request, place: Place) -> Record:
        if config not in self._clusters:
            self._clusters[config] = Cluster(config, self._host.report, self._host.warn)
            await self._closing.enter_async_context(aclosing(self._clusters[config]))
        cluster, site = self._clusters[config], self._recorder.site(place, _role(tag, config))
        async with self._pool:
            self._host.report(StepStarted(site.name, site.run, 1))
            try:
                [record] = await self._recorder.recorder.replies(
                    cluster, site, Requests.of(request), lambda _, record: record
                )
            except ItemFailed as failure:
                raise failure.cause from None
        if not record.is_reused:
            self._host.report(Exchange.of(record))
        self._host.report(ItemDone(site.name, 1, 1))
        return record

    async def ask(self, system: str, user: str, tag: str, endpoint: Endpoint | None, place: Place) -> Replied:
        try:
            record = await self._exchange(self._config_for(endpoint), tag, Request(system, user), place)
        except IntentlyError as error:
            raise Fault(str(error)) from None
        trials = [(trial.answer, trial.reasoning) for trial in record.trials if trial.error is None]
        return record.answer, record.reasoning, self._recorder.ticket_for(record), trials

    async def probe(self, question: str, endpoint: Endpoint | None, place: Place) -> tuple[str, str] | None:
        """None if the model was still writing at the limit."""
        try:
            config = self._config_for(endpoint)
            nodes = tuple(
                replace(node, num_predict=_PROBE_TOKENS, timeout_secs=_PROBE_SECONDS) for node in config.nodes
            )
            record = await self._exchange(replace(config, nodes=nodes), "", Request("", question), place)
            record.trials.clear()
            return record.answer, record.reasoning
        except CutShort:
            return None
        except IntentlyError as error:
            raise Fault(str(error)) from None
