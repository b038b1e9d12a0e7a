"""Separates a model's reasoning from its answer."""

import re

from ..fences import unfenced
from ..messages import tr
from ..text import trim
from .errors import Unreadable
from .json_text import is_json

_TAGS = ("think", "thinking", "thought", "reasoning")
_TAG = re.compile(rf"<(/?)({'|'.join(_TAGS)})>", re.IGNORECASE)
_CHANNEL = "<|channel|>"
_FINAL_CHANNEL = re.compile(r"<\|channel\|>\s*final\b.{0,60}?<\|message\|>", re.DOTALL)
_END_OF_MESSAGE = re.compile(r"<\|(?:end|return|start)\|>")


def _final_channel(text: str, request: str) -> str:
    is_in_channels = text.startswith((_CHANNEL, "<|start|>")) or _FINAL_CHANNEL.search(text)
    if not is_in_channels or _CHANNEL not in text or (_CHANNEL in request and not text.startswith(_CHANNEL)):
        return text
    messages = _FINAL_CHANNEL.split(text)[1:]
    return trim("\n".join(_END_OF_MESSAGE.split(message, maxsplit=1)[0] for message in messages))


def _after_leading_blocks(text: str) -> str:
    while (opener := _TAG.match(text)) and not opener[1]:
        closer = re.search(f"</{opener[2]}>", text, re.IGNORECASE)
        text = trim(text[closer.end() :]) if closer else ""
    return text


def _after_lone_closer(text: str, request: str) -> str:
    """Some chat templates put the opening tag into the prompt, so the reply has only the closing one."""
    opened: set[str] = set()
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if not tag[1]:
            opened.add(name)
        elif name not in opened and not re.search(f"</?{name}>", request, re.IGNORECASE):
            # A tag inside JSON is data.
            return text if is_json(unfenced(text)) else trim(text[tag.end() :])
    return text


def without_reasoning(reply: str, request: str) -> str:
    """Returns the trimmed answer. `request` has the prompt's text, whose own tags a reply may repeat."""
    text = _final_channel(trim(reply), request)
    answer = _after_leading_blocks(text)
    return _after_lone_closer(text, request) if answer == text else answer


def answer_in(reply: str, reasoning: str, request: str) -> str:
    """Works like `without_reasoning`, but fails if there is only reasoning.

    `reasoning` came in its own field.
    """
    answer = without_reasoning(reply, request)
    if not answer and (trim(reply) or trim(reasoning)):
        raise Unreadable(tr("The reply has reasoning, but no answer after it."))
    return answer


def answer_so_far(draft: str, request: str) -> str:
    """Returns what can be shown of a reply that is still being written."""
    start = trim(draft).lower()
    may_become_a_tag = any(tag.startswith(start) for tag in (_CHANNEL, *(f"<{name}>" for name in _TAGS)))
    return "" if may_become_a_tag else without_reasoning(draft, request)
