"""The host of a run in `intently debug`. It reaches the user through the debug console."""

from ..analysis.messages import localized, tr
from ..analysis.text import printable
from ..exec.capturing_host import CapturingHost
from ..exec.host import Event, Output, Question
from ..exec.system.threads import in_thread
from .launching import Console


class ConsoleHost(CapturingHost):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def report(self, event: Event) -> None:
        self._console.report(event)

    def warn(self, message: str) -> None:
        self._console.say(tr("warning: {message}", message=message), "stderr")

    async def _agrees(self, question: str, detail: str) -> bool:
        prompt = f"{localized(detail).rstrip()}\n\n{localized(question)} [y/N]"
        answer = await self._console.ask(printable(prompt))
        return answer.strip().lower() in ("y", "yes")

    async def offer_download(self, question: str, detail: str) -> bool:
        return await self._agrees(question, detail)

    async def confirm(self, question: Question) -> bool:
        return await self._agrees(question.text, question.detail)

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        return await self._console.ask(prompt)

    def output(self, text: str) -> None:
        self._console.write(text, "stdout")

    async def read_line(self, prompt: str, is_output: bool) -> str | None:
        return await self._console.ask(prompt)

    def deliver(self, output: Output, text: str) -> None:
        self._console.say(text.removesuffix("\n"), "stdout")

    async def read_clipboard(self) -> str:
        from ..exec.desktop import clipboard

        return await in_thread(clipboard.read_text)

    async def write_clipboard(self, content: str | bytes) -> None:
        from ..exec.desktop import clipboard

        await in_thread(lambda: clipboard.write(content))
