"""Servers that refuse a field of our request, and the recipes in docs/models.md."""

import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from intently.analysis.config_file.checks import check_config
from intently.analysis.config_file.reader import read_config
from intently.analysis.yaml.parser import parse
from support.cluster import RecordingCluster, ask, error_of, node_at
from support.model_server import Raw, ScriptedModel, failure

PAGE = (Path(__file__).parents[3] / "docs" / "models.md").read_text(encoding="utf-8")


def refusing(field, message):
    return lambda request: failure(400, message) if field in request.body else None


@pytest.mark.parametrize(
    ("field", "message", "is_reported"),
    [
        ("stream_options", "Unrecognized request argument supplied: stream_options", False),
        ("seed", 'Invalid JSON payload received. Unknown name "seed": Cannot find field.', True),
        ("temperature", "Unsupported value: 'temperature' does not support 0.1 with this model.", True),
        ("reasoning_effort", "Thinking cannot be switched off for this model.", False),
    ],
)
async def test_a_refused_field_is_left_out_for_the_rest_of_the_run(field, message, is_reported):
    with ScriptedModel() as model:
        model.check = refusing(field, message)
        async with RecordingCluster(
            node_at(model.url, "openai", seed=1, temperature=0.1, think=False)
        ) as cluster:
            assert await cluster.texts("a", "b") == ["a", "b"]
    refused, again, later = (request.body for request in model.requests)
    assert refused.keys() - again.keys() == {field} and again.keys() == later.keys()
    assert [f"`{field}`" in warning for warning in cluster.warnings] == [True] * is_reported


async def test_requests_that_are_refused_together_are_all_asked_again():
    with ScriptedModel() as model:
        model.check = refusing("seed", "unknown field seed")
        async with RecordingCluster(node_at(model.url, "openai", seed=1, parallel=8)) as cluster:
            assert await cluster.texts(*"abcdefgh") == list("abcdefgh")
    assert len(cluster.warnings) == 1


async def test_the_limit_is_renamed_and_never_left_out():
    with ScriptedModel() as model:
        node = node_at(model.url, "openai", num_predict=9)
        model.check = refusing(
            "max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
        )
        await ask(node)
        assert model.requests[1].body["max_completion_tokens"] == 9
        model.check = lambda _: failure(400, "max_tokens or max_completion_tokens is too large")
        assert "too large" in await error_of(node)
    assert len(model.requests) == 4


async def test_a_refusal_that_echoes_the_request_removes_only_the_named_field():
    def check(request):
        detail = {"detail": [{"loc": ["body", "stream_options"], "input": request.body}]}
        return Raw(json.dumps(detail).encode(), 422) if "stream_options" in request.body else None

    with ScriptedModel() as model:
        model.check = check
        await ask(node_at(model.url, "openai", seed=1, temperature=0))
    assert {"seed", "temperature"} <= model.requests[-1].body.keys()


async def test_a_refusal_that_names_nothing_is_tried_without_the_rare_fields():
    with ScriptedModel() as model:
        model.check = refusing("chat_template_kwargs", "Bad request")
        async with RecordingCluster(node_at(model.url, "openai", think=False)) as cluster:
            assert await cluster.texts("a", "b") == ["a", "b"]
    assert len(model.requests) == 3


async def test_the_user_s_own_field_is_never_left_out():
    with ScriptedModel() as model:
        model.check = refusing("seed", "unknown field seed")
        assert "unknown field seed" in await error_of(node_at(model.url, "openai", extra_body='{"seed": 1}'))
    assert len(model.requests) == 1


def chunk(**fields):
    return b"data: %b\n\n" % json.dumps({"id": "1", **fields}).encode()


TEXT = chunk(choices=[{"delta": {"content": "fine"}, "finish_reason": "stop"}])
# What each server sends besides the text: comments, fields for reasoning, and its own statistics.
STREAMS = {
    "LM Studio": [chunk(choices=[{"delta": {"reasoning_content": "hmm"}}]), TEXT],
    "llama.cpp": [
        chunk(choices=[{"delta": {"content": None, "reasoning_content": "hmm"}}]),
        TEXT,
        chunk(choices=[], timings={}),
    ],
    "vLLM": [chunk(choices=[{"delta": {"reasoning": "hmm"}, "stop_reason": None}]), TEXT],
    "OpenRouter": [
        b": OPENROUTER PROCESSING\n\n",
        chunk(choices=[{"delta": {"content": "", "reasoning": "hmm"}}]),
        TEXT,
    ],
}


@pytest.mark.parametrize("name", STREAMS)
async def test_a_recipe_in_the_docs_reaches_its_server(name, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "secret")
    document = parse("version: 0.0.4\ncluster:\n" + re.search(rf"  # {name}.*\n((?:  [- ].*\n)+)", PAGE)[1])
    assert check_config(document) == []
    (node,) = read_config(document.root).nodes
    with ScriptedModel(lambda _: Raw([*STREAMS[name], b"data: [DONE]\n\n"])) as model:
        reply = (await ask(replace(node, host=model.url + urlsplit(node.host).path))).reply
    assert (reply.text, reply.reasoning) == ("fine", "hmm")
    assert model.requests[0].path == "/api" * (name == "OpenRouter") + "/v1/chat/completions"
