"""Shows a running program to the debugger."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from ....analysis.errors import IntentlyError
from ....analysis.ibci.modules.module import Module
from ....analysis.ibci.syntax import nodes as n
from ....analysis.messages import tr
from ...debug.debugger import Debugger
from ...debug.views import Frame, Variable, group
from ...models.provider import Request
from ...system.threads import in_thread
from ...traces.recorder import RunAborted
from ..compiler.unit import DebugInfo
from ..source import Source
from ..wire import FrameInfo, ModelRequest, Place, Queries, Rewording, ScopeInfo, Stack, Subject, Watch
from .evaluation import Evaluator
from .queries import QueryChannel
from .rewording import FreshSource, Text


def _is_in_try(module: Module, line: int) -> bool:
    """A `try` that has only a `finally` does not count."""
    bodies = (
        (placed, node.clauses[0])
        for placed, node in module.walk()
        if isinstance(node, n.Try) and any(clause.keyword == "except" for clause in node.clauses)
    )
    return any(
        module.line_of(placed.offset + body.start) <= line <= module.line_of(placed.end_of(body))
        for placed, body in bodies
    )


class _ProgramFrame:
    def __init__(self, info: FrameInfo, evaluator: Evaluator) -> None:
        self.name, self.file, self.line = info["name"], info["scope"]["file"], info["line"]
        self._info = info
        self._evaluator = evaluator

    def _scope(self, root: Literal["locals", "globals"]) -> Variable:
        subject = Subject(scope=self._info["scope"]["number"], root=root, path=())
        return Variable(root.title(), children=self._evaluator.members(subject))

    async def scopes(self) -> list[Variable]:
        return [*([] if self._info["is_module"] else [self._scope("locals")]), self._scope("globals")]

    async def evaluate(self, expression: str) -> Variable:
        return await self._evaluator.evaluate(expression, self._info["scope"])


class ProgramActivation:
    def __init__(self, debugger: Debugger, source: Source, samples: Mapping[str, str]) -> None:
        self.depth = 0
        self.modules = {key: DebugInfo(not debugger.is_muted) for key in source.program.modules}
        """The compiler fills them in."""
        self.channel = QueryChannel(self._watch, self._before_abort)
        self._debugger = debugger
        self._source = source
        self._samples = samples
        self._evaluator = Evaluator(self.channel, source.program.modules, self.modules)
        self._stack = Stack(frames=[], item=None)
        self._stepped_item: int | None = None
        self._calls: dict[int, ModelRequest] = {}

    def running(self) -> AbstractContextManager[None]:
        return self._debugger.running(self, self.channel.send_watch)

    def _watch(self) -> Watch:
        debugger = self._debugger
        has_call_stops = debugger.stops_at("modelCall") or debugger.stops_at("modelReply")
        return Watch(
            lines={key: set(debugger.breakpoints.get(key, ())) for key in self.modules},
            max_depth=debugger.max_depth,
            item=self._stepped_item if debugger.is_stepping else None,
            # A replay stops at a call whose prompt has changed.
            holds_calls=has_call_stops or debugger.is_replay,
        )

    async def at_line(self, place: Place, depth: int, is_aside: bool) -> None:
        self.depth = depth
        await self._debugger.at_line(*place, is_aside=is_aside)

    async def _before_abort(self, error: Exception) -> None:
        if isinstance(error, RunAborted):
            await self._debugger.at_abort(error)

    async def may_catch(self) -> bool:
        places = {(frame.file, frame.line) for frame in await self.frames()}
        return any(_is_in_try(self._source.program.modules[file], line) for file, line in places)

    async def frames(self) -> Sequence[Frame]:
        try:
            self._stack = await self.channel.ask(Queries.stack)
        except IntentlyError:
            return []  # Its process has ended, and its children are about to be cancelled.
        self.depth = len(self._stack["frames"])
        if self._debugger.is_holding:
            self._stepped_item = self._stack["item"]
        return [_ProgramFrame(info, self._evaluator) for info in self._stack["frames"]]

    @contextmanager
    def asking(self, call: ModelRequest) -> Iterator[None]:
        self._calls[id(call)] = call
        try:
            yield
        finally:
            del self._calls[id(call)]

    def _call_of(self, request: Request) -> ModelRequest | None:
        return next((call for call in self._calls.values() if call["authored"] is request.authored), None)

    async def call_scopes(self, request: Request) -> list[Variable]:
        call, shown, counts = self._call_of(request), list[Variable](), Counter[str]()
        for text, place in call["debugged"]["intents"] if call else ():
            name = f"{Path(place[0]).name}:{place[1]}" if place else tr("saved state")
            if text and all(text != one.value for one in shown):  # A text is sent only once.
                counts[name] += 1
                shown.append(
                    Variable(name if counts[name] == 1 else name + f" ({counts[name]})", text, "text")
                )
        return [group("Intents", shown)]

    async def _filled_in(self, text: Text, scope: ScopeInfo) -> str:
        samples = self._samples if scope["file"] == self._source.program.entry.key else {}
        return await self._evaluator.filled_in(text.template, text.chunk, scope, samples)

    async def _fresh_intent(self, fresh: FreshSource, index: int, old: str, place: Place | None) -> str:
        text = fresh.intent(place) if place else None
        scope = await self.channel.ask(Queries.intent_scope, index) if text else None
        return (await self._filled_in(text, scope)).strip() if text and scope else old

    async def rebuilt(self, request: Request) -> Request:
        call = self._call_of(request)
        if call is None:
            return request  # The prompt of `ai.probe_model` is not in the file.
        debugged, file = call["debugged"], call["place"][0]
        if not debugged["is_held"]:
            raise IntentlyError(tr("The program has gone on since this call. Turn on `Model replies` first."))
        fresh = await in_thread(lambda: FreshSource(self._source))
        fresh.require_same_intents()
        scope = self._stack["frames"][0]["scope"]
        texts = {
            marker: await self._filled_in(text, scope)
            for marker, text in fresh.prompt(file, debugged["prompt"]).items()
        }
        intents = [
            (await self._fresh_intent(fresh, index, *one), one[1])
            for index, one in enumerate(debugged["intents"])
        ]
        parts = Rewording(user=texts["user"], system=texts.get("system"), intents=[one[0] for one in intents])
        now = await self.channel.ask(Queries.reword, parts)
        debugged["intents"], call["authored"] = intents, now["authored"]
        return replace(
            request, system=now["system"], user=now["user"], authored=now["authored"], schema=now["schema"]
        )
