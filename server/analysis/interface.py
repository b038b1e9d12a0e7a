"""The interface that every language implements, so that handlers need not know a file's language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from .config.model import Config
from .diagnostics import Diagnostic
from .features import LanguageFeatures
from .project import Project
from .samples import SampleSources
from .text import Span

CompletionKind = Literal[
    "key", "value", "variable", "function", "method", "field", "class", "module", "keyword", "snippet"
]
Location = Literal["actions", "config", "elsewhere"]


@dataclass(frozen=True)
class Completion:
    label: str
    kind: CompletionKind
    replaces: Span
    text: str
    documentation: str = ""
    """Markdown."""
    detail: str = ""
    snippet: str | None = None
    """In LSP's snippet syntax. Later lines are indented relative to the cursor's line."""
    filter_text: str | None = None
    """What typing is matched against, if not the label."""


@dataclass(frozen=True)
class Hover:
    span: Span
    markdown: str
    site: Span | None = None
    """The step or call whose prompt it shows."""


@dataclass(frozen=True)
class Signature:
    label: str
    parameters: tuple[str, ...]
    """Parts of the label, in order."""
    active: int
    documentation: str


@dataclass(frozen=True)
class AnalysisInputs:
    """What an analysis may know beyond the file's text."""

    location: Location = "elsewhere"
    config: Config = field(default_factory=Config)
    config_problem: str | None = None
    """Why the user's config could not be used."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """The system tags that a run would find unchanged."""
    key: str = ""
    """The file's real path, or else any name that tells it from other documents."""
    is_program: bool = False
    project: Project | None = None
    predefined: Mapping[str, object] = field(default_factory=dict)
    """The variables that the command line, or a parent program, defines."""
    samples: SampleSources = field(default_factory=SampleSources)
    is_edited: bool = False
    """The file is open in an editor, so the analysis prepares for the next keystroke."""
    is_draft: bool = False
    """The text is only a trial, such as the result of a quick fix, so its analysis is not kept."""


class Analysis(Protocol):
    @property
    def diagnostics(self) -> Sequence[Diagnostic]: ...

    @property
    def title(self) -> object:
        """A value that changes when the workflow's name, or the position of that name, changes."""

    @property
    def features(self) -> LanguageFeatures: ...

    def depends_on(self, key: str) -> bool:
        """Whether a change to that file could change the diagnostics."""

    def opens_completion(self, offset: int) -> bool:
        """Whether the character just typed before the offset should open the completion list."""

    def complete(self, offset: int) -> list[Completion]: ...

    def hover(self, offset: int) -> Hover | None: ...

    def signature(self, offset: int) -> Signature | None: ...
