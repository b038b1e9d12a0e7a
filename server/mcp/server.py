"""Answers a client's requests on standard input and output."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..analysis.errors import IntentlyError
from ..analysis.text import well_formed
from ..api.errors import RunError
from ..api.results import Result
from ..api.running import result_of
from ..exec.models.budget import Budget
from ..exec.run import Run
from ..exec.system.secrets import current_secrets
from ..exec.system.threads import in_thread
from .host import AgentHost
from .tools import Toolbox, described, invocation_for

Context = ServerRequestContext[Any]


def _for_the_model(text: str) -> str:
    """Keys are hidden in results too, because the model may choose which file a workflow reads."""
    return well_formed(current_secrets().hide(text))


def _reply(texts: list[str], is_error: bool) -> types.CallToolResult:
    content: list[types.ContentBlock] = [
        types.TextContent(type="text", text=_for_the_model(text)) for text in texts
    ]
    return types.CallToolResult(content=content, is_error=is_error)


def _notes(result: Result) -> list[str]:
    notes = [f"Warning: {warning}" for warning in result.warnings]
    if result.exit_code:
        notes.append(f"The workflow ended with exit code {result.exit_code}.")
    return ["\n".join(notes)] if notes else []


def _failure(error: IntentlyError | OSError) -> types.CallToolResult:
    texts = [str(error)]
    if isinstance(error, RunError) and error.result:
        texts += [f"It had printed:\n{error.result.text}"] if error.result.text else []
        texts += _notes(error.result)
    return _reply(texts, is_error=True)


async def _report_progress(context: Context, host: AgentHost, running: asyncio.Task[Result]) -> None:
    """Returns when the run has ended. The total is not known beforehand, so we count the reports."""
    running.add_done_callback(lambda _: host.has_news.set())
    numbers, reported = count(1), ""
    while not running.done():
        await host.has_news.wait()
        host.has_news.clear()
        if host.status != reported:
            reported = host.status
            await context.session.report_progress(next(numbers), message=_for_the_model(reported))


class ToolServer:
    def __init__(self, toolbox: Toolbox, make_budget: Callable[[], Budget]) -> None:
        self._toolbox = toolbox
        self._make_budget = make_budget
        self._running: set[asyncio.Task[Result]] = set()
        self._stopping: asyncio.Task[None] | None = None

    async def _list_tools(self, _: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        def describe() -> list[types.Tool]:
            entries = self._toolbox.entries()
            return [described(name, entry) for name, entry in entries.items() if not entry.errors]

        return types.ListToolsResult(tools=await in_thread(describe))

    def _prepared(self, params: types.CallToolRequestParams) -> Run:
        entry = self._toolbox.entry(params.name)
        invocation = invocation_for(entry, params.arguments or {}, self._toolbox.directory)
        return Run(entry, invocation, budget=self._make_budget())

    async def _result(self, context: Context, run: Run) -> Result:
        # The SDK cancels a handler again at each `await`, which would interrupt the run's cleanup.
        # So the run has a task of its own, which we cancel once.
        host = AgentHost()
        running = asyncio.create_task(result_of(run, host))
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        try:
            await _report_progress(context, host, running)
        finally:
            _cancel_once(running)
        return running.result()

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await self._result(context, await in_thread(lambda: self._prepared(params)))
        except (IntentlyError, OSError) as error:
            return _failure(error)
        return _reply([result.text, *_notes(result)], is_error=result.exit_code != 0)

    async def _end_runs(self) -> None:
        for running in self._running:
            _cancel_once(running)
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _stop(self) -> None:
        await self._end_runs()
        # The SDK's thread that reads standard input cannot be interrupted, and would hold up an exit.
        os._exit(0)

    def _on_signal(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())

    async def serve(self) -> None:
        """Returns when the client closes standard input."""
        with suppress(NotImplementedError, AttributeError):
            for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self._on_signal)
        server = Server(
            "intently", version=__version__, on_list_tools=self._list_tools, on_call_tool=self._call_tool
        )
        # The SDK moves the protocol to private descriptors, which no command or program inherits.
        async with stdio_server() as (incoming, outgoing):
            try:
                await server.run(incoming, outgoing, server.create_initialization_options())
            finally:
                await self._end_runs()


def _cancel_once(task: asyncio.Task[Result]) -> None:
    if not task.cancelling():
        task.cancel()
