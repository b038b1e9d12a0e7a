"""The messages between a running program's process and its parent. Both ends are the same installation."""

import marshal
from typing import Any, TypedDict

HEADER_BYTES = 4
MAX_MESSAGE_BYTES = 250_000_000


Place = tuple[str, int]
"""A module's key, and a line in it."""


class Job(TypedDict):
    """All that the process needs in order to run a program."""

    entry: str
    root: str
    source: str
    code: dict[str, Any]
    """The code object of each module, by its key."""
    plugins: list[str]
    submodules: dict[str, dict[str, str]]
    variables: dict[str, object]
    protected: list[str]
    """Files and folders that it may not write."""
    is_child: bool
    room: int
    """Of the journal, in characters."""
    is_replay: bool


def encoded(message: object) -> bytes:
    body = marshal.dumps(message)  # type: ignore[arg-type]
    if len(body) > MAX_MESSAGE_BYTES:
        raise ValueError(f"more than {MAX_MESSAGE_BYTES:,} bytes cannot be handed over at once")
    return len(body).to_bytes(HEADER_BYTES) + body


def decoded(body: bytes) -> Any:
    return marshal.loads(body)
