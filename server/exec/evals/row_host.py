"""The host of one row's run. All rows share one user, who is asked one question at a time."""

import asyncio
from collections.abc import Container

from ..capturing_host import CapturingHost
from ..host import Event, Host, NobodyToAsk, Question
from ..models.provider import Activity


class SharedUser:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.has_unanswered_question = False
        self._turn = asyncio.Lock()
        self._trust: dict[Question, bool] = {}
        self._downloads: dict[str, bool] = {}
        self._warnings: set[str] = set()
        self._announced: list[Container[str]] = []

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self.host.warn(message)

    async def confirm(self, question: Question) -> bool:
        async with self._turn:
            if question in self._trust:
                return self._trust[question]
            try:
                answer = await self.host.confirm(question)
            except NobodyToAsk:
                self.has_unanswered_question = True
                raise
            if question.kind == "trust":
                self._trust[question] = answer
            return answer

    async def offer_download(self, question: str, detail: str) -> bool:
        async with self._turn:
            if question not in self._downloads:
                self._downloads[question] = await self.host.offer_download(question, detail)
            return self._downloads[question]

    async def before_side_effects(self, sources: Container[str]) -> None:
        async with self._turn:
            if sources not in self._announced:
                await self.host.before_side_effects(sources)
                self._announced.append(sources)


class RowHost(CapturingHost):
    def __init__(self, user: SharedUser) -> None:
        super().__init__()
        self._user = user
        self.editor_models = user.host.editor_models
        self.installs_engine = user.host.installs_engine

    def report(self, event: Event) -> None:
        """The evaluation counts rows, so a row's own steps are not shown."""
        if isinstance(event, Activity):
            self._user.host.report(event)

    def warn(self, message: str) -> None:
        self._user.warn(message)

    async def offer_download(self, question: str, detail: str) -> bool:
        return await self._user.offer_download(question, detail)

    async def confirm(self, question: Question) -> bool:
        return await self._user.confirm(question)

    async def before_side_effects(self, sources: Container[str]) -> None:
        await self._user.before_side_effects(sources)
