"""Finds the keys that this machine has, and takes keys out of text."""

import base64
import json
import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

from ...analysis.config.model import Config, Node
from ...analysis.keys import MARK, VARIABLE, names_a_secret, without_key_shapes
from .config_file import config_or_problem

# A shorter key is a placeholder, such as `ollama`, or may be an ordinary word.
_LEAST_LENGTH = 8
_LEAST_CUT_LENGTH = 4
_USER_INFO = re.compile(r"://([^/\s:@]*)(?::([^/\s]*))?@")
_SERVER_NAME = re.compile(r"^(?:[^/]*//)?([^/?]*@)?[^/?]*")
_ENTRY = re.compile(
    r"""(?<![\w-])([\w-]+)(?=["']?[ \t]*[:=][ \t]*["']?(?:(?:Bearer|Basic|Api-Key) +)?([^\s"',&]+))"""
)
_given: set[str] = set()


def _secret_fields(data: object, is_secret: bool = False) -> Iterator[str]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _secret_fields(value, names_a_secret(name))
    elif isinstance(data, list):
        for item in data:
            yield from _secret_fields(item, is_secret)
    elif is_secret and isinstance(data, str):
        yield from data.split()[-1:]


def _secrets_in_address(address: str) -> Iterator[str]:
    for user, password in _USER_INFO.findall(address):
        yield from (password or user, unquote(password or user))
        yield base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode(errors="replace")).decode()
    for name, _, value in (part.partition("=") for part in address.partition("?")[2].split("&")):
        if names_a_secret(name):
            yield from (value, unquote(value))


def secrets_of(node: Node) -> list[str]:
    """Returns the secrets of every length. A variable that is not set is left out."""

    def read(text: str) -> str:
        if not node.is_configured:
            return text
        return VARIABLE.sub(lambda named: os.environ.get(named[1], "").strip(), text)

    found = [read(node.api_key or ""), *_secret_fields(json.loads(node.extra_body))]
    with_variables = [value for _, value in node.headers]
    for name, value in node.headers:
        if names_a_secret(name):
            found += read(value).split()[-1:]
    for address in filter(None, (node.host, node.auth_url)):
        found += _secrets_in_address(read(address))
        # The server's name is no secret, and an error must be able to say which server failed.
        with_variables.append(_SERVER_NAME.sub(r"\1", address))
    for text in with_variables if node.is_configured else ():
        for named in VARIABLE.finditer(text):
            found += read(named[0]).split()[-1:]
    return [secret.strip() for secret in found if secret.strip()]


def _secrets_in_broken(text: str) -> Iterator[str]:
    """Reads the config as plain text, because a syntax error may be on the line of a key."""
    yield from _secrets_in_address(text.replace("?", " "))
    for name, written in _ENTRY.findall(text):
        if names_a_secret(name):
            yield VARIABLE.sub(lambda named: os.environ.get(named[1], ""), written).rstrip("}]")


def _may_be_a_key(value: str) -> bool:
    """`POSTGRES_PASSWORD=postgres` must not take that word out of every prompt, nor `SSH_KEY` a path."""
    is_word = len(value) < 2 * _LEAST_LENGTH and value.isalpha()
    return not is_word and not (os.path.isabs(value) and os.path.exists(value))  # noqa: PTH110, PTH117


def _spellings(secret: str) -> set[str]:
    escaped = (quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1], repr(secret)[1:-1])
    return {secret, secret.upper(), secret.lower(), *escaped}


def _without_start(text: str, secret: str, least: int) -> str:
    """Hides the first part of the secret, if the text ends with it."""
    start = max(len(text) - len(secret), 0)
    while (start := text.find(secret[:least], start)) >= 0:
        if secret.startswith(text[start:]):
            return text[:start] + MARK
        start += 1
    return text


def _without_end(text: str, secret: str) -> str:
    """Hides the last part of the secret, if the text begins with it. A line break may come first."""
    start = int(text.startswith("\n"))
    end = text.rfind(secret[-_LEAST_CUT_LENGTH:], start, start + len(secret)) + _LEAST_CUT_LENGTH
    is_cut = end >= _LEAST_CUT_LENGTH and secret.endswith(text[start:end])
    return text[:start] + MARK + text[end:] if is_cut else text


def map_texts(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {map_texts(key, change): map_texts(value, change) for key, value in data.items()}
    return [map_texts(item, change) for item in data] if isinstance(data, list | tuple) else data


class Secrets:
    """The keys that a run could come across: a command may print the environment or the config."""

    def __init__(self, config: Config) -> None:
        self._known: list[str] = []
        self.add(
            *(value for name, value in os.environ.items() if names_a_secret(name) and _may_be_a_key(value)),
            *(secret for node in config.nodes for secret in secrets_of(node)),
            *_secrets_in_broken(config.broken_text),
        )

    def add(self, *secrets: str) -> None:
        long = (secret for secret in map(str.strip, secrets) if len(secret) >= _LEAST_LENGTH)
        self._known = sorted(set(self._known).union(*map(_spellings, long)), key=lambda one: (-len(one), one))

    def hide(self, text: str) -> str:
        """Also hides what is left of a key where the text was shortened: at a `…`, or at its end."""
        for secret in self._known:
            text = text.replace(secret, MARK)
        for secret in self._known:
            if secret[:_LEAST_CUT_LENGTH] not in text and secret[-_LEAST_CUT_LENGTH:] not in text:
                continue
            parts = _without_start(text, secret, _LEAST_LENGTH).split("…")
            parts[:-1] = [_without_start(part, secret, _LEAST_CUT_LENGTH) for part in parts[:-1]]
            parts[1:] = [_without_end(part, secret) for part in parts[1:]]
            text = "…".join(parts)
        return without_key_shapes(text)


def remember(*secrets: str) -> None:
    """Keeps the keys that a program has given us out of all later output of this process."""
    _given.update(secrets)


@lru_cache(maxsize=1)
def _secrets_for(config: Config, given: frozenset[str]) -> Secrets:
    secrets = Secrets(config)
    secrets.add(*given)
    return secrets


def fresh_secrets() -> Secrets:
    """Is `current_secrets` for a process that is not ours, whose environment may have changed."""
    _secrets_for.cache_clear()
    return current_secrets()


def current_secrets() -> Secrets:
    """Returns the keys that no output may show. It follows edits of the config."""
    return _secrets_for(config_or_problem()[0], frozenset(_given))
