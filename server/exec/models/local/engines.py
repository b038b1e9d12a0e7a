"""The worker processes that serve local models. A worker outlives its run, so the next run loads nothing.

They are watched by threads, because they do not belong to one event loop.
"""

import asyncio
import re
import secrets
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress

from ....analysis.messages import tr
from ...system.processes import without_terminal
from ..provider import Activity, Listener, NodeError
from .messages import CANNOT_LOAD, Failure, Launch, Ready, decode, encode
from .places import cached_folder

IDLE_SECONDS = 300
_WORKER = f"{__package__}.worker"
_LOG_PREFIX = re.compile(r"^[\d.]+ [EWI] ")
_KILLED = -9
_QUOTED_CHARACTERS = 300


class Engine:
    def __init__(self, model: str, context_tokens: int, slots: int) -> None:
        self.model = model
        self.key = secrets.token_urlsafe()
        self.users = 0
        self.idle_timer: threading.Timer | None = None
        self._listeners: list[Listener] = []
        self._url: Future[str] = Future()
        self._folder = cached_folder(model)
        self._first_engine_error = self._last_log_line = ""
        pipe = subprocess.PIPE
        try:
            # -P keeps the working directory, which may be a stranger's repository, off the import path.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", _WORKER],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                **without_terminal(),
            )
            assert self.process.stdin
            self.process.stdin.write(encode(Launch(model, context_tokens, slots, self.key)))
            self.process.stdin.flush()
        except OSError as error:
            raise NodeError(
                tr("Cannot start a process for the local model {model}: {error}.", model=model, error=error)
            ) from error
        self._log_reader = threading.Thread(target=self._read_log, daemon=True)
        self._log_reader.start()
        threading.Thread(target=self._read_messages, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None and not (self._url.done() and self._url.exception())

    @property
    def is_ready(self) -> bool:
        return self._url.done() and self.is_running

    def _read_log(self) -> None:
        assert self.process.stderr
        with self.process.stderr as log:
            for line in filter(None, (line.decode(errors="replace").strip() for line in log)):
                self._last_log_line = _LOG_PREFIX.sub("", line)[:_QUOTED_CHARACTERS].rstrip(".")
                if _LOG_PREFIX.match(line) and not self._first_engine_error:
                    self._first_engine_error = self._last_log_line

    def _read_messages(self) -> None:
        assert self.process.stdout and self.process.stdin
        with self.process.stdout as lines:
            for message in map(decode, lines):
                if isinstance(message, Activity):
                    for listener in list(self._listeners):
                        listener(message)
                elif isinstance(message, Ready):
                    self._url.set_result(message.url)
                elif isinstance(message, Failure):
                    self._url.set_exception(NodeError(message.message))
        reason = self.exit_reason()
        self.process.stdin.close()
        if not self._url.done():
            self._url.set_exception(NodeError(reason))

    def exit_reason(self) -> str:
        """Waits until the worker has ended."""
        status = self.process.wait()
        self._log_reader.join()
        # llama.cpp gives the cause of a failed load first. Python gives the cause of a crash last.
        cause = self._last_log_line or tr("it gave no reason")
        if status == CANNOT_LOAD:
            advice = tr("Check that it is a whole GGUF file of a chat model.")
            if self._folder.is_dir():
                advice = tr(
                    "If its file is damaged, delete {folder}, and the next run makes it again.",
                    folder=self._folder,
                )
            return tr(
                "llama.cpp could not load the model ({cause}). {advice}",
                cause=self._first_engine_error or cause,
                advice=advice,
            )
        if status == _KILLED:
            return tr(
                "The process of the local model was killed. If the machine ran out of memory, "
                "lower `num_ctx` or `parallel`, or choose a smaller model."
            )
        ending = tr("signal {number}", number=-status) if status < 0 else tr("status {status}", status=status)
        return tr(
            "The process of the local model ended with {ending} ({cause}). "
            "If this happens again, choose another model or use Ollama.",
            ending=ending,
            cause=cause,
        )

    async def url(self, listener: Listener) -> str:
        """Waits until the model is served. `listener` gets the progress meanwhile."""
        loop = asyncio.get_running_loop()

        def forward(activity: Activity) -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(listener, activity)

        self._listeners.append(forward)
        waiting = asyncio.wrap_future(self._url)
        # A cancelled run no longer reads the failure that its own cancelling causes.
        waiting.add_done_callback(asyncio.Future.exception)
        try:
            return await asyncio.shield(waiting)
        finally:
            self._listeners.remove(forward)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


_engines: dict[tuple[str, int, int, str], Engine] = {}
_lock = threading.Lock()


def _stop_if_unused(engine: Engine) -> None:
    with _lock:
        if not engine.users:
            engine.stop()


def acquire(model: str, context_tokens: int, slots: int, version: str) -> Engine:
    """Returns the running worker with these settings, or starts one.

    `version` changes with the model's files.
    """
    with _lock:
        engine = _engines.get(key := (model, context_tokens, slots, version))
        if engine is None or not engine.is_running:
            # The new model may need the memory of those that nobody uses.
            for unused in [one for one in _engines if not _engines[one].users]:
                _engines.pop(unused).stop()
            engine = _engines[key] = Engine(model, context_tokens, slots)
        if engine.idle_timer:
            engine.idle_timer.cancel()
        engine.users += 1
        return engine


def release(engine: Engine) -> None:
    """A worker that is not ready ends with its last user, because nothing else stops a download."""
    with _lock:
        engine.users -= 1
        if engine.users:
            return
        if not engine.is_ready:
            engine.stop()
            return
        engine.idle_timer = threading.Timer(IDLE_SECONDS, _stop_if_unused, (engine,))
        engine.idle_timer.daemon = True
        engine.idle_timer.start()


def stop_all() -> None:
    with _lock:
        while _engines:
            _engines.popitem()[1].stop()
