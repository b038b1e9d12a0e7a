"""The debugger's way to a program's process."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar

from ....analysis.errors import IntentlyError
from ....analysis.messages import tr
from ..wire import AnswerFrame, Queries, Watch, encoded

P = ParamSpec("P")
R = TypeVar("R")
_ENDED = tr("That program has ended.")


class QueryChannel:
    def __init__(
        self, watch: Callable[[], Watch], before_abort: Callable[[Exception], Awaitable[None]]
    ) -> None:
        self._watch = watch
        self._before_abort = before_abort
        self._write: Callable[[bytes], None] | None = None
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    def open(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self.send_watch()

    def send_watch(self) -> None:
        if self._write:
            self._write(encoded((None, "watch", self._watch())))

    async def ask(
        self, method: Callable[Concatenate[Queries, P], R], /, *arguments: P.args, **named: P.kwargs
    ) -> R:
        """Raises IntentlyError."""
        assert not named
        if self._write is None:
            raise IntentlyError(_ENDED)
        number = next(self._numbers)
        answer: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting[number] = answer
        self._write(encoded((number, "query", (method.__name__, arguments))))
        return await answer

    def receive(self, answer: AnswerFrame) -> None:
        _, number, kind, value = answer
        if (waiting := self._waiting.pop(number)).cancelled():
            return
        if kind == "fault":
            waiting.set_exception(IntentlyError(value))
        else:
            waiting.set_result(value)

    async def before_abort(self, error: Exception) -> None:
        await self._before_abort(error)

    def close(self) -> None:
        self._write = None
        for number in list(self._waiting):
            self.receive(("answer", number, "fault", _ENDED))
