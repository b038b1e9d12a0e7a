"""What the `local` provider costs beside llama.cpp's own server, and what a second run in an editor loads.

    python benchmarks/local_model.py [--model NAME] [--llama-server PROGRAM]

Run it on an idle machine. It exits with 1 if a target is missed. Without `--llama-server`, the reference is
the same server from the `xllamacpp` wheel, so that both sides are compiled for the same instructions.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx2
import psutil
from lsp_client import Client

from intently.exec.models.local.default import DEFAULT_MODEL
from intently.exec.models.local.store import model_file

LINES = 24
MOST_RATIO = 1.1
INTENTLY = [sys.executable, "-m", "intently"]
LOG = Path(__file__).resolve().parent.parent / "examples" / "app.log"
WHEEL_SERVER = """
import sys, threading, xllamacpp
params = xllamacpp.CommonParams()
params.model.path, params.port, threads = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
params.n_ctx, params.n_parallel, params.warmup = 4096, 1, False
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
server = xllamacpp.Server(params)
threading.Event().wait()
"""


def last_trace(environment: dict[str, str]) -> Any:
    return json.loads(subprocess.check_output([*INTENTLY, "trace", "--format", "json"], env=environment))


def through_local(folder: Path, environment: dict[str, str]) -> tuple[float, list[dict[str, Any]]]:
    """Returns the seconds of the whole command, and the requests that it sent."""
    lines = LOG.read_text().splitlines()
    (folder / "app.log").write_text("".join(f"{n} {lines[n % len(lines)]}\n" for n in range(LINES)))
    started = time.perf_counter()
    command = [*INTENTLY, "run", "log-filter", "the database", "-f", "app.log"]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    records = last_trace(environment)["records"]
    requests = [
        {
            "messages": [{"role": role, "content": asked[role]} for role in ("system", "user")],
            "response_format": {"type": "json_schema", "json_schema": {"schema": asked["schema"]}},
            "chat_template_kwargs": {"enable_thinking": False},
            "temperature": 0,
        }
        for asked in (record["asked"] for record in records if record["kind"] == "model")
    ]
    assert len(requests) == LINES
    return seconds, requests


def straight(file: Path, program: str | None, requests: list[dict[str, Any]]) -> float:
    """Returns the seconds from the server's start to its last reply."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    threads = str(max(psutil.cpu_count(logical=False) or 2, 2))
    command = [sys.executable, "-c", WHEEL_SERVER, str(file), port, threads]
    if program:
        command = [program, "-m", str(file), "--port", port, "-t", threads]
        command += ["-c", "4096", "-np", "1", "--jinja", "--no-warmup"]
    started = time.perf_counter()
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            while not is_serving(client):
                assert server.poll() is None, "The server ended."
                time.sleep(0.02)
            for request in requests:
                client.post("/v1/chat/completions", json=request).raise_for_status()
            return time.perf_counter() - started
        finally:
            server.kill()


def is_serving(client: httpx2.Client) -> bool:
    try:
        return client.get("/health").is_success
    except httpx2.TransportError:
        return False


def editor_runs(folder: Path, environment: dict[str, str]) -> list[tuple[float, set[int]]]:
    """Returns the seconds of each of two runs, and the processes that the language server had after it."""
    client = Client([*INTENTLY, "serve"], folder, environment, {})
    runs = []
    for number, text in enumerate(["Their is three file.", "It make two error."]):
        (path := folder / f"{number}.txt").write_text(text)
        client.open(path)
        whole = {"start": client.position(0), "end": client.position(len(text))}
        arguments = [{"name": "grammar", "uri": client.uri, "range": whole}]
        started = time.perf_counter()
        client.request("workspace/executeCommand", {"command": "intently.run", "arguments": arguments})
        client.wait_for("workspace/applyEdit")
        runs.append((time.perf_counter() - started, client.children))
        assert last_trace(environment)["summary"]["status"] == "ok"
    client.close()
    return runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--llama-server", metavar="PROGRAM")
    options = parser.parse_args()
    file = model_file(options.model, lambda activity: None)
    with file.open("rb") as weights:  # Neither side should pay for the first read from the disk.
        while weights.read(1 << 24):
            pass
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        config = {"version": "0.0.4", "cluster": [{"provider": "local", "model": str(file)}]}
        (folder / "config.yaml").write_text(json.dumps(config))
        (folder / "actions").mkdir()
        environment = os.environ | {
            "VIBE_CONFIG": str(folder / "config.yaml"),
            "VIBE_ACTION_PATH": str(folder / "actions"),
            "XDG_STATE_HOME": str(folder / "state"),
        }
        ours, requests = through_local(folder, environment)
        theirs = straight(file, options.llama_server, requests)
        (first, workers), (second, later_workers) = editor_runs(folder, environment)
    loads = len(later_workers - workers)
    print(f"{LINES} items: {ours:.1f} s, and {theirs:.1f} s sent straight: {ours / theirs:.2f} times")
    print(f"editor: first run {first:.1f} s, second run {second:.1f} s, which started {loads} workers")
    return int(ours / theirs > MOST_RATIO or not workers or loads > 0)


if __name__ == "__main__":
    sys.exit(main())
