"""The child process: loads one model, then answers jobs until its input closes."""

import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

from ..provider import Activity, ModelError
from .messages import Failure, Job, Message, Partial, Ready, decode, encode


def main(model: str) -> None:
    send = _take_stdout()
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_read_jobs, args=(os.dup(0), jobs), daemon=True).start()

    # This is imported late, so that the parent cannot mistake a library's output for a message.
    from .engine import Engine
    from .store import converted_model

    try:
        folder = converted_model(model, send)
        send(Activity(f"Loading {model}"))
        engine = Engine(model, folder)
    except ModelError as error:
        send(Failure(str(error)))
        return
    send(Ready())
    while True:
        try:
            send(engine.reply(jobs.get(), lambda text: send(Partial(text))))
        except ModelError as error:
            send(Failure(str(error)))


def _take_stdout() -> Callable[[Message], None]:
    """Keeps standard output for messages, and sends whatever else is printed to standard error."""
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    lock = threading.Lock()

    def send(message: Message) -> None:
        with lock:
            channel.write(encode(message))
            channel.flush()

    return send


def _read_jobs(descriptor: int, jobs: SimpleQueue[Job]) -> None:
    """Reads jobs until the pipe closes.

    The pipe closes whenever the parent ends, so the worker never outlives the parent.
    """
    try:
        for line in os.fdopen(descriptor, "rb"):
            job = decode(line)
            assert isinstance(job, Job)
            jobs.put(job)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
