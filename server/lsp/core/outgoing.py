"""Hides keys and translates our messages, in all that the server sends. The user's own data stays exact."""

import logging
from collections.abc import Callable
from typing import Any

from ...analysis.messages import localized
from ...exec.system.secrets import current_secrets, map_texts

# The editor writes these into a document, finds something by them, or sends them back to us.
_EXACT_FIELDS = frozenset(
    {"newText", "insertText", "filterText", "placeholder", "changes", "arguments", "data"}
    | {"uri", "targetUri", "target", "id", "token", "method", "range", "selectionRange", "position"}
)
_RESULT_METHODS = ("intently/output", "intently/stream", "intently/writeClipboard", "intently/reviewEdit")
# A debug session has hidden the keys itself, except in what the workflow prints.
_DEBUG_METHOD = "intently/debug"


class Exact(str):
    """Text that is sent as it is, although its kind of message can also carry our own words."""


def _hidden(data: Any, hide: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return data if isinstance(data, Exact) else hide(data)
    if isinstance(data, dict):
        return {name: one if name in _EXACT_FIELDS else _hidden(one, hide) for name, one in data.items()}
    return [_hidden(one, hide) for one in data] if isinstance(data, list | tuple) else data


def for_display(data: Any) -> Any:
    """Takes a message, or a part of one, as plain data."""
    if isinstance(data, dict) and data.get("method") in (*_RESULT_METHODS, _DEBUG_METHOD):
        return data
    secrets = current_secrets()

    def hide(text: str) -> str:
        return secrets.hide(localized(text))

    # The `data` of an error is a traceback.
    is_failure = isinstance(data, dict) and "jsonrpc" in data and data.get("error")
    return data | {"error": map_texts(data["error"], hide)} if is_failure else _hidden(data, hide)


class LogFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return current_secrets().hide(super().format(record))
