"""A real Ollama on a free loopback port, with a small real model.

`python -m support.ollama MODEL`, in `tests`, prints one line of JSON, {"url": ..., "model": ...}, and serves
until its stdin closes.
The imported model is kept in INTENTLY_TEST_CACHE, or else in the user's cache folder.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import httpx
import platformdirs

from support.ollama_models import MODELFILES

STARTUP_SECONDS = 60


@dataclass(frozen=True)
class Ollama:
    url: str
    model: str


def cache_folder() -> Path:
    return Path(
        os.environ.get("INTENTLY_TEST_CACHE") or platformdirs.user_cache_dir("intently-tests")
    ).absolute()


@contextmanager
def real_ollama(model: str) -> Iterator[Ollama]:
    program = shutil.which("ollama")
    if program is None:
        raise RuntimeError("`ollama` is not on PATH. Install Ollama, or add its folder to PATH.")
    with tempfile.TemporaryDirectory() as home:
        url = f"http://127.0.0.1:{free_port()}"
        environment = {
            **os.environ,
            "HOME": home,
            "OLLAMA_HOST": url,
            "OLLAMA_MODELS": str(cache_folder() / "ollama"),
            "OLLAMA_NO_CLOUD": "1",
            # Pruning at start would delete the blobs of an import that another suite has under way.
            "OLLAMA_NOPRUNE": "1",
        }
        log = Path(home, "server.log")
        with log.open("wb") as output:
            server = subprocess.Popen(
                [program, "serve"],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            if f"{model}:latest" not in _models_once_listening(url, server, log):
                _import_model(model, program, environment, Path(home, "import"))
            yield Ollama(url, model)
        finally:
            # We end the whole group, because each loaded model is a separate process.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _models_once_listening(url: str, server: subprocess.Popen[bytes], log: Path) -> list[str]:
    deadline = time.monotonic() + STARTUP_SECONDS
    with httpx.Client(trust_env=False) as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                return [model["name"] for model in client.get(f"{url}/api/tags").json()["models"]]
            time.sleep(0.1)
    raise RuntimeError(f"Ollama did not start:\n{log.read_text(encoding='utf-8')}")


def _import_model(model: str, program: str, environment: dict[str, str], folder: Path) -> None:
    modelfile = MODELFILES[model](folder)
    # On a busy machine, more threads make the model many times slower.
    (folder / "Modelfile").write_text(f"{modelfile}\nPARAMETER num_thread 1\n", encoding="utf-8")
    created = subprocess.run(
        [program, "create", model, "-f", "Modelfile"],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if created.returncode != 0:
        raise RuntimeError(f"Ollama could not import {model}:\n{created.stderr}")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with real_ollama(sys.argv[1]) as ollama:
        print(json.dumps(asdict(ollama)), flush=True)
        sys.stdin.read()
