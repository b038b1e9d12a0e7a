"""Starts the threads that run a program's code."""

import threading
from collections.abc import Callable

# Calls through constructors and operators use the C stack, and a thread has a small one by default.
_STACK_BYTES = 255 << 20


def start_with_large_stack(run: Callable[[], None]) -> None:
    usual = threading.stack_size(_STACK_BYTES)
    try:
        threading.Thread(target=run, daemon=True).start()
    finally:
        threading.stack_size(usual)
