"""Starts the threads that run a program's code."""

import sys
import threading
from collections.abc import Callable

# Calls through constructors and operators use the C stack, and a thread has a small one by default.
# Windows charges the whole stack to the system's memory at once, and a batch has many threads.
_STACK_BYTES = (32 if sys.platform == "win32" else 255) << 20


def start_with_large_stack(run: Callable[[], None]) -> None:
    usual = threading.stack_size(_STACK_BYTES)
    try:
        threading.Thread(target=run, daemon=True).start()
    finally:
        threading.stack_size(usual)
