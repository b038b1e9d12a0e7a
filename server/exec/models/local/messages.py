"""The JSON lines between the worker process and its parent."""

import json
from dataclasses import dataclass
from typing import Any

from ....analysis import messages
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


def _packed(fields: dict[str, Any]) -> dict[str, Any]:
    """Our words travel with their templates, because only the parent knows the user's language."""
    return {
        name: [one.template, one.plural, _packed(one.values)] if isinstance(one, messages.Message) else one
        for name, one in fields.items()
    }


def _unpacked(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: messages.message_of(one[0], one[1], _unpacked(one[2])) if isinstance(one, list) else one
        for name, one in fields.items()
    }


def encode(message: Message) -> bytes:
    return json.dumps([type(message).__name__, _packed(vars(message))]).encode() + b"\n"


def decode(line: bytes) -> Message | None:
    """Returns None for any other line, such as one that `sitecustomize` prints while Python starts."""
    try:
        kind, fields = json.loads(line)
        message: Message = _KINDS[kind](**_unpacked(fields))
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
    return message
