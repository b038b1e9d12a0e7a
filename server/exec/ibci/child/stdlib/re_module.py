"""`re`: regular expressions. rurex runs the engine of pipelines, and also gives the groups of a match."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from .....analysis.messages import tr
from .....analysis.regex import regex_problem
from ...faults import Fault
from ..values.arguments import as_text

try:
    import rurex
except ImportError:
    raise Fault(
        tr(
            "`re` needs the Python package rurex, which intently installs only on Linux. "
            "Run `pip install rurex` in intently's environment; that may need a Rust compiler."
        )
    ) from None

_FLAGS = re.compile(r"\(\?[A-Za-z]+")
_SPECIAL = frozenset("\\.+*?()|[]{}^$#&-~")


def _encodable(value: object, role: str) -> str:
    text = as_text(value, role)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Fault(tr("The {role} holds a lone surrogate. Remove it.", role=role)) from None
    return text


@lru_cache(maxsize=256)
def _regex(pattern: str) -> Any:
    try:
        return rurex.compile(pattern)
    except rurex.error as error:
        flags = _FLAGS.match(pattern, error.pos or 0) if "global flags" in str(error) else None
        if flags is None:
            raise
    # Unlike Rust, rurex refuses `(?i)` in the middle of a pattern, unless that also turns a flag off.
    unused = "U" if any("R" in found for found in _FLAGS.findall(pattern)) else "R"
    return _regex(f"{pattern[: flags.end()]}-{unused}{pattern[flags.end() :]}")


@contextmanager
def _compiled(pattern: object) -> Iterator[Any]:
    text = _encodable(pattern, "pattern")
    try:
        # The pipelines' check comes first, so that both languages refuse the same patterns.
        if problem := regex_problem(text):
            raise Fault(problem)
        yield _regex(text)
    except (rurex.error, IndexError) as error:
        raise Fault(tr("The pattern or its replacement is not valid: {error}.", error=error)) from None


def _texts(found: Any) -> list[str]:
    return [found.group(0), *found.groups("")] if found else []


class Re:
    def search(self, pattern: object, text: object) -> list[str]:
        with _compiled(pattern) as regex:
            return _texts(regex.search(_encodable(text, "text")))

    def fullmatch(self, pattern: object, text: object) -> list[str]:
        with _compiled(pattern) as regex:
            return _texts(regex.fullmatch(_encodable(text, "text")))

    def findall(self, pattern: object, text: object) -> list[object]:
        with _compiled(pattern) as regex:
            return list(regex.findall(_encodable(text, "text")))

    def sub(self, pattern: object, replacement: object, text: object) -> str:
        with _compiled(pattern) as regex:
            return str(regex.sub(_encodable(replacement, "replacement"), _encodable(text, "text")))

    def split(self, pattern: object, text: object) -> list[str]:
        with _compiled(pattern) as regex:
            return [part or "" for part in regex.split(_encodable(text, "text"))]

    def escape(self, text: object) -> str:
        return "".join(f"\\{one}" if one in _SPECIAL else one for one in _encodable(text, "text"))
