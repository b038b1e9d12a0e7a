"""The local provider and its real worker process, with a scripted server in place of llama.cpp."""

import asyncio
import os
import subprocess
import sys
import threading
from contextlib import aclosing

import psutil
import pytest

from intently.analysis.config.model import Node
from intently.exec.models.adapters import adapter_for
from intently.exec.models.local import engines, extra
from intently.exec.models.provider import Activity, ModelError, Request
from support.cluster import ask, error_of
from support.editor import until
from support.home import has_ended, wait_until
from support.model_server import ScriptedModel
from support.pipelines import RecordingHost
from support.web_site import WebSite

SCRIPTED_WORKER = """
import os, pathlib, signal, sys, threading, time, types
from intently.exec.models.local import worker
from intently.exec.models.provider import Activity, ModelError

print("a greeting from sitecustomize", flush=True)

def model_file(model, listener):
    listener(Activity("Downloading", 5, 10))
    print("noise from a library", flush=True)
    sys.stderr.write("x" * 200_000 + "\\n")
    if model == "missing":
        raise ModelError("No such model.")
    if model == "slow download":
        time.sleep(1.5)
    if model == "endless download":
        threading.Event().wait()
    if model == "crash":
        raise ImportError("out of cheese")
    if model.startswith("SIG"):
        os.kill(os.getpid(), getattr(signal, model))
    return pathlib.Path(model)

def serve(launch, file):
    return types.SimpleNamespace(listening_address=os.environ["SCRIPTED_URL"])

sys.modules[worker.__package__ + ".store"] = types.SimpleNamespace(model_file=model_file)
worker._serve = serve
os._exit(worker.main())
"""

PARENT = """
import asyncio, sys
from intently.exec.models.local import engines

engines._WORKER = "scripted_worker"
engine = engines.acquire(sys.argv[1], 512, 1, "")
asyncio.run(engine.url(lambda activity: print(activity.message, flush=True)))
print("Ready", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def scripted(tmp_path, model, monkeypatch):
    (tmp_path / "scripted_worker.py").write_text(SCRIPTED_WORKER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SCRIPTED_URL", model.url)
    monkeypatch.setattr(engines, "_WORKER", "scripted_worker")
    monkeypatch.setattr(extra, "is_installed", lambda: True)
    yield
    engines.stop_all()


def local(model="scripted", host=None, **options):
    return aclosing(adapter_for(Node("local", model, **options), host or RecordingHost()))


async def run(model="scripted", host=None, user="hi", **options):
    async with local(model, host, **options) as adapter:
        return (await adapter.chat(Request("Be brief.", user))).text


def workers(parent=None):
    running = [each for each in psutil.Process(parent).children() if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in running if "scripted_worker" in each.cmdline()]


def test_importing_the_adapter_loads_nothing_from_the_extra():
    program = (
        "import sys; from intently.exec.models.adapters.local import extra; extra.is_installed();"
        "print(sorted(set(extra._MODULES) & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


async def test_without_the_extra_a_terminal_is_told_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    assert extra.INSTALL_HINT in await error_of(Node("local", "any"))


@pytest.fixture
def editor_host(scripted, tmp_path, monkeypatch):
    """An editor with no engine. Its pip adds a line to the file `installed`."""
    host, installed = RecordingHost(), tmp_path / "installed"
    host.installs_engine = True
    monkeypatch.setattr(extra, "can_install", lambda: True)
    monkeypatch.setattr(extra, "is_installed", installed.exists)
    monkeypatch.setattr(extra, "_installing", asyncio.Lock())
    monkeypatch.setattr(extra, "_PIP", ("-c", f"print('pip', file=open({str(installed)!r}, 'a'))"))
    return host


async def test_an_editor_installs_the_engine_once_and_only_if_the_user_agrees(editor_host, tmp_path):
    editor_host.accepts_downloads = False
    with pytest.raises(ModelError, match="choose Download"):
        await run(host=editor_host)
    assert extra.SIZE in editor_host.offers[0] and not extra.is_installed()
    editor_host.accepts_downloads = True
    assert await asyncio.gather(run(host=editor_host), run(host=editor_host)) == ["HI", "HI"]
    assert (tmp_path / "installed").read_text() == "pip\n"


async def test_a_failed_install_gives_pips_reason(editor_host, monkeypatch):
    monkeypatch.setattr(extra, "_PIP", ("-c", "raise SystemExit('Looking\\nNo matching distribution.')"))
    with pytest.raises(ModelError, match=r"could not be installed \(No matching distribution\).*Ollama"):
        await run(host=editor_host)


async def test_images_are_refused(scripted):
    request = Request("", "What is this?", images=("AAAA",))
    assert "cannot read images" in await error_of(Node("local", "scripted"), request=request)
    assert not workers()


async def test_the_messages_and_the_nodes_options_reach_the_engine(scripted, model):
    user = "naïve\n\u2028" * 20_000
    await run(user=user, temperature=0.5, seed=7, num_predict=9)
    [body] = [request.body for request in model.requests]
    assert [message["content"] for message in body["messages"]] == ["Be brief.", user]
    assert (body["temperature"], body["seed"], body["max_tokens"]) == (0.5, 7, 9)


async def test_a_proxy_never_gets_the_request(scripted, monkeypatch):
    with WebSite() as proxy:
        connections = []
        proxy.verify_request = lambda connection, address: connections.append(address)
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, "" if name == "no_proxy" else proxy.serve("", b""))
        assert await run() == "HI"
    assert not connections


async def test_the_first_run_reports_its_progress_and_a_second_loads_nothing(scripted):
    first, second = RecordingHost(), RecordingHost()
    await run(host=first)
    [worker] = workers()
    await run(host=second)
    assert first.events == [Activity("Downloading", 5, 10), Activity("Loading scripted")]
    assert (second.events, workers()) == ([], [worker])


async def test_a_worker_ends_when_it_is_idle_and_not_while_a_run_has_it(scripted, monkeypatch):
    monkeypatch.setattr(engines, "IDLE_SECONDS", 0.2)
    await run()
    async with local() as adapter:
        await adapter.chat(Request("", "hi"))
        await run()
        await asyncio.sleep(0.4)
        [worker] = workers()
    await until(lambda: has_ended(worker.pid))
    assert await run() == "HI"


async def test_a_new_model_ends_the_workers_that_no_run_has(scripted):
    await run("unused")
    [unused] = workers()
    async with local("used") as adapter:
        await adapter.chat(Request("", "hi"))
        await run("third")
        assert len(workers()) == 2 and has_ended(unused.pid)


async def test_a_failure_to_load_is_reported_and_leaves_no_worker(scripted):
    with pytest.raises(ModelError, match=r"^No such model\.$"):
        await run("missing")
    assert not workers()


async def test_a_download_ends_when_its_last_run_is_cancelled(scripted):
    host = RecordingHost()
    runs = [asyncio.create_task(run("endless download", host)) for _ in range(2)]
    await until(lambda: host.events)
    for cancelled, left in zip(runs, (1, 0), strict=True):
        cancelled.cancel()
        with pytest.raises(asyncio.CancelledError):
            await cancelled
        assert len(workers()) == left


async def test_the_timeout_covers_the_reply_and_not_the_download(scripted, monkeypatch):
    finished = threading.Event()
    with ScriptedModel(lambda user: user if user == "hi" or finished.wait(30) else "") as slow:
        monkeypatch.setenv("SCRIPTED_URL", slow.url)
        assert await run("slow download", timeout_secs=1) == "hi"
        with pytest.raises(ModelError, match=r"after 1 s.*timeout_secs"):
            await run("slow download", user="hang", timeout_secs=1)
        finished.set()


@pytest.mark.parametrize(
    ("name", "cause"), [("crash", "out of cheese"), ("SIGKILL", "out of memory"), ("SIGTERM", "signal 15")]
)
async def test_a_worker_that_dies_is_reported_in_one_short_line(scripted, name, cause):
    error = await error_of(Node("local", name))
    assert cause in error and "\n" not in error and "GGUF" not in error and len(error) < 600


async def test_the_working_directory_cannot_supply_modules(scripted, tmp_path, monkeypatch):
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    (workspace / "scripted_worker.py").write_text("raise SystemExit('the workspace was imported')")
    monkeypatch.chdir(workspace)
    assert (await ask(Node("local", "scripted"))).reply.text == "HI"


@pytest.mark.parametrize(("name", "line"), [("endless download", "Downloading\n"), ("scripted", "Ready\n")])
def test_the_worker_ends_when_its_parent_is_killed(scripted, name, line):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT, name], text=True, **pipes) as parent:
        try:
            assert line in parent.stdout
            [worker] = workers(parent.pid)
        finally:
            parent.kill()
    wait_until(lambda: has_ended(worker.pid))
