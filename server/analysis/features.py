"""The editor features that a language may offer. A language overrides the ones that it has."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .diagnostics import Diagnostic
from .messages import tr
from .prompts import Preview
from .samples import Samples, Skip
from .text import Span

Kind = Literal["variable", "parameter", "function", "method", "property", "class", "namespace", "string"]
"""Spelt as LSP's semantic token types."""
HintKind = Literal["model", "tokens", "calls", "target", "intents"]


_NAME = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Referent:
    """What a name stands for. All mentions of one thing have equal referents, in every file."""

    name: str
    home: str = ""
    """The key of the file that declares it; empty for what is built in."""
    scope: Hashable = None
    """Tells apart the things of one name in one file."""
    reach: Literal["file", "project", "member", "any member"] = "file"
    """An `any member` is read from a value of unknown type, so it may be each `member` of that name."""
    why_fixed: str = field(default="", compare=False)
    """Why it cannot be renamed."""


@dataclass(frozen=True)
class Mention:
    span: Span
    referent: Referent
    kind: Kind
    role: Literal["definition", "write", "read"] = "read"


@dataclass(frozen=True)
class Token:
    span: Span
    kind: Kind
    is_definition: bool = False
    is_built_in: bool = False


@dataclass(frozen=True)
class OutlineSymbol:
    """An entry of a file's outline."""

    name: str
    kind: Kind
    name_span: Span
    span: Span
    detail: str = ""
    children: tuple[OutlineSymbol, ...] = ()


@dataclass(frozen=True)
class DocumentLink:
    span: Span
    target: str
    """A web address, or a path as a run would read it."""


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    """New lines end in LF, whatever the file has."""
    is_drastic: bool = False
    """It deletes what the user wrote, so no editor should pick it by itself."""


@dataclass(frozen=True)
class Hint:
    offset: int
    parts: dict[HintKind, str]
    tooltip: str = ""


@dataclass(frozen=True)
class Lens:
    span: Span
    action: Literal["run", "preview", "sample", "evaluate", "run up to"]
    step: str | None = None


@dataclass(frozen=True)
class Stop:
    """A step or a model call, at which a live preview can stop."""

    name: str
    run: str
    name_span: Span
    span: Span
    preview: Callable[[], Preview | None]
    reads: tuple[str, ...] = ()
    skip: Skip | None = None


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, reached = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[reached : edit.span.start], edit.text]
        reached = edit.span.end
    return "".join([*pieces, text[reached:]])


class LanguageFeatures:
    @property
    def mentions(self) -> Sequence[Mention]:
        """Every name, in the order of the text."""
        return []

    def objection(self, referent: Referent, new_name: str) -> str | None:
        """Why the thing may not have that name, apart from clashes."""
        if not _NAME.fullmatch(new_name):
            return tr("A name has only letters, digits and `_`, and starts with no digit.")
        return None

    def tokens(self) -> list[Token]:
        return [
            Token(one.span, one.kind, one.role == "definition", not one.referent.home)
            for one in self.mentions
            if one.referent.reach != "any member"
        ]

    def outline(self) -> list[OutlineSymbol]:
        return []

    def folds(self) -> list[Span]:
        return []

    def links(self) -> list[DocumentLink]:
        return []

    def texts(self) -> list[Span]:
        """The stretches in which a `#` starts no comment."""
        return []

    def fixes(self, diagnostic: Diagnostic) -> list[Fix]:
        if diagnostic.replacement is None:
            return []
        return [
            Fix(
                tr("Write `{replacement}`", replacement=diagnostic.replacement),
                (Edit(diagnostic.span, diagnostic.replacement),),
            )
        ]

    def improvements(self, offset: int) -> list[Fix]:
        """What can be added at a place where nothing is wrong."""
        return []

    @property
    def sample_names(self) -> list[str]:
        """What can be given a sample."""
        return []

    @property
    def samples(self) -> Samples:
        return Samples()

    def late_diagnostics(self) -> list[Diagnostic]:
        """Warnings that need previews. They are slower than the rest, and no run waits for them."""
        return []

    def unportable(self) -> list[Diagnostic]:
        """Reports the parts that the language's original tool does not understand."""
        return []

    def hints(self, within: Span) -> list[Hint]:
        return []

    def lenses(self) -> list[Lens]:
        return []

    def stops(self) -> list[Stop] | None:
        """None for a file that never runs."""
        return None
