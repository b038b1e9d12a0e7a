"""Lets Ctrl+C, a signal or `intently stop` end a run."""

import asyncio
import os
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ..exec.system.settings import is_test_mode, state_folder

T = TypeVar("T")


def markers_folder() -> Path:
    return state_folder() / "runs" / "v1"


@contextmanager
def _marked() -> Iterator[None]:
    """Holds open a file named after this process. A pid alone is not enough, because pids are reused."""
    if "VIBE_SKIP_LOCK" in os.environ or is_test_mode():
        yield
        return
    marker, handle = markers_folder() / str(os.getpid()), None
    with suppress(OSError):
        marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle = marker.open("wb")
    try:
        yield
    finally:
        if handle:
            handle.close()
            marker.unlink(missing_ok=True)


async def _until_signalled(work: Coroutine[object, object, T]) -> T:
    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError, AttributeError):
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
