import asyncio
import random
import selectors

import pytest

from intently.analysis.config.model import Node
from intently.exec.models import slots
from intently.exec.models.cluster import ItemFailed
from intently.exec.models.provider import Adapter, RateLimited, Reply
from support.cluster import RecordingCluster, ask, error_of, node_at
from support.model_server import Raw, ScriptedModel, failure
from support.rate_limits import LIMITS, SlidingWindow

ITEMS = [str(number) for number in range(150)]


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Its clock jumps to the next timer, so minutes of waiting take no time."""

    def __init__(self):
        self.now = 0.0
        selector = selectors.DefaultSelector()
        selector.select = self.jump
        super().__init__(selector)

    def jump(self, seconds):
        assert seconds is not None, "Every task waits for ever."
        self.now += seconds
        return []

    def time(self):
        return self.now


class Server:
    def __init__(self, passes, latency=0.0, retry_after=None):
        self.passes, self.latency, self.retry_after = passes, latency, retry_after
        self.arrivals, self.answered, self.in_flight = [], [], 0

    async def answer(self, user):
        await asyncio.sleep(0.002)
        self.arrivals.append(now := asyncio.get_running_loop().time())
        if not self.passes(now):
            raise RateLimited("Slow down.", self.retry_after)
        self.in_flight += 1
        await asyncio.sleep(self.latency)
        self.in_flight -= 1
        self.answered.append(user)
        return user


@pytest.fixture
def simulate(monkeypatch):
    """Sends items to simulated servers. Returns the results or the failure, the time and the cluster."""

    def run(servers, items=ITEMS, **options):
        class Simulated(Adapter):
            async def chat(self, request):
                return Reply(await servers[int(self.node.model)].answer(request.user))

            async def probe(self):
                return ""

        async def send():
            nodes = [Node("openai", str(number), **options) for number in range(len(servers))]
            async with RecordingCluster(*nodes) as cluster:
                try:
                    outcome = await cluster.texts(*items)
                except ItemFailed as failed:
                    outcome = str(failed.cause)
            return outcome, asyncio.get_running_loop().time(), cluster

        random.seed(0)
        monkeypatch.setattr(slots, "adapter_for", Simulated)
        with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
            return runner.run(send())

    return run


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize(("seconds", "latency"), [(1, 0), (1, 0.1), (1, 0.3), (1, 1), (60, 0.1), (60, 3)])
def test_a_limit_only_slows_the_run_and_no_reply_is_paid_for_twice(simulate, limit, seconds, latency):
    server = Server(limit(10, seconds), latency)
    results, took, _ = simulate([server], parallel=16)
    assert results == ITEMS and sorted(server.answered) == sorted(ITEMS)
    assert len(ITEMS) / took >= 0.6 * 10 / seconds
    assert len(server.arrivals) < 4 * len(ITEMS)


def test_a_limit_on_concurrent_requests_is_found(simulate):
    server = Server(lambda _: server.in_flight < 3, latency=2)
    results, took, _ = simulate([server], parallel=16)
    assert results == ITEMS and took < len(ITEMS) * 2 / 3 / 0.6


def test_concurrency_returns_when_the_limit_has_gone(simulate):
    peaks = []
    server = Server(lambda now: peaks.append(server.in_flight + 1) or now > 5, latency=1)
    simulate([server], [*ITEMS, *ITEMS], parallel=16)
    assert max(peaks[-20:]) == 16


def test_a_stated_wait_pauses_the_whole_node(simulate):
    server = Server(lambda now: len(server.arrivals) != 3, latency=1, retry_after=20)
    results, _, cluster = simulate([server], parallel=4)
    assert results == ITEMS and not [time for time in server.arrivals if 0.5 < time < 20]
    assert "waits 20 s" in cluster.activities[0].message and cluster.activities[0].is_notable
    assert cluster.activities[1].is_lasting


def test_another_node_takes_the_items_meanwhile(simulate):
    closed, working = Server(lambda _: False, retry_after=100), Server(lambda _: True, latency=0.1)
    results, took, _ = simulate([closed, working], parallel=2)
    assert results == ITEMS and took < 10 and len(closed.arrivals) == 2


@pytest.mark.parametrize(
    ("options", "patience"), [({}, 120), ({"rate_limit_secs": 7}, 7), ({"rate_limit_secs": 0}, 0)]
)
def test_a_node_that_accepts_nothing_fails_after_the_stated_time(simulate, options, patience):
    message, took, _ = simulate([Server(lambda _: False)], parallel=8, **options)
    assert f"accepted no request for {patience} s" in message and "`rate_limit_secs`" in message
    assert patience <= took < patience + 1


def test_the_time_counts_from_the_last_success(simulate):
    results, took, _ = simulate([Server(SlidingWindow(1, 5))], ITEMS[:20], rate_limit_secs=10)
    assert results == ITEMS[:20] and took > 90


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("openai", failure(429, "slow down")),
        ("ollama", failure(429, "slow down", {"retry-after": "0"})),
        ("openai", Raw(b'data: {"error":{"message":"slow down","code":429}}\n\n')),
        ("qwen", Raw(b'{"error":{"code":"insufficient_quota","message":"You exceeded your quota"}}', 429)),
        ("openai", failure(503, "busy", {"retry-after": "0.1"})),
        ("openai", failure(403, "rate limit exceeded", {"retry-after": "0.1"})),
        ("anthropic", failure(529, "Overloaded")),
        ("anthropic", Raw(b'event: error\ndata: {"type":"error","error":{"type":"overloaded_error"}}\n\n')),
    ],
)
async def test_a_refusal_for_the_rate_uses_up_no_attempt(provider, refusal):
    replies = iter([refusal, refusal, "done"])
    with ScriptedModel(lambda _: next(replies)) as model:
        answer = await ask(node_at(model.url, provider, api_key="secret"), attempts=1)
    assert answer.reply.text == "done" and len(answer.retries) == 1


async def test_insufficient_quota_from_a_node_that_has_answered_is_a_rate_limit():
    replies = iter(["a", Raw(b'{"error":{"code":"insufficient_quota"}}', 429), "b"])
    with ScriptedModel(lambda _: next(replies)) as model:
        async with RecordingCluster(node_at(model.url, "openai")) as cluster:
            assert await cluster.texts("a", "b") == ["a", "b"]


@pytest.mark.parametrize(
    "refusal",
    [
        failure(429, "slow down", {"retry-after": "500"}),
        failure(429, "slow down", {"retry-after": "1", "retry-after-ms": "500000"}),
        Raw(b'[{"error": {"code": 429, "details": [{"retryDelay": "500s"}]}}]', 429),
    ],
)
async def test_each_way_to_state_a_wait_is_read(refusal):
    with ScriptedModel(lambda _: refusal) as model:
        assert "asks to wait 500 s" in await error_of(node_at(model.url, "openai"))
    assert len(model.requests) == 1


def test_a_tiny_stated_wait_does_not_flood_the_server(simulate):
    server = Server(lambda _: False, retry_after=0.001)
    message, _, _ = simulate([server], parallel=1, rate_limit_secs=2)
    assert len(server.arrivals) <= 22 and "accepted no request for 2 s" in message


async def test_a_request_that_no_wait_would_let_pass_fails_at_once():
    said = "Request too large: Limit 30000, Requested 50000. The input or output tokens must be reduced."
    with ScriptedModel(lambda _: failure(429, said)) as model:
        assert "Send less text" in await error_of(node_at(model.url, "openai", rate_limit_secs=1))
    assert len(model.requests) == 1
