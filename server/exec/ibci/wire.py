"""The protocol between a program's process, the child, and its parent. Both come from one installation.

The parent first sends a `Job`. The child then calls the methods of `Requests` and `Notifications`, which the
parent implements, so the type checker compares both ends. In a debugged run the parent also sends a `Watch`,
and calls the methods of `Queries`.
"""

import marshal
from types import CodeType
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from ...analysis.ibci.prompts.assembly import AuthoredParts
from ...analysis.messages import Message, english, tr

HEADER_BYTES = 4
MAX_MESSAGE_BYTES = 250_000_000

Place = tuple[str, int]
"""A module's key, and a line in that module."""
Variables = dict[str, object]
ErrorParts = tuple[str, tuple[Any, ...]]
"""An error's message, and its `Explanation` as a plain tuple."""
EditorPart = Literal["selection", "file_path", "file_text", "project_root"]


class Job(TypedDict):
    """All that the child needs in order to run a program."""

    entry: str
    root: str
    source: str
    code: dict[str, Any]
    """The code object of each module, by its key."""
    plugins: list[str]
    submodules: dict[str, dict[str, str]]
    variables: Variables
    protected: list[str]
    """The files and folders that the program may not write."""
    is_child: bool
    """Whether another program started it through `ihost`."""
    trace_capacity: int
    """How many characters of effects the trace can hold."""
    is_replay: bool
    has_handlers: bool
    """Whether any module may have an `llmexcept`, so that changes to data must be watched."""
    limit: int | None
    """How many items of each batch run."""
    is_debugged: bool


class Ending(TypedDict):
    error: ErrorParts | None
    """The report of an exception that the program did not catch."""
    variables: Variables
    exit_code: int


class Endpoint(TypedDict):
    """The model that `ai.set_config` named."""

    url: str
    key: str
    model: str
    timeout: float


class DebuggedCall(TypedDict):
    prompt: int
    """The position of its behaviour or llm function among those of its module."""
    intents: list[tuple[str, Place | None]]
    """Each text, with the place that set it. An intent from a saved state has none."""
    is_held: bool
    """Whether the program stays at the call until the reply has come."""
    is_concurrent: bool


class ModelRequest(TypedDict):
    system: str
    user: str
    authored: AuthoredParts
    tag: str
    endpoint: Endpoint | None
    """With None, the request goes to the configured cluster."""
    place: Place
    schema: dict[str, Any] | None
    debugged: NotRequired[DebuggedCall]


class ReplyText(TypedDict):
    text: str
    reasoning: str
    is_version1: bool
    """It comes from a case of version 1, whose results follow the rules of that release."""


class ModelResponse(TypedDict):
    reply: ReplyText
    is_reused: bool
    ticket: int
    """The child parses the reply, and reports the outcome under this number."""
    trials: list[ReplyText]
    """In a live test, the fresh replies that are judged beside the recorded one."""


class BatchPlan(TypedDict):
    slots: int
    turns: list[int]
    """In a replay, the indexes of the items in the order in which they took turns."""


class ParseOutcome(TypedDict):
    value: str | None
    error: str | None


class EffectCall(TypedDict):
    """One call of a built-in or a plugin that has an effect."""

    effect: str
    """An id from the catalogue of effects."""
    asked: dict[str, Any]
    place: Place


class Watch(TypedDict):
    """Tells a debugged program where to report."""

    lines: dict[str, set[int]]
    """The lines with a breakpoint, by their module's key."""
    max_depth: float
    """Any line is reported while the program has no more frames than this."""
    item: int | None
    """The item of a batch that a step follows."""
    holds_calls: bool


class ScopeInfo(TypedDict):
    number: int
    """It is valid until the next `stack`."""
    file: str
    names: list[str]
    """The Python names of its local variables."""


class FrameInfo(TypedDict):
    name: str
    line: int
    is_module: bool
    scope: ScopeInfo


class Stack(TypedDict):
    frames: list[FrameInfo]
    """The innermost comes first."""
    item: int | None
    """The item of a batch that has its turn."""


class Expression(TypedDict):
    code: CodeType
    """It defines `main`, which takes the scope's local variables."""
    only_reads: bool
    """Whether it is sure to be quick and to change nothing, unless it enters one of the program's methods."""


class Subject(TypedDict):
    """Names a value. The child keeps no values for the debugger, and finds this one again at each query."""

    scope: int
    root: Literal["locals", "globals"] | Expression
    path: tuple[int, ...]
    """The position of each member on the way from the root."""


class ShownValue(TypedDict):
    name: str
    value: str
    type: str
    size: int
    """The number of its members."""
    is_paged: bool
    text: str | None
    is_true: bool


class Rewording(TypedDict):
    """The parts of a prompt as the file now has them."""

    user: str
    system: str | None
    """It is None for a behaviour."""
    intents: list[str]


class Queries(Protocol):
    """What the debugger asks the child. None of them disturbs the program."""

    def stack(self) -> Stack: ...

    def value(self, subject: Subject) -> ShownValue: ...

    def members(self, subject: Subject, start: int | None, stop: int | None) -> list[ShownValue]: ...

    def intent_scope(self, index: int) -> ScopeInfo | None:
        """Returns the scope in which an intent of the held call was written, if a statement set it."""

    def reword(self, parts: Rewording) -> ModelRequest:
        """Changes the prompt of the held call."""


class Requests(Protocol):
    """The child waits for the result. A `Fault` that a method raises is raised in the child."""

    async def approve(self, effect: str, action: str) -> None: ...

    async def approve_read(self, path: str) -> None: ...

    async def recall(self, call: EffectCall) -> Any:
        """In a replay, returns the recorded result."""

    async def warn(self, message: str) -> None: ...

    async def read_buffer(self, path: str) -> str | None: ...

    async def write_buffer(self, path: str, text: str) -> None: ...

    async def read_line(self, prompt: str, is_output: bool) -> str: ...

    async def read_editor(self, part: EditorPart) -> str: ...

    async def deliver(self, output: Literal["replace", "clipboard", "dialog"], text: str) -> None: ...

    async def run_pipeline(self, name: str, query: str | None, args: dict[str, str]) -> str: ...

    async def ask_model(self, request: ModelRequest) -> ModelResponse: ...

    async def probe_model(self, request: ModelRequest) -> ReplyText | None:
        """Returns None if the model was still writing when it reached the length limit."""

    async def start_batch(
        self, place: Place, count: int, endpoint: Endpoint | None, is_mocking: bool
    ) -> BatchPlan:
        """All model calls belong to this batch until it ends."""

    async def end_batch(self, turns: list[int], has_failed: bool) -> None:
        """A failure cancels the batch's model calls."""

    async def spawn(self, path: str, policy: set[str], variables: Variables) -> str:
        """Starts another program, and returns its handle."""

    async def collect(self, handle: str) -> Variables: ...

    async def at_line(self, place: Place, depth: int, is_aside: bool) -> None:
        """Only a debugged program calls this and the next two. Each returns when it may go on."""

    async def at_failure(self, report: str) -> None: ...

    async def at_end(self, exit_code: int) -> None: ...


class Notifications(Protocol):
    """The child does not wait for these."""

    def output(self, text: str) -> None: ...

    def finish_item(self, is_reused: bool) -> None: ...

    def record_effect(self, call: EffectCall, answer: Any, error: str | None) -> None: ...

    def record_parsed(self, ticket: int, outcomes: list[ParseOutcome]) -> None:
        """The first outcome belongs to the reply, and the others to its trials."""

    def record_mock(self, request: ModelRequest, reply: str, outcome: ParseOutcome) -> None: ...

    def record_overflow(self) -> None: ...

    def record_failure(self, places: list[Place]) -> None:
        """The first place is where it failed, and the others are the calls that led there."""

    def add_secrets(self, secrets: list[str]) -> None: ...


RequestFrame = tuple[Literal["request"], int, str, tuple[object, ...]]
"""It holds the request's number, the method's name and the arguments."""
NotificationFrame = tuple[Literal["notification"], str, tuple[object, ...]]
AnswerFrame = tuple[Literal["answer"], int, Literal["result", "fault"], Any]
"""It answers the query with that number. The value of a fault is its message."""
ChildFrame = RequestFrame | NotificationFrame | AnswerFrame | tuple[Literal["end"], Ending]
ResponseFrame = tuple[int, Literal["result", "fault"], Any]
"""The value of a fault is its `ErrorParts`."""
QueryFrame = tuple[int, Literal["query"], tuple[str, tuple[object, ...]]]
DebugFrame = QueryFrame | tuple[None, Literal["watch"], Watch]


def _packed(data: Any) -> Any:
    """marshal refuses a `Message`, so it becomes a tuple that starts with `...`, as no other data does."""
    if isinstance(data, Message):
        return ..., english(data), _packed(vars(data))
    if isinstance(data, dict):
        return {_packed(key): _packed(one) for key, one in data.items()}
    return type(data)(map(_packed, data)) if type(data) in (list, tuple) else data


def _unpacked(data: Any) -> Any:
    if isinstance(data, tuple) and data and data[0] is ...:
        message = Message(data[1])
        vars(message).update(_unpacked(data[2]))
        return message
    if isinstance(data, dict):
        return {_unpacked(key): _unpacked(one) for key, one in data.items()}
    return type(data)(map(_unpacked, data)) if type(data) in (list, tuple) else data


def serialised(data: Any) -> bytes:
    try:
        return marshal.dumps((False, data))
    except ValueError:
        # Few frames hold a message, so only those are searched for one.
        return marshal.dumps((True, _packed(data)))


def encoded(frame: Job | ChildFrame | ResponseFrame | DebugFrame) -> bytes:
    body = serialised(frame)
    if len(body) > MAX_MESSAGE_BYTES:
        raise ValueError(
            tr(
                "more than {limit:,} bytes cannot be handed over at once",
                limit=MAX_MESSAGE_BYTES,
            )
        )
    return len(body).to_bytes(HEADER_BYTES) + body


def decoded(body: bytes) -> Any:
    has_messages, frame = marshal.loads(body)
    return _unpacked(frame) if has_messages else frame
