import asyncio
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.models import cluster as cluster_module
from intently.exec.models.cluster import ItemFailed
from intently.exec.models.provider import Request, Requests
from support.cluster import RecordingCluster, ask, error_of, happens, node_at, refusing_url
from support.model_server import Raw, Said, ScriptedModel, failure

NUMBERS = [str(number) for number in range(40)]
PICTURE = Request("", "What is this?", ("iVBORw0KGgo=",))


def in_turn(*replies):
    remaining = iter(replies)
    return lambda _: next(remaining)


async def requests_arrive(model, count):
    return await asyncio.to_thread(model.wait_for_requests, count)


@pytest.fixture
def waits(monkeypatch):
    """Records the cluster's pauses instead of sleeping."""
    recorded, sleep = [], asyncio.sleep

    async def record(seconds):
        if seconds:
            recorded.append(seconds)
        await sleep(0)

    monkeypatch.setattr(cluster_module.asyncio, "sleep", record)
    return recorded


async def test_results_keep_input_order_though_accepted_as_they_arrive():
    second_accepted, accepted = threading.Event(), []

    def reply(user):
        if user == "first":
            second_accepted.wait(30)
        return user.upper()

    def accept(index, answer):
        accepted.append(index)
        second_accepted.set()
        return answer.reply.text

    with ScriptedModel(reply) as model:
        async with RecordingCluster(node_at(model.url, parallel=2)) as cluster:
            results = await cluster.complete(
                "small", Requests.of(Request("", "first"), Request("", "second")), accept
            )
    assert (results, accepted) == (["FIRST", "SECOND"], [1, 0])


async def test_no_requests_need_no_model(monkeypatch):
    with refusing_url() as url:
        monkeypatch.setenv("OLLAMA_HOST", url)
        assert await RecordingCluster().texts() == []


async def test_a_role_uses_only_its_nodes_and_a_missing_one_warns_once():
    with ScriptedModel(lambda _: "small") as small, ScriptedModel(lambda _: "large") as large:
        nodes = node_at(small.url, role="small"), node_at(large.url, role="large")
        async with RecordingCluster(*nodes) as cluster:
            assert await cluster.texts("a", "b", role="large") == ["large", "large"]
            assert cluster.warnings == []
            for _ in range(2):
                assert await cluster.texts("a", "b", role="tiny") == ["small", "large"]
    (warning,) = cluster.warnings
    assert "`tiny`" in warning


async def test_few_items_go_to_the_first_node_and_a_config_without_roles_does_not_warn():
    with ScriptedModel() as first, ScriptedModel() as second:
        async with RecordingCluster(node_at(first.url, parallel=2), node_at(second.url)) as cluster:
            await cluster.texts("a", "b")
    assert (len(first.requests), len(second.requests), cluster.warnings) == (2, 0, [])


async def test_a_fast_node_takes_all_that_a_slow_one_leaves():
    with ScriptedModel(hold=True) as slow, ScriptedModel() as fast:
        async with RecordingCluster(node_at(slow.url, parallel=3), node_at(fast.url)) as cluster:
            run = asyncio.create_task(cluster.texts(*NUMBERS))
            assert await requests_arrive(fast, len(NUMBERS) - 3)
            slow.release.set()
            assert await run == NUMBERS
    assert len(slow.requests) == 3


async def test_a_thousand_calls_queue_here_and_reuse_one_connection_for_each_slot():
    items = [str(number) for number in range(1000)]
    with ScriptedModel() as model:
        async with RecordingCluster(node_at(model.url, parallel=16)) as cluster:
            assert await cluster.texts(*items) == items
    assert len(model.requests) == 1000 and len({one.client_port for one in model.requests}) <= 16


async def test_concurrent_calls_share_the_slots_and_build_requests_only_for_them():
    built = []

    def build(index):
        built.append(index)
        return Request("", str(index))

    with ScriptedModel(hold=True) as model:
        async with RecordingCluster(node_at(model.url, parallel=2)) as cluster:
            calls = asyncio.gather(
                *(
                    cluster.complete("small", Requests(10, build), lambda _, answer: answer.reply.text)
                    for _ in range(3)
                )
            )
            assert await requests_arrive(model, 2)
            assert built == [0, 1]
            model.release.set()
            assert await calls == [NUMBERS[:10]] * 3
    assert len(built) == len(model.requests) == 30


async def test_a_refusal_by_accept_is_not_retried_and_cancels_the_rest():
    mismatch = IntentlyError("no match")

    def accept(index, answer):
        raise mismatch

    with (
        ScriptedModel(hold=True) as held,
        ScriptedModel(lambda user: held.arrived.wait(30) and user) as quick,
    ):
        async with RecordingCluster(node_at(held.url), node_at(quick.url), attempts=3) as cluster:
            with pytest.raises(ItemFailed) as failed:
                await cluster.complete(
                    "small", Requests.of(*(Request("", number) for number in NUMBERS)), accept
                )
            assert await happens(held.disconnected)
    assert (failed.value.index, failed.value.cause) == (1, mismatch)
    assert len(held.requests) == len(quick.requests) == 1


async def test_a_bug_in_accept_is_raised_as_itself():
    with ScriptedModel() as model:
        async with RecordingCluster(node_at(model.url)) as cluster:
            with pytest.raises(ZeroDivisionError):
                await cluster.complete("small", Requests.of(Request("", "a")), lambda index, _: 1 / index)


@pytest.mark.parametrize("provider", ["ollama", "openai"])
async def test_cancel_closes_the_connection_drops_the_queue_and_frees_the_slot(provider):
    with ScriptedModel(hold=True) as model:
        async with RecordingCluster(node_at(model.url, provider)) as cluster:
            runs = [asyncio.create_task(cluster.texts(*NUMBERS)) for _ in range(2)]
            assert await happens(model.arrived)
            for run in runs:
                run.cancel()
            await asyncio.wait(runs)
            assert all(run.cancelled() for run in runs)
            assert await happens(model.disconnected)
            model.release.set()
            assert await cluster.texts("again") == ["again"]
    assert [request.user for request in model.requests] == ["0", "again"]


async def test_cancel_takes_effect_at_every_stage_of_a_request():
    with ScriptedModel(hold=True) as model:
        async with RecordingCluster(node_at(model.url, parallel=2, timeout_secs=10)) as cluster:
            for turns in range(60):
                run = asyncio.create_task(cluster.texts("a", "b", "c"))
                for _ in range(turns):
                    await asyncio.sleep(0)
                run.cancel()
                await asyncio.wait([run])
                assert run.cancelled(), turns
            model.release.set()
            assert await cluster.texts(*NUMBERS) == NUMBERS


@pytest.mark.parametrize("status", [500, 503])
async def test_attempts_is_the_total_and_they_are_half_a_second_apart(status, waits):
    with ScriptedModel(lambda _: failure(status, "busy")) as model:
        message = await error_of(node_at(model.url), attempts=3)
    assert f"HTTP {status}: busy" in message
    assert (len(model.requests), waits) == (3, [0.5, 0.5])


async def test_the_first_failure_is_named_if_the_last_differs(waits):
    with ScriptedModel(in_turn(failure(500, "crashed"), failure(503, "starting"))) as model:
        message = await error_of(node_at(model.url), attempts=2)
    assert message.index("starting") < message.index("The first attempt") < message.index("crashed")


async def test_zero_attempts_still_make_one():
    with ScriptedModel(lambda _: failure(500, "down")) as model:
        await error_of(node_at(model.url), attempts=0)
    assert len(model.requests) == 1


async def test_a_fault_of_the_request_is_neither_retried_nor_handed_over():
    with ScriptedModel(lambda _: failure(400, "bad option")) as first, ScriptedModel() as second:
        message = await error_of(node_at(first.url), node_at(second.url), attempts=3)
    assert first.url in message and "bad option" in message
    assert (len(first.requests), len(second.requests)) == (1, 0)


async def test_retry_after_is_honoured_and_shown(waits):
    replies = in_turn(failure(502, "busy", {"retry-after": "7"}), "done")
    with ScriptedModel(replies) as model:
        async with RecordingCluster(node_at(model.url), attempts=2) as cluster:
            assert await cluster.texts("a") == ["done"]
    assert waits == [7]
    assert "in 7 s" in cluster.activities[0].message


@pytest.mark.parametrize(
    "header", ["Sun, 06 Nov 1994 08:49:37 GMT", "Sun Nov  6 08:49:37 1994", "soon", "-3"]
)
async def test_a_past_or_unreadable_retry_after_adds_no_wait(header, waits):
    with ScriptedModel(in_turn(failure(503, "busy", {"retry-after": header}), "done")) as model:
        assert (await ask(node_at(model.url), attempts=2)).reply.text == "done"
    assert sum(waits) <= 0.5


@pytest.mark.parametrize(
    "header",
    ["3600", format_datetime(datetime.now(UTC) + timedelta(1), usegmt=True)],
    ids=["seconds", "date"],
)
async def test_a_wait_beyond_the_cap_fails_and_is_stated(header, waits):
    with ScriptedModel(lambda _: failure(429, "slow down", {"retry-after": header})) as model:
        message = await error_of(node_at(model.url), attempts=3)
    assert int(message.split("asks to wait ")[1].split()[0].replace(",", "")) >= 3600
    assert (len(model.requests), waits) == (1, [])


async def test_a_wait_can_be_cancelled():
    with ScriptedModel(lambda _: failure(429, "slow down", {"retry-after": "60"})) as model:
        async with RecordingCluster(node_at(model.url), attempts=2) as cluster:
            run = asyncio.create_task(cluster.texts("a"))
            while not cluster.activities and not run.done():
                await asyncio.wait([run], timeout=0.01)
            run.cancel()
            await asyncio.wait([run])
    assert run.cancelled() and len(model.requests) == 1


async def test_a_node_that_dies_hands_its_items_over(waits):
    with ScriptedModel(hold=True) as dying, ScriptedModel() as living:
        nodes = node_at(dying.url, parallel=4), node_at(living.url)
        async with RecordingCluster(*nodes, attempts=2) as cluster:
            run = asyncio.create_task(cluster.texts(*NUMBERS))
            assert await requests_arrive(dying, 4)
            dying.stop()
            assert await run == NUMBERS
    assert sorted(request.user for request in living.requests) == sorted(NUMBERS)
    (warning,) = cluster.warnings
    assert dying.url in warning


async def test_a_failed_node_is_not_tried_again_while_another_works():
    with ScriptedModel(lambda _: failure(401, "who?")) as locked, ScriptedModel() as working:
        async with RecordingCluster(node_at(locked.url), node_at(working.url), attempts=3) as cluster:
            assert [await cluster.texts(text) for text in "ab"] == [["a"], ["b"]]
    assert len(locked.requests) == len(cluster.warnings) == 1


async def test_when_no_node_is_left_the_error_names_each_and_its_cause():
    with refusing_url() as dead, ScriptedModel(lambda _: failure(404, "model 'm' not found")) as empty:
        async with RecordingCluster(node_at(dead), node_at(empty.url, model="m")) as cluster:
            calls = [cluster.texts(*NUMBERS) for _ in range(3)]
            failures = await asyncio.gather(*calls, return_exceptions=True)
    for failed in failures:
        first, second, _ = str(failed.cause).splitlines()
        assert dead in first and "`ollama serve`" in first
        assert empty.url in second and "`ollama pull m`" in second


async def test_a_later_call_tries_again_once_all_nodes_have_failed():
    with ScriptedModel(in_turn(failure(500, "down"), "up")) as model:
        async with RecordingCluster(node_at(model.url)) as cluster:
            with pytest.raises(ItemFailed):
                await cluster.texts("a")
            assert await cluster.texts("a") == ["up"]


async def test_an_unknown_provider_fails_only_when_used():
    with ScriptedModel() as model:
        nodes = node_at(model.url, role="small"), node_at(model.url, "olama", role="large")
        async with RecordingCluster(*nodes) as cluster:
            assert await cluster.texts("a") == ["a"]
            with pytest.raises(ItemFailed, match=r"`olama` is not a provider.*ollama"):
                await cluster.texts("a", role="large")


@pytest.mark.parametrize("provider", ["ollama", "openai"])
async def test_a_reply_at_the_length_limit_is_an_error(provider):
    with ScriptedModel(lambda _: Said("half a rep", finish="length")) as model:
        message = await error_of(node_at(model.url, provider, num_predict=3), attempts=2)
    assert "Raise the node's `num_predict` (now 3)" in message
    assert len(model.requests) == 1


async def test_images_go_only_to_a_node_that_reads_them():
    with ScriptedModel(models={"scripted": ["completion"]}) as blind, ScriptedModel() as seeing:
        async with RecordingCluster(node_at(blind.url), node_at(seeing.url)) as cluster:
            await cluster.complete("vision", Requests.of(*[PICTURE] * 3), lambda *_: None)
            await cluster.texts("words")
        assert "cannot read images" in await error_of(node_at(blind.url), request=PICTURE)
    assert [request.images for request in seeing.requests] == [list(PICTURE.images)] * 3
    assert ([request.user for request in blind.requests], cluster.warnings) == (["words"], [])


@pytest.mark.parametrize(("provider", "name"), [("qwen", "qwen3.6-plus"), ("kimi", "kimi-k3")])
async def test_a_hosted_model_is_sent_the_image_whatever_its_name(provider, name):
    with ScriptedModel() as model:
        await ask(node_at(model.url, provider, name, api_key="key"), request=PICTURE)
    assert model.requests[0].images == list(PICTURE.images)


async def test_an_image_that_a_server_refuses_goes_to_another_node():
    with (
        ScriptedModel(lambda _: failure(400, "unknown variant `image_url`")) as blind,
        ScriptedModel() as seeing,
    ):
        nodes = node_at(blind.url, "openai"), node_at(seeing.url, "openai", "seeing")
        assert (await ask(*nodes, request=PICTURE)).node.model == "seeing"
        message = await error_of(nodes[0], request=PICTURE)
    assert message.startswith("The model cannot read images.") and "unknown variant" in message


async def test_a_node_says_whether_it_reads_images():
    with ScriptedModel(models={"scripted": ["completion"]}) as model:
        assert "cannot read images" in await error_of(
            node_at(model.url, "openai", vision=False), request=PICTURE
        )
        assert model.requests == []
        await ask(node_at(model.url, vision=True), request=PICTURE)


@pytest.mark.parametrize("attempts", [1, 2])
async def test_one_malformed_reply_from_a_node_that_has_answered_is_retried(attempts, waits):
    garbage = Raw(b"<html>")
    with ScriptedModel(in_turn("a", garbage, "b", garbage, garbage)) as model:
        async with RecordingCluster(node_at(model.url), attempts=attempts) as cluster:
            assert await cluster.texts("a", "b") == ["a", "b"]
            with pytest.raises(ItemFailed, match="malformed"):
                await cluster.texts("c")
    assert len(model.requests) == 5


async def test_a_prompt_well_over_num_ctx_warns_once_and_is_sent():
    with ScriptedModel() as model:
        async with RecordingCluster(node_at(model.url, "openai", num_ctx=100)) as cluster:
            await cluster.texts("word " * 110)
            assert cluster.warnings == []
            await cluster.texts("word " * 300, "word " * 400)
    (warning,) = cluster.warnings
    assert "about 303 tokens, but `num_ctx` is 100" in warning and len(model.requests) == 3


def test_httpx_is_not_imported_before_a_request():
    code = "import sys, intently.exec.models.cluster; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
