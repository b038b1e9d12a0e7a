"""The types of our own LSP messages. Their keys are the protocol; `docs/protocol.md` describes them."""

from typing import Literal, TypedDict

from lsprotocol import types

from ...analysis.pieces import Origin as PieceOrigin
from ...analysis.samples import Skip
from ...exec.host import Output
from ...exec.library.search_roots import Origin as WorkflowOrigin
from ...exec.traces.records import Status


class PipelineInfo(TypedDict):
    name: str
    about: str
    origin: WorkflowOrigin
    group: str | None
    output: Output | None
    uri: str
    error: str | None


class GroupInfo(TypedDict):
    name: str
    about: str


class PipelinesResult(TypedDict):
    pipelines: list[PipelineInfo]
    unclonedGroups: list[GroupInfo]


class PreviewStep(TypedDict):
    name: str
    run: str
    range: types.Range
    reads: list[str]
    isCurrent: bool
    skip: Skip | None


class PreviewPiece(TypedDict):
    text: str
    origin: PieceOrigin
    label: str
    location: types.Location | None


class PreviewMessage(TypedDict):
    role: str
    pieces: list[PreviewPiece]


class CurrentPrompt(TypedDict):
    name: str
    run: str
    models: list[str]
    position: str
    messages: list[PreviewMessage]
    notes: list[str]
    tokens: int | None
    replyTokens: int | None
    window: int | None
    text: str
    curl: str | None
    copyWarning: str | None


class PreviewSample(TypedDict):
    name: str
    label: str
    text: str | None


class PreviewResult(TypedDict):
    title: str
    steps: list[PreviewStep]
    current: CurrentPrompt | None
    samples: list[PreviewSample]


class RunInfo(TypedDict):
    id: str
    title: str
    uri: str
    started: str
    seconds: float
    status: Status
    error: str | None
    calls: int
    tokens: int
    repeats: str | None


class RunsResult(TypedDict):
    runs: list[RunInfo]


class TraceMessage(TypedDict):
    role: str
    text: str


class TracePlace(TypedDict):
    location: types.Location | None
    isStale: bool


class TraceEntry(TracePlace):
    name: str
    run: str
    position: str
    start: float
    seconds: float
    messages: list[TraceMessage]
    reply: str | None
    reasoning: str
    value: str | None
    error: str | None
    node: str | None
    promptTokens: int | None
    replyTokens: int | None
    retries: list[str]
    isReused: bool
    isTyped: bool


class TraceResult(RunInfo):
    query: str
    args: dict[str, str]
    result: str
    omitted: int
    entries: list[TraceEntry]


class CaseInfo(TypedDict):
    uri: str
    name: str


class CasesResult(TypedDict):
    cases: list[CaseInfo]


class TestResult(TypedDict):
    status: Literal["passed", "failed", "error"]
    message: str
    expected: str | None
    actual: str | None
    seconds: float


class InputParams(TypedDict):
    title: str
    prompt: str
    value: str


class ConfirmParams(TypedDict):
    message: str
    detail: str
    accept: str


class ReadClipboardParams(TypedDict):
    pass


class WriteClipboardParams(TypedDict):
    text: str


class ReviewEditParams(TypedDict):
    title: str
    uri: str
    before: str
    after: str
    isLate: bool


class ShowResultParams(TypedDict):
    title: str
    text: str
    format: Literal["markdown", "text"]
    plain: str
    run: str | None


class RunTextParams(TypedDict):
    """The params of `intently/stream`."""

    run: str
    title: str
    text: str | None


class OutputLink(TypedDict):
    text: str
    uri: str
    line: int


class OutputParams(TypedDict):
    run: str
    title: str
    text: str
    links: list[OutputLink]
    isLast: bool
    isLate: bool


class ChangedParams(TypedDict):
    what: Literal["runs", "samples", "pipelines"]


class OpenTraceParams(TypedDict):
    id: str


class DebugParams(TypedDict):
    session: str
    message: str


class DebugCall(TypedDict):
    uri: str
    line: int
    canAskAgain: bool


class DebugCallParams(TypedDict):
    session: str
    call: DebugCall | None


class PickParams(TypedDict):
    title: str
    prompt: str
    options: list[str]
    picked: list[int] | None


EvaluationStatus = Literal["running", "done", "stopped"]


class EvaluationChangedParams(TypedDict):
    id: str
    title: str


class EvaluationCell(TypedDict):
    verdict: Literal["right", "wrong", "failed"]
    text: str


class EvaluationRow(TypedDict):
    row: int
    input: str
    expected: str
    cells: list[EvaluationCell | None]


class EvaluationFigure(TypedDict):
    label: str
    values: list[str]


class EvaluationResult(TypedDict):
    title: str
    status: EvaluationStatus
    done: int
    total: int
    message: str
    columns: list[str]
    figures: list[EvaluationFigure]
    matching: int
    start: int
    rows: list[EvaluationRow]


class EvaluationTraceResult(TypedDict):
    id: str | None
    reason: str | None


class LanguageModelsParams(TypedDict):
    pass


class ChatParams(TypedDict):
    chat: str
    vendor: str
    model: str
    messages: list[str]
    options: dict[str, object]
