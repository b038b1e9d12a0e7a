"""Cleans a model's reply. It never extracts a part of the answer and never repairs it."""

import json
import re

from ...fences import unfenced
from ...text import trim
from ..values import StepError

_MARKDOWN_OPENER = re.compile(r"```(?:markdown[^\n]*|md\r?)(?:\n|\Z)")


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def split_reasoning(reply: str) -> tuple[str, str]:
    """Returns the text of a leading `<think>` block, and the rest of the reply."""
    text = trim(reply)
    if not text.startswith("<think>"):
        return "", text
    reasoning, closing, rest = text.removeprefix("<think>").partition("</think>")
    if not closing:
        raise StepError(
            "The reply ends inside its `<think>` block. Raise `num_predict`, or use another model."
        )
    return trim(reasoning), trim(rest)


def cleaned(reply: str) -> str:
    _, text = split_reasoning(reply)
    if opener := _MARKDOWN_OPENER.match(text):
        body = text[opener.end() :]
        rest, _, last_line = body.rpartition("\n")
        return trim(rest if trim(last_line).startswith("```") else body)
    inner = trim(unfenced(text))
    return inner if inner != text and _is_json(inner) else text
