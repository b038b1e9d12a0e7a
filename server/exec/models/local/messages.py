"""The JSON lines between the worker process and its parent."""

import json
from dataclasses import asdict, dataclass

from ..provider import Activity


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


def decode(line: bytes) -> Message:
    kind, fields = json.loads(line)
    message: Message = _KINDS[kind](**fields)
    return message
