"""The local provider with a trained model, downloaded into an empty cache. Needs the `local` extra."""

import shutil
from contextlib import aclosing

from intently.analysis.config.model import Node
from intently.exec.models.local import LocalProvider
from intently.exec.models.provider import Request

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = Request("Answer in one short sentence.", "What is the capital of France?")


async def test_a_first_run_downloads_the_model_and_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    activities = []
    async with aclosing(LocalProvider(Node("local", MODEL, num_predict=20))) as provider:
        reply = await provider.chat(CAPITAL, activities.append)
    shutil.rmtree(tmp_path)
    assert "Paris" in reply.text and not reply.hit_length_limit
    assert max(activity.total or 0 for activity in activities) > 200_000_000
