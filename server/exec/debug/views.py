"""What a runtime shows of itself while it is stopped."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ...analysis.text import counted, shorten
from ..models.provider import Request

SHOWN_CHARACTERS = 10_000
Children = Callable[[slice], Awaitable[Sequence["Variable"]]]


@dataclass(frozen=True)
class Variable:
    """A named value, or a scope."""

    name: str
    value: str = ""
    """The value as the language writes it."""
    type: str = ""
    children: Children | None = None
    item_count: int = 0
    """The length of a list, so that an editor can fetch its items in pages."""
    text: str | None = None
    """The value as a log point prints it, if that differs."""
    is_true: bool = False
    """Whether it passes as a condition."""
    set: Callable[[str], "Variable"] | None = None


class Frame(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...

    async def scopes(self) -> list[Variable]: ...

    async def evaluate(self, expression: str) -> Variable:
        """It never waits for a model, calls one or has an effect. Raises IntentlyError."""


class Activation(Protocol):
    """One running workflow. A program that runs a pipeline makes two."""

    @property
    def depth(self) -> int:
        """The number of its frames."""

    async def frames(self) -> Sequence[Frame]:
        """The innermost comes first."""

    async def may_catch(self) -> bool:
        """Whether it is at a place where it may handle the failure of a workflow that it runs."""

    async def call_scopes(self, request: Request) -> list[Variable]:
        """The scopes that it adds to `Prompt` at a model call."""

    async def rebuilt(self, request: Request) -> Request:
        """Builds the stopped call's request from the file as it is now. Raises IntentlyError."""


def group(name: str, members: Sequence[Variable], value: str = "") -> Variable:
    async def children(part: slice) -> Sequence[Variable]:
        return members[part]

    return Variable(name, value, children=children)


def of_text(name: str, text: str) -> Variable:
    return Variable(name, json.dumps(shorten(text, SHOWN_CHARACTERS), ensure_ascii=False), "text", text=text)


def of_texts(name: str, texts: Sequence[str]) -> Variable:
    async def children(part: slice) -> Sequence[Variable]:
        return [of_text(str(index), texts[index]) for index in range(len(texts))[part]]

    return Variable(name, counted(len(texts), "item"), "list", children, len(texts), "\n".join(texts))
