"""The parts of a trace. All of it is plain data, so that it can be stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

from ...analysis.fitting import with_line_ends
from ...analysis.prompts import Message
from ...analysis.replies.json_text import compact

Kind = Literal["model", "command", "effect", "read", "value"]
"""An `effect` changes something, a `read` changes nothing, and a `value` is computed by the run itself."""
ErrorCode = Literal["cut_short"]
Status = Literal["ok", "failed", "cancelled"]
SAVE = "save"
"""The subject of the records that a step's `save` leaves."""


@dataclass(frozen=True)
class Site:
    """A step, or a call in a program."""

    name: str
    run: str
    file: str = ""
    line: int = 0
    """Lines count from 1."""
    text: str = ""
    """The text of that line. We use it to find the line again after an edit."""
    child: str = ""
    """Names the program, if `ihost` started it. A replay checks the order of effects in each program."""


@dataclass
class Record:
    kind: Kind
    site: Site
    asked: dict[str, Any] = field(default_factory=dict)
    answer: Any = None
    """A model's raw reply, a command's output, or what was read."""
    reasoning: str = ""
    value: str | None = None
    """What the run made of the answer."""
    error: str | None = None
    position: str = ""
    start: float = 0
    seconds: float = 0
    model: str | None = None
    node: str | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    retries: list[str] = field(default_factory=list)
    is_reused: bool = False
    expect: str | None = None
    """The regex that a case sets for a live test's replies."""
    trials: list["Record"] = field(default_factory=list)
    """In a live test, fresh replies to the same request."""
    error_code: ErrorCode | None = None
    """Names the kind of `error`, where a run treats that kind differently from others."""
    authored: dict[str, Any] | None = None
    """If the system message holds sentences of ours, the parts of it that came from the workflow."""
    is_version1: bool = False
    """The reply was stored in version 1 of the format, so a replay reads it by the rules of that release."""
    is_typed: bool = False
    """The user typed the reply in the debugger."""
    reply_key: Any = field(default=None, compare=False)
    """Where the run has kept this reply for reuse. It is not part of a stored trace."""
    sequence: tuple[int, ...] = field(default=(), compare=False)
    """Sorts model calls as they were asked. A stored trace has only the resulting order."""

    @property
    def subject(self) -> object:
        """The operator or function, for a read or an effect."""
        return self.asked.get("call") or str(self.asked.get("operator", "")).partition(":")[0]

    @property
    def messages(self) -> list[Message]:
        if "user" in self.asked:
            system = [Message("system", self.asked["system"])] if self.asked["system"] else []
            schema = [Message("schema", compact(self.asked["schema"]))] if "schema" in self.asked else []
            return [*system, Message("user", self.asked["user"]), *schema]
        return [Message("command", self.asked["command"])] if self.kind == "command" else []


@dataclass(frozen=True)
class Target:
    """What was run, and on what."""

    title: str
    file: str
    is_named: bool
    """The workflow is found by its title, so its file may be in another place on another machine."""
    directory: str
    query: str | None = None
    args: dict[str, str] = field(default_factory=dict)
    editor: dict[str, Any] | None = None
    setup: dict[str, Any] = field(default_factory=dict)
    """The command line's options for a program."""
    step: str | None = None
    """The step that it ran up to."""
    samples: dict[str, str] = field(default_factory=dict)
    model: str | None = None
    """The model that the user chose for every step."""
    has_version1_samples: bool = False
    """Version 1 recorded it, and there a sample skipped other steps than it does now."""
    limit: int | None = None
    """The number of items that each fan-out was limited to."""


@dataclass(frozen=True)
class Summary:
    id: str
    title: str
    file: str
    started: str
    seconds: float
    status: Status
    error: str | None
    calls: int
    tokens: int
    repeats: str | None = None
    """The id of the run that this one repeats."""


@dataclass(frozen=True)
class SkippedItem:
    step: str
    number: int
    """Items count from 1."""
    label: str
    cause: str


@dataclass(frozen=True)
class Trace:
    summary: Summary
    target: Target
    result: str
    records: list[Record]
    omitted: int
    sources: dict[str, str]
    """The fingerprint of each file that ran."""
    failure: Site | None
    lines: dict[str, list[str]] = field(default_factory=dict)
    """For each file that ran, a short hash of each line. Older traces have none."""
    callers: list[Site] = field(default_factory=list)
    """The calls that led to a program's failure, the innermost first."""
    skipped: list[SkippedItem] = field(default_factory=list)
    exit_code: int = 0
    """The code that `exit_when` or `isys.exit` has asked for."""


def fingerprint(source: str) -> str:
    """Returns a hash that is the same for a file and for an editor's copy of it."""
    text = with_line_ends(source.removeprefix("\ufeff"), "\n").rstrip("\n")
    return sha256(text.encode(errors="replace")).hexdigest()


def line_hashes(source: str) -> list[str]:
    lines = with_line_ends(source.removeprefix("\ufeff"), "\n").rstrip("\n").split("\n")
    return [sha256(line.encode(errors="replace")).hexdigest()[:8] for line in lines]


def reusable_replies(records: Sequence[Record]) -> list[Record]:
    """Returns the replies of one run that a later run may reuse.

    A rejected reply is among them if a further attempt succeeded, because that attempt's request quotes it.
    """
    succeeded, found = set(), []
    for record in reversed(records):
        if record.kind == "model" and record.answer is not None and not record.is_typed:
            if record.error is None:
                succeeded.add((record.site, record.position))
            if (record.site, record.position) in succeeded:
                found.append(record)
    return found[::-1]
