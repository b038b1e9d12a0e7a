"""What the command line and the language server know of anything that runs, in any language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..analysis.prompts import Plan, Preview
from ..analysis.samples import Sample
from ..analysis.text import Span
from .host import Host, Output
from .system.files import read_source
from .traces.recorder import Recorder
from .trust.approval import Approval

if TYPE_CHECKING:
    from .debug.debugger import Debugger
    from .models.clusters import Clusters


@dataclass(frozen=True)
class WorkflowParameter:
    name: str
    kind: str
    short: str | None
    help: str | None
    default: str | None
    is_mandatory: bool

    @property
    def is_flag(self) -> bool:
        return self.kind == "bool"


@dataclass(frozen=True)
class EditorState:
    selection: str
    line: int
    """The caret's line. Lines count from 1."""
    file: Path | None
    project: Path | None
    directory: Path
    text: str = ""


@dataclass(frozen=True)
class Invocation:
    directory: Path
    query: str | None = None
    args: Mapping[str, str] = field(default_factory=dict)
    editor: EditorState | None = None
    samples: Mapping[str, str] = field(default_factory=dict)
    """The results of steps that are not to run. In a program, the texts of `$name` in its prompts."""
    recorder: Recorder = field(default_factory=Recorder, compare=False)
    file: str = ""
    """The workflow's file, under the name that the recorder uses."""
    model: str | None = None
    """If it is set, every request goes to the nodes of this model."""
    has_version1_samples: bool = False
    """If it is set, a replay lets the samples skip the steps that they skipped in version 1."""
    limit: int | None = None
    """If it is set, each fan-out runs only its first items, this many."""
    clusters: "Clusters | None" = field(default=None, compare=False)
    """If it is set, the run opens no cluster of its own. So it can share the nodes' slots with others."""
    debugger: "Debugger | None" = field(default=None, compare=False)
    set_exit_code: Callable[[int], None] = field(default=lambda _: None, compare=False)
    """Takes the exit code that a successful run asks for."""


class Workflow(Protocol):
    @property
    def parameters(self) -> list[WorkflowParameter]: ...

    @property
    def takes_query(self) -> bool: ...

    @property
    def output(self) -> Output | None:
        """It is None if the workflow hands its results to the host by itself."""

    @property
    def loads(self) -> str:
        """Changes whenever another file that it would load changes."""

    @property
    def notifies(self) -> bool: ...

    @property
    def editor_settings(self) -> dict[str, object] | None:
        """How it asks to be run from an editor, as plain data."""

    async def invocation_from(self, editor: EditorState, host: Host) -> Invocation: ...

    def sampled(self, editor: EditorState, samples: Mapping[str, Sample]) -> Invocation:
        """Makes an invocation from its own file, in which samples replace the selection and the args."""

    async def completed(self, invocation: Invocation, host: Host) -> Invocation:
        """Asks the user for any required argument that is missing."""

    def up_to(self, step: str) -> "Workflow":
        """Returns a workflow with only that step and the steps that it reads."""

    def stop_for(self, line: Span) -> int | None:
        """Returns the offset at which a run stops for a breakpoint on that line of its file, if any."""

    def plan(self, invocation: Invocation, approval: Approval) -> Plan: ...

    def preview(self, invocation: Invocation, approval: Approval) -> list[Preview]: ...

    async def run(self, invocation: Invocation, approval: Approval, host: Host) -> str: ...


class NamedWorkflow(Protocol):
    path: Path
    text: str

    @property
    def title(self) -> str: ...

    @property
    def is_starter(self) -> bool: ...

    def workflow(self) -> Workflow: ...

    def approval(self) -> Approval: ...


@dataclass(frozen=True)
class Setup:
    """How a file finds the others that it uses."""

    buffer: Callable[[Path], str | None] = lambda _: None
    pipelines: Callable[[], Sequence[NamedWorkflow]] = tuple
    root: Path | None = None
    variables: Mapping[str, object] = field(default_factory=dict)
    plugin_files: Sequence[Path] = ()
    has_plugin_folders: bool = True

    def text_of(self, path: Path) -> str:
        """Returns the editor's buffer if the file is open, and otherwise reads the disk."""
        text = self.buffer(path)
        return read_source(path) if text is None else text
