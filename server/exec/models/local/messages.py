"""The messages between the provider and its worker. Each is one JSON object on one line."""

import json
from dataclasses import asdict, dataclass

from ..provider import Activity, Reply


@dataclass(frozen=True)
class Job:
    system: str
    user: str
    temperature: float | None = None
    seed: int | None = None
    num_ctx: int | None = None
    num_predict: int | None = None
    is_watched: bool = False


@dataclass(frozen=True)
class Partial:
    """The reply so far."""

    text: str


@dataclass(frozen=True)
class Ready:
    """The model is loaded."""


@dataclass(frozen=True)
class Failure:
    message: str


Message = Job | Partial | Ready | Failure | Activity | Reply

_KINDS: dict[str, type[Message]] = {
    kind.__name__: kind for kind in (Job, Partial, Ready, Failure, Activity, Reply)
}


def encode(message: Message) -> bytes:
    return json.dumps({"kind": type(message).__name__, **asdict(message)}).encode() + b"\n"


def decode(line: bytes) -> Message:
    fields = json.loads(line)
    return _KINDS[fields.pop("kind")](**fields)
