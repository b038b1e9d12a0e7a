"""The local provider with a trained model, downloaded into an empty cache. Needs the `local` extra."""

import json
import shutil
from contextlib import aclosing
from dataclasses import replace

from intently.analysis.config.model import Node
from intently.exec.models.adapters import adapter_for
from intently.exec.models.local import engines
from intently.exec.models.provider import Request
from support.pipelines import RecordingHost

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = Request("Answer in one short sentence.", "What is the capital of France?")
CITIES = {"enum": ["Berlin", "Paris", "Rome"]}


async def test_a_first_run_downloads_the_model_and_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    host = RecordingHost()
    try:
        async with aclosing(adapter_for(Node("local", MODEL, num_predict=20), host)) as adapter:
            reply = await adapter.chat(CAPITAL)
            typed = await adapter.chat(replace(CAPITAL, schema=CITIES))
    finally:
        engines.stop_all()
        shutil.rmtree(tmp_path)
    assert "Paris" in reply.text and reply.finish_reason == "stop"
    assert json.loads(typed.text) == "Paris"
    assert max(event.total or 0 for event in host.events) > 200_000_000
