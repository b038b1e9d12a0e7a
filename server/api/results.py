"""What the API's functions return."""

from dataclasses import dataclass, field

from ..exec.models.budget import Usage
from ..exec.traces.records import Trace


@dataclass(frozen=True)
class Result:
    text: str
    """What `intently run` prints, without the last line break."""
    exit_code: int
    """It is 0, unless a pipeline's `exit_when` or a program's `isys.exit` has set it."""
    warnings: tuple[str, ...]
    usage: Usage
    trace: Trace = field(repr=False)
    """Each request, reply, read and effect of the run. It holds no keys."""


@dataclass(frozen=True)
class Message:
    role: str
    """It is `system`, `user`, `retry`, `schema`, `command` or `value`."""
    text: str


@dataclass(frozen=True)
class Preview:
    """One request, command or value of a run."""

    step: str
    messages: tuple[Message, ...]
    """It is empty if the step is off or would fail. A note then says so."""
    models: tuple[str, ...]
    holes: tuple[str, ...]
    """The marks in the messages that stand for what only a run can know."""
    notes: tuple[str, ...]
    tokens: int | None
    """An estimate of the prompt's size."""
