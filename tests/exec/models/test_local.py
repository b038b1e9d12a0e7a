"""The local provider and its real worker process, with a scripted engine in place of a model."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import aclosing

import psutil
import pytest

from intently.analysis.config.model import Node
from intently.exec.models.local import INSTALL_HINT, LocalProvider, child, provider
from intently.exec.models.local.checkpoint import Checkpoint
from intently.exec.models.provider import Activity, ModelError, Request

SCRIPTED_WORKER = """
import dataclasses, json, os, signal, sys, threading, time, types
from intently.exec.models.local import worker
from intently.exec.models.provider import Activity, ModelError, Reply

def converted_model(model, listener):
    listener(Activity("Downloading", 5, 10))
    if model == "missing":
        raise ModelError("No such model.")
    if model == "slow download":
        time.sleep(2.5)
    if model == "endless download":
        threading.Event().wait()

class Engine:
    def __init__(self, model, folder):
        print("noise from a library", flush=True)
        sys.stderr.write("x" * 200_000 + "\\n")

    def reply(self, job, watcher):
        if job.user == "hang":
            threading.Event().wait()
        if job.user == "refuse":
            raise ModelError("Too long.")
        if job.user == "crash":
            raise RuntimeError("out of cheese")
        if job.user == "get killed":
            os.kill(os.getpid(), signal.SIGKILL)
        return Reply(json.dumps({"pid": os.getpid(), **dataclasses.asdict(job)}))

sys.modules[worker.__package__ + ".store"] = types.SimpleNamespace(converted_model=converted_model)
sys.modules[worker.__package__ + ".engine"] = types.SimpleNamespace(Engine=Engine)
worker.main(sys.argv[1])
"""

PARENT = """
import asyncio
from intently.analysis.config.model import Node
from intently.exec.models.local import LocalProvider, child, provider
from intently.exec.models.provider import Request

child._WORKER = "scripted_worker"
provider.is_installed = lambda: True
local = LocalProvider(Node("local", "endless download"))
asyncio.run(local.chat(Request("", "hi"), lambda activity: print(activity.message, flush=True)))
"""


@pytest.fixture
def scripted(tmp_path, monkeypatch):
    (tmp_path / "scripted_worker.py").write_text(SCRIPTED_WORKER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(child, "_WORKER", "scripted_worker")
    monkeypatch.setattr(provider, "is_installed", lambda: True)


def local(model="scripted", **options):
    return aclosing(LocalProvider(Node("local", model, **options)))


async def job_seen(model, user="hi", listener=lambda activity: None):
    return json.loads((await model.chat(Request("Be brief.", user), listener)).text)


def workers(parent=None):
    running = [each for each in psutil.Process(parent).children() if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in running if "scripted_worker" in each.cmdline()]


def test_importing_the_package_loads_nothing_from_the_extra():
    program = (
        "import sys; from intently.exec.models.local import extra; extra.is_installed();"
        "print(sorted(set(extra._MODULES) & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


async def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    async with local() as model:
        with pytest.raises(ModelError) as raised:
            await job_seen(model)
    assert INSTALL_HINT in str(raised.value)


async def test_images_are_refused(scripted):
    async with local() as model:
        with pytest.raises(ModelError, match="cannot read images"):
            await model.chat(Request("", "What is this?", images=("AAAA",)), print)
        assert not workers()


async def test_the_messages_and_the_nodes_options_reach_the_engine(scripted):
    options = {"temperature": 0.5, "seed": 7, "num_ctx": 512, "num_predict": 9}
    user = "naïve\n\u2028\ud800" * 20_000
    async with local(**options) as model:
        job = await job_seen(model, user)
    assert job == {"pid": job["pid"], "system": "Be brief.", "user": user, "is_watched": False, **options}


async def test_progress_reaches_the_listener(scripted):
    activities = []
    async with local() as model:
        await job_seen(model, listener=activities.append)
    assert activities == [Activity("Downloading", 5, 10), Activity("Loading scripted")]


async def test_one_worker_serves_until_closed_even_after_a_refusal(scripted):
    async with local() as model:
        pid = (await job_seen(model))["pid"]
        with pytest.raises(ModelError, match=r"^Too long\.$"):
            await job_seen(model, "refuse")
        assert (await job_seen(model))["pid"] == pid
    assert not psutil.pid_exists(pid)


async def test_a_failure_to_load_is_reported_and_leaves_no_worker(scripted):
    async with local("missing") as model:
        with pytest.raises(ModelError, match=r"^No such model\.$"):
            await job_seen(model)
        assert not workers()


async def test_cancelling_ends_the_worker_and_the_next_request_gets_a_new_one(scripted):
    async with local() as model:
        pid = (await job_seen(model))["pid"]
        request = asyncio.create_task(job_seen(model, "hang"))
        await asyncio.sleep(0)
        request.cancel()
        with pytest.raises(asyncio.CancelledError):
            await request
        assert not psutil.pid_exists(pid)
        assert (await job_seen(model))["user"] == "hi"


async def test_cancelling_a_download_ends_the_worker(scripted):
    async with local("endless download") as model:
        request = asyncio.create_task(job_seen(model, listener=lambda activity: request.cancel()))
        with pytest.raises(asyncio.CancelledError):
            await request
        assert not workers()


async def test_the_timeout_covers_the_reply_and_not_the_download(scripted):
    async with local("slow download", timeout_secs=2) as model:
        pid = (await job_seen(model))["pid"]
        with pytest.raises(ModelError, match=r"within 2 s.*timeout_secs"):
            await job_seen(model, "hang")
        assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(("user", "cause"), [("crash", "out of cheese"), ("get killed", "out of memory")])
async def test_a_worker_that_dies_is_reported_in_one_line(scripted, user, cause):
    async with local() as model:
        with pytest.raises(ModelError, match=cause) as raised:
            await job_seen(model, user)
    assert "\n" not in str(raised.value)


async def test_the_working_directory_cannot_supply_modules(scripted, tmp_path, monkeypatch):
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    (workspace / "scripted_worker.py").write_text("raise SystemExit('the workspace was imported')")
    monkeypatch.chdir(workspace)
    async with local() as model:
        assert (await job_seen(model))["user"] == "hi"


def test_the_worker_ends_when_its_parent_is_killed(scripted):
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE, text=True) as parent:
        try:
            assert parent.stdout.readline() == "Downloading\n"
            [worker] = workers(parent.pid)
        finally:
            parent.kill()
    try:
        worker.wait(30)
    except psutil.TimeoutExpired:
        # Some containers never reap an orphan.
        assert worker.status() == psutil.STATUS_ZOMBIE


def checkpoint_in(folder, config=(), files=()):
    contents = {
        "config.json": {"architectures": ["LlamaForCausalLM"], "eos_token_id": 2, **dict(config)},
        "tokenizer_config.json": {"chat_template": "inline", "eos_token": {"content": "</s>"}},
        "tokenizer.json": {},
        **dict(files),
    }
    for name, content in contents.items():
        if content is not None:
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return Checkpoint("acme/model", folder)


@pytest.mark.parametrize(
    ("config", "files", "reason"),
    [
        ({"architectures": ["GPT2LMHeadModel"]}, {}, "its architecture is GPT2LMHeadModel"),
        ({"quantization_config": {"bits": 4}}, {}, "already quantised"),
        ({"attention_bias": True}, {}, "biases"),
        ({"hidden_act": "gelu"}, {}, "activation is gelu"),
        ({"rope_scaling": {"type": "yarn"}}, {}, "yarn"),
        ({}, {"config.json": None}, "no config.json"),
        ({}, {"config.json": "{"}, "not valid JSON"),
        ({}, {"config.json": []}, "not a JSON object"),
        ({}, {"tokenizer.json": None}, "no tokenizer.json"),
        ({}, {"tokenizer_config.json": {}}, "no chat template"),
    ],
)
def test_a_model_that_cannot_run_is_refused_from_its_settings(tmp_path, config, files, reason):
    with pytest.raises(ModelError, match=rf"cannot run acme/model: .*{reason}.*Ollama"):
        checkpoint_in(tmp_path, config, files)


def test_settings_are_read_from_the_newer_layout_too(tmp_path):
    shards = {"a": "2.safetensors", "b": "1.safetensors", "c": "2.safetensors"}
    checkpoint = checkpoint_in(
        tmp_path,
        {"rope_parameters": {"rope_type": "default", "rope_theta": 500}},
        {
            "chat_template.jinja": "separate",
            "generation_config.json": {"eos_token_id": [3, 4]},
            "model.safetensors.index.json": {"weight_map": shards},
        },
    )
    assert checkpoint.chat_template == "separate"
    assert checkpoint.rope["rope_theta"] == 500
    assert checkpoint.end_token_ids == {2, 3, 4}
    assert checkpoint.special_token("eos_token") == "</s>"
    assert checkpoint.weight_files == ["1.safetensors", "2.safetensors"]


@pytest.mark.parametrize("shard", ["../other.safetensors", "pytorch_model.bin"])
def test_an_index_may_name_only_safetensors_files_beside_it(tmp_path, shard):
    checkpoint = checkpoint_in(tmp_path, files={"model.safetensors.index.json": {"weight_map": {"a": shard}}})
    with pytest.raises(ModelError, match="other than safetensors"):
        _ = checkpoint.weight_files
