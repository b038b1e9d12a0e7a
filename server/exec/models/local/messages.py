"""The JSON lines between the worker process and its parent."""

import json
from dataclasses import asdict, dataclass

from ..provider import Activity

CANNOT_LOAD = 3
"""The worker's exit status if llama.cpp refuses the model. The reason is then on standard error."""


@dataclass(frozen=True)
class Launch:
    """The parent's only message.

    The key goes through the pipe, because other users can read a command line.
    """

    model: str
    context_tokens: int
    slots: int
    key: str


@dataclass(frozen=True)
class Ready:
    url: str


@dataclass(frozen=True)
class Failure:
    message: str


Message = Launch | Activity | Ready | Failure
_KINDS = {kind.__name__: kind for kind in (Launch, Activity, Ready, Failure)}


def encode(message: Message) -> bytes:
    return json.dumps([type(message).__name__, asdict(message)]).encode() + b"\n"


def decode(line: bytes) -> Message | None:
    """Returns None for any other line, such as one that `sitecustomize` prints while Python starts."""
    try:
        kind, fields = json.loads(line)
        message: Message = _KINDS[kind](**fields)
    except (KeyError, TypeError, ValueError):
        return None
    return message
