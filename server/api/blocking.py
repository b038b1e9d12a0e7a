"""Waits for a coroutine from ordinary code."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")
# On Windows, Ctrl+C does not interrupt a wait.
_WAIT_SECONDS = 0.2


def wait_for(work: Coroutine[object, object, T]) -> T:
    """Uses a loop on another thread, so the caller's loop and signal handlers are left alone.

    An interrupt cancels the work, and is raised once the work has ended its processes.
    """
    loop = asyncio.new_event_loop()
    task, has_ended = loop.create_task(work), Event()

    def drive() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            has_ended.set()

    thread = Thread(target=drive, name="intently", daemon=True)
    try:
        thread.start()
        while not has_ended.wait(_WAIT_SECONDS):
            pass
    except BaseException:
        with suppress(RuntimeError):  # The loop may have just closed.
            loop.call_soon_threadsafe(task.cancel)
        if thread.is_alive():
            has_ended.wait()
        raise
    return task.result()
