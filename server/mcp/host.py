"""The host of a run that a model has asked for. A model can approve nothing."""

import asyncio

from ..api.running import CallerHost
from ..exec.host import Event, ItemDone, Question, StepStarted
from ..exec.models.provider import Activity


class AgentHost(CallerHost):
    def __init__(self) -> None:
        super().__init__(approves=False)
        self.status = ""
        """What the run is doing. Only the newest is kept, so a slow client holds nothing up."""
        self.has_news = asyncio.Event()

    def advice(self, question: Question) -> str:
        if question.kind == "step":
            return "A tool call cannot give it. Ask the user to run this workflow in a terminal."
        return (
            "A tool call cannot give it. Ask the user to run this workflow once in a terminal, and allow it."
        )

    def report(self, event: Event) -> None:
        match event:
            case StepStarted():
                self.status = event.label
            case ItemDone() if event.items > 1:
                self.status = f"{event.step}: {event.done:,} of {event.items:,}"
            case Activity() if event.message:
                self.status = event.message
            case _:
                return
        self.has_news.set()
