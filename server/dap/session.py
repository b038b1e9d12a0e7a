"""One debug session: it answers the editor's requests, and tells it when the run stops or ends."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from pathlib import Path

from ..analysis.errors import Declined, IntentlyError
from ..analysis.languages import SUFFIXES
from ..analysis.messages import localized, tr
from ..analysis.text import LineIndex
from ..exec.debug.breakpoints import Breakpoint, hit_test
from ..exec.debug.debugger import Debugger, Filter, Move, Stop
from ..exec.debug.stopped_call import StoppedCall
from ..exec.system.paths import real
from ..exec.system.secrets import current_secrets, map_texts
from ..exec.system.threads import in_thread
from .inspection import Inspection, description_of
from .launching import Category, Console, Json, Launch, Launcher, Start

Handler = Callable[[Json], Awaitable[Json | None]]

_THREAD = 1
_REPLY_ASSIGNMENT = re.compile(r"\s*reply\s*=(?!=) ?(.*)", re.DOTALL)
_STOPPED_EXIT_CODE = 130
_FILTERS: dict[Filter, tuple[str, str]] = {
    "modelCall": (tr("Model calls"), tr("Stop before each request, to read it or to answer it yourself")),
    "modelReply": (tr("Model replies"), tr("Stop after each reply, to read it or to replace it")),
    "failure": (tr("Failures"), tr("Stop at an error that ends the run")),
}
_STOP_TITLES = {
    "modelCall": tr("Paused before a model call"),
    "modelReply": tr("Paused after a reply"),
    "failure": tr("Paused on a failure"),
}
_FEATURES = (
    "ConfigurationDoneRequest", "ConditionalBreakpoints", "HitConditionalBreakpoints", "LogPoints",
    "EvaluateForHovers", "SetVariable", "RestartFrame", "ExceptionInfoRequest", "TerminateRequest",
    "ClipboardContext",
)  # fmt: skip
_MOVES: dict[str, Move] = {"continue": "continue", "next": "over", "stepIn": "in", "stepOut": "out"}
_LOOKS = {
    "stackTrace": Inspection.stack_trace,
    "variables": Inspection.variables,
    "setVariable": Inspection.set_variable,
    "exceptionInfo": Inspection.exception_info,
}


class DebugSession:
    def __init__(
        self, send: Callable[[Json], None], launcher: Launcher, shows_calls_as_exceptions: bool = True
    ) -> None:
        """In VS Code an exception is a red box. A call needs the variables, which a breakpoint shows."""
        self._exceptions = set(_STOP_TITLES) if shows_calls_as_exceptions else {"failure"}
        self.has_ended = asyncio.Event()
        self._send_message = send
        self._launcher = launcher
        self._console = Console(self._write)
        self._debugger = Debugger(self._on_stop, self._console.say)
        self._sequence, self._numbers = count(1), count(1)
        self._first_line = 1
        self._paths: dict[str, str] = {}
        """The editor's spelling of each real path. Through a link, it would open the file a second time."""
        self._given_reply: str | None = None
        """The stopped call's reply before the user has changed it."""
        self._configured = asyncio.Event()
        self._configuring = asyncio.Lock()
        self._inspection: Inspection | None = None
        self._run: asyncio.Task[None] | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._handlers: dict[str, Handler] = {
            "initialize": self._initialize,
            "launch": self._launch,
            "setBreakpoints": self._set_breakpoints,
            "setExceptionBreakpoints": self._set_filters,
            "configurationDone": self._finish_configuration,
            "threads": self._threads,
            "pause": self._pause,
            "scopes": self._scopes,
            "evaluate": self._evaluate,
            "restartFrame": self._ask_again,
            "intently/prompt": self._prompt,
            "intently/setReply": self._set_reply,
            "terminate": self._end_run,
            "disconnect": self._end_run,
            **{command: partial(self._resume, move) for command, move in _MOVES.items()},
            **{command: partial(self._look, look) for command, look in _LOOKS.items()},
        }

    @property
    def stop(self) -> Stop | None:
        return self._debugger.stop

    def receive(self, message: Json) -> None:
        """Each request has its own task, so that a slow one never holds up `disconnect`."""
        if message.get("type") == "request":
            self._answering.add(task := asyncio.create_task(self._answer(message)))
            task.add_done_callback(self._answering.discard)

    async def close(self) -> None:
        """Ends the run, and all its processes."""
        await self._end_run({})
        for task in self._answering:
            task.cancel()

    def _send(self, message: Json, is_exact: bool = False) -> None:
        shown = message if is_exact else map_texts(map_texts(message, localized), current_secrets().hide)
        self._send_message({"seq": next(self._sequence), **shown})

    def _event(self, name: str, body: Json | None = None, is_exact: bool = False) -> None:
        self._send({"type": "event", "event": name, "body": body or {}}, is_exact)

    def _write(self, text: str, category: Category) -> None:
        """Only the workflow's own result keeps a key, as it does in a terminal."""
        self._event("output", {"category": category, "output": text}, is_exact=category == "stdout")

    async def _answer(self, request: Json) -> None:
        command = str(request.get("command"))
        response = {"type": "response", "request_seq": request.get("seq"), "command": command}
        try:
            if command not in self._handlers:
                raise IntentlyError(tr("This debugger does not support `{command}`.", command=command))
            body = await self._handlers[command](request.get("arguments") or {})
            self._send(response | {"success": True, "body": body or {}})
        except (IntentlyError, OSError) as error:
            self._send(response | {"success": False, "message": str(error)})
        except Exception as error:
            logging.exception("The request `%s` failed.", command)
            self._send(
                response
                | {
                    "success": False,
                    "message": tr(
                        "`{command}` could not be read: {error}", command=command, error=repr(error)
                    ),
                }
            )
        if command == "initialize":
            self._event("initialized")
        elif command == "disconnect":
            self.has_ended.set()

    async def _initialize(self, arguments: Json) -> Json:
        self._first_line = int(arguments.get("linesStartAt1", True))
        filters = [
            {"filter": name, "label": label, "description": description, "default": name == "failure"}
            for name, (label, description) in _FILTERS.items()
        ]
        return {f"supports{feature}": True for feature in _FEATURES} | {"exceptionBreakpointFilters": filters}

    async def _launch(self, arguments: Json) -> None:
        async with self._configuring:
            if self._run:
                raise IntentlyError(tr("This session has already launched a run."))
            launch = Launch.of(arguments)
            start = await self._launcher.prepare(launch, self._console)
            if launch.program and Path(launch.program).is_absolute():
                self._real_path(launch.program)
            if arguments.get("stopOnEntry"):
                self._debugger.pause("entry")
            self._run = asyncio.create_task(self._run_to_end(start, bool(arguments.get("noDebug"))))

    async def _run_to_end(self, start: Start, ignores_stops: bool) -> None:
        code = 1
        try:
            await self._configured.wait()
            self._debugger.is_muted = ignores_stops
            code = await start(self._debugger)
        except asyncio.CancelledError:
            code = _STOPPED_EXIT_CODE
        except Declined as reason:
            code = 0
            if str(reason):
                self._console.say(str(reason))
        except (IntentlyError, OSError) as error:
            self._console.say(tr("error: {error}", error=error), "stderr")
        finally:
            self._event("exited", {"exitCode": code})
            self._event("terminated")

    async def _end_run(self, arguments: Json) -> None:
        if self._run is None:
            self._event("terminated")
        elif not self._run.done():
            self._run.cancel()
            await asyncio.wait([self._run])

    def _real_path(self, path: str) -> str:
        self._paths[file := str(real(Path(path)))] = path
        return file

    def _stop_lines(self, path: Path, lines: list[int]) -> list[int | None]:
        # An editor sends the breakpoints of all its files.
        if not path.name.lower().endswith(SUFFIXES):
            raise IntentlyError(tr("This file is not a pipeline or a program."))
        entry = self._launcher.entry_at(path)
        # A module may have errors when it is checked alone, and none as a part of its program.
        workflow, index = entry.loaded.workflow, LineIndex(entry.text)
        last = index.line_of(len(entry.text)) + 1
        offsets = (workflow.stop_for(index.line_span(one - 1)) if 0 < one <= last else None for one in lines)
        return [None if offset is None else index.line_of(offset) + 1 for offset in offsets]

    async def _set_breakpoints(self, arguments: Json) -> Json:
        file, wanted = self._real_path(arguments["source"]["path"]), arguments.get("breakpoints") or []
        shift, by_line, answers = 1 - self._first_line, dict[int, Breakpoint](), list[Json]()
        problem = tr("Nothing runs at this line.")
        async with self._configuring:
            try:
                lines = await in_thread(
                    lambda: self._stop_lines(Path(file), [one["line"] + shift for one in wanted])
                )
            except IntentlyError as error:
                lines, problem = [None] * len(wanted), str(error)
            for one, line in zip(wanted, lines, strict=True):
                number = next(self._numbers)
                try:
                    if line is None or line in by_line:
                        raise IntentlyError(problem if line is None else tr("Another breakpoint stops here."))
                    test = hit_test(one.get("hitCondition") or "")
                    by_line[line] = Breakpoint(
                        number, one.get("condition") or "", test, one.get("logMessage") or ""
                    )
                    answers.append({"id": number, "verified": True, "line": line - shift})
                except IntentlyError as error:
                    answers.append({"id": number, "verified": False, "message": str(error)})
            self._debugger.set_breakpoints(file, by_line)
        return {"breakpoints": answers}

    async def _set_filters(self, arguments: Json) -> None:
        self._debugger.set_filters({name for name in _FILTERS if name in arguments["filters"]})

    async def _finish_configuration(self, arguments: Json) -> None:
        # An editor may send it without waiting for the answers about its breakpoints.
        async with self._configuring:
            self._configured.set()

    async def _threads(self, arguments: Json) -> Json:
        return {"threads": [{"id": _THREAD, "name": tr("Run")}]}

    def _on_stop(self, stop: Stop) -> None:
        self._inspection = Inspection(stop, self._numbers, self._first_line, self._paths)
        self._given_reply = stop.call.reply if stop.call else None
        body: Json = {"reason": stop.reason, "threadId": _THREAD, "allThreadsStopped": True}
        if stop.reason in _STOP_TITLES:
            body |= {
                "reason": "exception" if stop.reason in self._exceptions else "breakpoint",
                "description": _STOP_TITLES[stop.reason],
                "text": description_of(stop),
            }
        self._event("stopped", body | ({"hitBreakpointIds": [stop.breakpoint]} if stop.breakpoint else {}))

    @property
    def _stopped(self) -> Inspection:
        if self._inspection is None or self._inspection.stop is not self._debugger.stop:
            raise IntentlyError(tr("The run is not stopped. Pause it first."))
        return self._inspection

    @property
    def _call(self) -> StoppedCall:
        if (call := self._stopped.stop.call) is None:
            raise IntentlyError(
                tr("The run is not stopped at a model call. Turn on `Model calls` or `Model replies`.")
            )
        return call

    async def _look(self, look: Callable[[Inspection, Json], Awaitable[Json]], arguments: Json) -> Json:
        return await look(self._stopped, arguments)

    async def _scopes(self, arguments: Json) -> Json:
        """During quick steps an editor asks about earlier frames, and would show an error in red."""
        if self.stop and self._stopped.has_frame(arguments):
            return await self._stopped.scopes(arguments)
        return {"scopes": []}

    async def _evaluate(self, arguments: Json) -> Json:
        typed, stop = str(arguments["expression"]), self._debugger.stop
        if (arguments.get("context") or "repl") == "repl":
            if stop is None and self._console.takes_answer(typed):
                return {"result": "", "variablesReference": 0}
            # Some editors cannot set a variable.
            if found := _REPLY_ASSIGNMENT.fullmatch(typed):
                await self._set_reply({"text": found[1]})
                return {"result": tr("The reply is set."), "variablesReference": 0}
        return await self._stopped.evaluate(arguments)

    async def _resume(self, move: Move, arguments: Json) -> Json:
        self._debugger.resume(move)
        return {"allThreadsContinued": True}

    async def _pause(self, arguments: Json) -> None:
        if self._debugger.stop is None:
            self._debugger.pause()

    async def _ask_again(self, arguments: Json) -> None:
        await self._call.ask_again()
        self._debugger.resume("continue")
        # An editor that sends this from a button of its own does not expect the run to move.
        self._event("continued", {"threadId": _THREAD, "allThreadsContinued": True})

    async def _prompt(self, arguments: Json) -> Json:
        return {member.name: member.value for member in await self._call.members()}

    async def _set_reply(self, arguments: Json) -> None:
        """A text of null takes a typed reply back."""
        call, text = self._call, arguments["text"]
        if text is None or (
            self._given_reply is not None and text == current_secrets().hide(self._given_reply)
        ):
            call.reply, call.is_typed = self._given_reply, False
        else:
            call.set_reply(str(text))
        self._event("invalidated", {"areas": ["variables"]})
