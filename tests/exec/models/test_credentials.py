import base64
import logging
import traceback

import pytest

from intently.exec.models.cluster import ItemFailed
from support.cluster import ask, error_of, node_at
from support.model_server import Raw, ScriptedModel, failure

KEY = "sk-Zq81mVx40LpT77aa"


async def test_a_key_is_read_from_the_environment_and_trimmed(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY + "\n")
    with ScriptedModel() as model:
        await ask(node_at(model.url, "openai", api_key="${MODEL_KEY}"))
    assert model.requests[0].headers["authorization"] == f"Bearer {KEY}"


async def test_a_missing_key_is_named_before_any_request(monkeypatch):
    monkeypatch.delenv("MODEL_KEY", raising=False)
    with ScriptedModel() as model:
        assert "MODEL_KEY, which is not set" in await error_of(node_at(model.url, api_key="${MODEL_KEY}"))
        assert "api_key: ${KIMI_API_KEY}" in await error_of(node_at(model.url, "kimi"))
    assert model.requests == []


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"{KEY}é", f"Bearer {KEY}"])
async def test_a_key_that_no_header_can_carry_is_refused_and_not_shown(key):
    with ScriptedModel() as model:
        message = await error_of(node_at(model.url, "openai", api_key=key))
    assert "Copy it again" in message and KEY not in message and model.requests == []


@pytest.mark.parametrize(
    "response",
    [
        failure(401, f"Incorrect key: {KEY}."),
        failure(401, f"Incorrect key: {KEY[:12]}****"),
        failure(500, "x " * 145 + KEY),
        Raw(f'data: {{"error":"{KEY}"}}\n\n'.encode()),
        Raw(f"you sent Bearer {KEY}".encode()),
        Raw(b"", 307, {"location": f"/login/{KEY}"}),
        Raw(b"", 200, {f"broken header {KEY}": "x"}),
    ],
)
async def test_an_echoed_key_reaches_no_error_or_log(response, caplog, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY)
    caplog.set_level(logging.INFO)
    with ScriptedModel(lambda _: response) as model, pytest.raises(ItemFailed) as failed:
        await ask(node_at(model.url, "openai", api_key="${MODEL_KEY}"))
    assert KEY[:8] not in "".join(traceback.format_exception(failed.value)) + caplog.text


async def test_a_refused_key_is_named_by_its_variable(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "abc")
    with ScriptedModel(lambda _: failure(401, "abc is not an abcdef key")) as model:
        message = await error_of(node_at(model.url, "openai", api_key="${MODEL_KEY}"))
    assert "‹hidden› is not an abcdef key" in message and "variable MODEL_KEY" in message


async def test_a_redirect_is_not_followed():
    with ScriptedModel() as other:
        redirect = Raw(b"", 307, {"location": f"{other.url}/chat/completions"})
        with ScriptedModel(lambda _: redirect) as model:
            message = await error_of(node_at(model.url, "openai", api_key=KEY))
    assert f"redirects to {other.url}" in message and other.requests == []


async def test_a_password_in_the_host_is_sent_but_not_shown(caplog):
    caplog.set_level(logging.INFO)
    with ScriptedModel(lambda _: failure(401, "not hunter2")) as model:
        message = await error_of(node_at(model.url.replace("//", "//ann:hunter2@")))
    assert model.requests[0].headers["authorization"] == "Basic " + base64.b64encode(b"ann:hunter2").decode()
    assert model.url in message and "hunter2" not in message + caplog.text


async def test_a_variable_can_be_a_part_of_the_key(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "12345678")
    with ScriptedModel() as model:
        await ask(node_at(model.url, "openai", api_key="team:${MODEL_KEY}"))
    assert model.requests[0].headers["authorization"] == "Bearer team:12345678"
