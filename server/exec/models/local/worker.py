"""The worker process: prepares one model, and serves it with llama.cpp until its input closes."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import psutil

from ....analysis.messages import tr
from ...system.stdio import take_streams
from ..provider import Activity, ModelError
from .messages import CANNOT_LOAD, Failure, Launch, Message, Ready, decode, encode

_PROMPT_CACHE_MEGABYTES = 512
_ERRORS_ONLY = 1
_LOG_SECONDS = 0.5


def _sender(channel: BinaryIO) -> Callable[[Message], None]:
    lock = threading.Lock()

    def send(message: Message) -> None:
        with lock:
            channel.write(encode(message))
            channel.flush()

    return send


def _exit(status: int) -> NoReturn:
    if sys.platform == "win32":
        import _winapi

        # There, even `os._exit` runs the destructors of llama.cpp, which wait for threads that are gone.
        _winapi.TerminateProcess(_winapi.GetCurrentProcess(), status)
    os._exit(status)


def _end_with(parent: BinaryIO) -> None:
    """The pipe closes whenever the parent ends, so the worker never outlives it."""
    try:
        parent.read()
    finally:
        _exit(0)


def _threads() -> int:
    """More threads than real cores make llama.cpp much slower."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    return min(allowed, max(psutil.cpu_count(logical=False) or allowed, 2))


def _isolate() -> None:
    # The worker outlives its run, and must not keep the user's folder busy.
    os.chdir(Path(__file__).anchor)
    # llama.cpp prefers some of these to its parameters, for example for the port.
    for name in [name for name in os.environ if name.startswith(("AIP_", "LLAMA_"))]:
        del os.environ[name]


def _serve(launch: Launch, file: Path) -> Any:
    _isolate()
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.n_parallel, params.n_ctx = launch.slots, launch.context_tokens * launch.slots
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    params.cache_ram_mib = _PROMPT_CACHE_MEGABYTES
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [launch.key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = _ERRORS_ONLY
    return xllamacpp.Server(params)


def main() -> int:
    parent, channel = take_streams()
    send = _sender(channel)
    launch = decode(parent.readline())
    assert isinstance(launch, Launch)
    watcher = threading.Thread(target=_end_with, args=(parent,), daemon=True)
    watcher.start()

    # This is imported late, so that the parent cannot mistake a library's output for a message.
    from .store import model_file

    try:
        file = model_file(launch.model, send).absolute()
    except ModelError as error:
        send(Failure(str(error)))
        return 1
    send(Activity(tr("Loading {model}", model=launch.model)))
    try:
        server = _serve(launch, file)
    except ImportError as error:
        if os.name != "nt":
            raise
        advice = tr(
            "The engine of the local model cannot be loaded ({error}). It needs Microsoft's Visual C++ "
            "Redistributable. Run `winget install Microsoft.VCRedist.2015+.x64`, or use Ollama.",
            error=error,
        )
        send(Failure(advice))
        return 1
    except RuntimeError:
        # A thread of llama.cpp writes the reason, and we have no way to wait for it.
        time.sleep(_LOG_SECONDS)
        return CANNOT_LOAD
    send(Ready(server.listening_address))
    watcher.join()
    return 0


if __name__ == "__main__":
    _exit(main())
