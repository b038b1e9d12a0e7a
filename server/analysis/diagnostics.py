"""Diagnostics and their codes. Codes never change, because users filter by them."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from typing import Literal

from .messages import joined, tr
from .text import Span

Severity = Literal["error", "warning", "info", "hint"]


class Code(Enum):
    def __init__(self, severity: Severity, summary: str) -> None:
        self.severity = severity
        self.summary = summary

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def hides_names(self) -> bool:
        """Whether this error may have stopped a part of the file from being read."""
        return self.name.startswith(("LEX_", "PAR_")) or self.name in ("YAML_SYNTAX", "FULL_WIDTH")


class FileCode(Code):
    """Faults of any file, whatever its language."""

    UNREADABLE = "error", tr("The file cannot be read, is not UTF-8, or is past a size limit.")
    NAME_CLASH = "error", tr("Two pipelines of one folder or group, or a pipeline and a group, share a name.")
    SHADOWED = "warning", tr("A workspace pipeline is hidden by your own pipeline or a starter of that name.")
    PROMPT_TOO_LONG = (
        "warning",
        tr("A prompt, with the room for its reply, will not fit the node's `num_ctx`."),
    )
    RUN_FAILED = (
        "warning",
        tr("The last run failed at this step. An edit, or a run that succeeds, clears it."),
    )
    BAD_COMMENT = "warning", tr("An `# intently:` comment is malformed, or its sample cannot be read.")


@dataclass(frozen=True)
class Diagnostic:
    code: Code
    span: Span
    message: str
    severity: Severity
    replacement: str | None = None
    """The text that should probably replace the span."""


class Report:
    """Collects diagnostics. A node reached twice, through a YAML alias, is reported once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def add(
        self, code: Code, span: Span, message: str, severity: Severity | None = None, write: str | None = None
    ) -> None:
        self._found[Diagnostic(code, span, message, severity or code.severity, write)] = None

    def in_order(self) -> list[Diagnostic]:
        return sorted(self._found, key=lambda diagnostic: diagnostic.span)


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]


def closest(word: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    if len(word) > 100:
        return None
    by_lower = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def listed(words: Iterable[str], conjunction: Literal["or", "and"] = "or") -> str:
    *others, last = ["`" + word + "`" for word in words]
    if not others:
        return last
    first = joined(tr(", "), others)
    if conjunction == "or":
        return tr("{first} or {last}", first=first, last=last)
    return tr("{first} and {last}", first=first, last=last)


@dataclass(frozen=True)
class Advice:
    """A sentence to append to a message. As a string, it starts with a space."""

    sentence: str = ""
    word: str | None = None
    """The replacement that the sentence suggests, if it suggests one."""

    def __str__(self) -> str:
        return tr(" {sentence}", sentence=self.sentence) if self.sentence else ""


def write_instead(word: str) -> Advice:
    return Advice(tr("Write `{word}`.", word=word), word)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "", cutoff: float = 0.65) -> Advice:
    match = closest(word, known, cutoff)
    return Advice(tr("Did you mean `{match}`?", match=match) if match else otherwise, match)
