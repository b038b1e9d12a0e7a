"""Takes keys out of what is stored."""

import os
import re
from typing import Any
from urllib.parse import unquote

from ...analysis.config.model import Config
from ...analysis.keys import KEY_SHAPE, MARK, VARIABLE, names_a_secret
from ...analysis.text import well_formed

# A shorter key is a placeholder, such as `ollama`, or may be an ordinary word.
_LEAST_LENGTH = 8
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_SHAPES = re.compile(
    rf"(\b){KEY_SHAPE}"
    r"|(://[^/\s:@]*:)[^/\s@]+(?=@)"
    r"|([?&][\w-]{0,30}(?:key|token|secret|password|signature)=)[\w%.~+/=-]{8,}",
    re.ASCII,
)


def _is_not_a_word(value: str) -> bool:
    """`POSTGRES_PASSWORD=postgres` must not take that word out of every prompt."""
    return len(value) >= 2 * _LEAST_LENGTH or not value.isalpha()


def holds_mark(data: Any) -> bool:
    return MARK in str(data)


def _fits_text(parts: list[str], text: str) -> bool:
    reached = len(parts[0])
    for part in parts[1:-1]:
        if (found := text.find(part, reached)) < 0:
            return False
        reached = found + len(part)
    is_framed = text.startswith(parts[0]) and text.endswith(parts[-1], reached)
    return is_framed if len(parts) > 1 else text == parts[0]


def fits(stored: Any, actual: Any) -> bool:
    """Returns whether both are equal, except for the keys that were removed from `stored`."""
    if isinstance(stored, dict) and isinstance(actual, dict):
        return stored.keys() == actual.keys() and all(fits(stored[key], actual[key]) for key in stored)
    if isinstance(stored, list) and isinstance(actual, list | tuple):
        return len(stored) == len(actual) and all(map(fits, stored, actual))
    if isinstance(stored, str) and isinstance(actual, str):
        return _fits_text(stored.split(MARK), well_formed(actual))
    return bool(stored == actual)


class Secrets:
    """The keys that a run could come across: a command may print the environment or the config."""

    def __init__(self, config: Config) -> None:
        self._known: list[str] = []
        self.add(
            *(value for name, value in os.environ.items() if names_a_secret(name) and _is_not_a_word(value))
        )
        for node in config.nodes:
            key = (node.api_key or "").strip()
            self.add(os.environ.get(named[1], "") if (named := VARIABLE.fullmatch(key)) else key)
            self.add(*map(unquote, _PASSWORD_IN_URL.findall(node.host or "")))

    def add(self, *secrets: str) -> None:
        known = {*self._known, *(secret.strip() for secret in secrets)}
        self._known = sorted((one for one in known if len(one) >= _LEAST_LENGTH), key=len, reverse=True)

    def hidden(self, data: Any) -> Any:
        """Returns a copy without keys. Lone surrogates are replaced too, because no file could hold them."""
        if isinstance(data, str):
            for secret in self._known:
                data = data.replace(secret, MARK)
            if "sk-" in data or "://" in data or "=" in data:
                data = _SHAPES.sub(lambda found: found[found.lastindex or 0] + MARK, data)
            return data if data.isascii() else well_formed(data)
        if isinstance(data, dict):
            return {self.hidden(key): self.hidden(value) for key, value in data.items()}
        return [self.hidden(item) for item in data] if isinstance(data, list | tuple) else data
