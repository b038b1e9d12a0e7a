"""Lets Ctrl+C, a signal or `intently stop` end a run."""

import asyncio
import os
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ..exec.system.settings import is_test_mode, state_folder

T = TypeVar("T")
_POLL_SECONDS = 0.2


def markers_folder() -> Path:
    return state_folder() / "runs" / "v1"


def _own_marker() -> Path:
    return markers_folder() / str(os.getpid())


@contextmanager
def _marked() -> Iterator[None]:
    """Holds open a file named after this process. A pid alone is not enough, because pids are reused."""
    if "VIBE_SKIP_LOCK" in os.environ or is_test_mode():
        yield
        return
    marker, handle = _own_marker(), None
    with suppress(OSError):
        marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle = marker.open("wb")
    try:
        yield
    finally:
        if handle:
            handle.close()
            # On Windows, `intently stop` may have it open. The next one removes it.
            with suppress(OSError):
                marker.unlink()


async def _cancel_on_request(task: asyncio.Task[T]) -> None:
    """Windows has no signal that a process can catch, so `intently stop` writes into the marker."""
    with suppress(OSError):
        while not _own_marker().stat().st_size:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        task.cancel()


async def _until_signalled(work: Coroutine[object, object, T]) -> T:
    task = asyncio.current_task()
    assert task
    if sys.platform == "win32":
        watching = asyncio.create_task(_cancel_on_request(task))
        task.add_done_callback(lambda _: watching.cancel())
    else:
        for ending in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(ending) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
    return await work


def until_stopped(work: Coroutine[object, object, T]) -> T:
    """Runs `work`. Ctrl+C, a signal or `intently stop` cancels it, so that its commands end too."""
    try:
        with _marked():
            return asyncio.run(_until_signalled(work))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
