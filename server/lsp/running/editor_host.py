"""The host of a run that was started in an editor."""

import time
from collections.abc import Container
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from lsprotocol import types

from ...analysis.anchors import Anchor
from ...analysis.errors import Declined, IntentlyError
from ...analysis.fitting import line_end_of, with_line_ends
from ...analysis.messages import joined, tr
from ...analysis.text import Span
from ...exec.host import Drafted, Event, Output, Question
from ...exec.models.provider import Activity
from ...exec.system.threads import in_thread
from ..core.documents import Document
from ..core.edits import replace
from ..core.messages import RunTextParams
from ..core.scratch import scratch_folder
from ..core.session import Session
from .attention import Attention
from .dialogs import Dialogs
from .language_models import LanguageModels
from .printed import Printed
from .progress import Progress


@dataclass
class _PendingWrite:
    whole: Anchor
    """The text that the run saw."""
    end: Anchor
    text: str


def _is_unsaved(document: Document) -> bool:
    """LSP does not report unsaved changes, so we compare the buffer with the disk."""
    if document.path is None or document.path.is_relative_to(scratch_folder()):
        return False
    try:
        saved = document.path.read_bytes().decode("utf-8-sig", errors="replace")
    except OSError:
        saved = ""
    texts = (
        with_line_ends(text, "\n").removesuffix("\n")
        for text in (saved, document.snapshot.text.removeprefix("\ufeff"))
    )
    return len(set(texts)) > 1


class EditorHost:
    def __init__(
        self,
        session: Session,
        title: str,
        progress: Progress,
        anchors: ExitStack,
        attention: Attention | None = None,
        printed: Printed | None = None,
    ) -> None:
        self._session = session
        self._title = title
        self._progress = progress
        self._anchors = anchors
        self._writes: dict[Document, _PendingWrite] = {}
        self._started_at = time.monotonic()
        self._has_streamed = False
        self._answers: list[tuple[str, str]] = []
        self._answers_to_repeat: list[tuple[str, str]] = []
        self._has_checked_unsaved = False
        self.run = str(uuid4())
        self.streams = False
        self.has_folder = True
        """It is False for a document without a file, in an editor without a folder."""
        attention = attention or Attention(session)
        self.dialogs = Dialogs(session, title, attention, progress.tell_status)
        has_models = "languageModels" in session.capabilities.extensions
        self.editor_models = LanguageModels(session) if has_models else None
        self.installs_engine = True
        self._has_declined_download = False
        self.printed = printed or Printed(session, title, attention)
        self.deliveries: dict[Output, str] = {}
        """The results wait here until the run succeeds. The last result for each output wins."""

    def report(self, event: Event) -> None:
        if isinstance(event, Drafted):
            self._stream(event.text)
        else:
            self._progress.report(event)
        if isinstance(event, Activity) and event.is_notice and event.message not in self._session.notices:
            self._session.notices.add(event.message)
            self._session.tell(tr("{sentence}.", sentence=event.message))

    def _stream(self, text: str | None) -> None:
        if self.streams and "stream" in self._session.capabilities.extensions:
            self._has_streamed = text is not None
            params = RunTextParams(run=self.run, title=self._title, text=text)
            self._session.server.protocol.notify("intently/stream", params)

    def end_stream(self) -> None:
        """Removes the streamed text from the editor, unless a result has replaced it."""
        if self._has_streamed:
            self._stream(None)

    async def show_result(self, text: str) -> None:
        self._has_streamed = False
        await self.dialogs.show(text, run=self.run)

    def warn(self, message: str) -> None:
        self._session.tell(
            tr("{title}: {message}", title=self._title, message=message), types.MessageType.Warning
        )

    async def offer_download(self, question: str, detail: str) -> bool:
        """A program may catch the failure and call the model again, so a refusal holds for the whole run."""
        if not self._has_declined_download:
            self._has_declined_download = not await self.dialogs.confirm(question, detail, tr("Download"))
        return not self._has_declined_download

    async def confirm(self, question: Question) -> bool:
        return await self.dialogs.confirm(
            question.text,
            question.detail,
            tr("Allow") if question.kind == "trust" else tr("Run"),
            question.is_exact,
        )

    def repeat_answers(self) -> None:
        """Starts on another selection, which gets the answers that the user gave for the earlier ones."""
        self._answers_to_repeat = list(self._answers)

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        if earlier := next((pair for pair in self._answers_to_repeat if pair[0] == prompt), None):
            self._answers_to_repeat.remove(earlier)
            return earlier[1]
        answer = await self._ask(prompt, offered)
        self._answers.append((prompt, answer))
        return answer

    async def _ask(self, prompt: str, offered: str = "") -> str:
        answer = await self.dialogs.ask_text(prompt, offered)
        if answer is None:
            raise Declined("")
        return answer

    def output(self, text: str) -> None:
        self.printed.write(text)

    async def read_line(self, prompt: str, is_output: bool) -> str | None:
        answer = await self._ask(prompt.strip() or tr("The program waits for a line"))
        if is_output:
            self.output(f"{prompt}{answer}\n")
        return answer

    def deliver(self, output: Output, text: str) -> None:
        self.deliveries[output] = text

    async def before_side_effects(self, sources: Container[str]) -> None:
        if not self.has_folder:
            raise IntentlyError(
                tr(
                    "It runs commands or writes files, and has no folder to work in. "
                    "Open a folder, or save the file."
                )
            )
        if self._has_checked_unsaved:
            return
        self._has_checked_unsaved = True
        others = [document for document in self._session.documents if document.real_path not in sources]
        unsaved = await in_thread(lambda: [document.path for document in others if _is_unsaved(document)])
        question = tr(
            "`{title}` runs commands or writes files, which will not see your unsaved changes in:",
            title=self._title,
        )
        if unsaved and not await self.dialogs.confirm(
            question, joined(tr(", "), (path.name for path in unsaved if path)), tr("Run anyway")
        ):
            raise Declined("")

    def buffer(self, path: Path) -> str | None:
        document = self._session.documents.at(path)
        if document is None:
            return None
        return self._writes[document].text if document in self._writes else document.snapshot.text

    def write_buffer(self, path: Path, text: str) -> None:
        """Waits for `apply_writes`, so that a run that fails leaves every buffer as it was."""
        document = self._session.documents.at(path)
        assert document
        if document not in self._writes:
            size = len(document.snapshot.text)
            whole, end = (
                self._anchors.enter_context(document.anchored(Span(start, size))) for start in (0, size)
            )
            # The new text may stem from what the run read earlier, and so lack what was typed since.
            whole.is_intact = document.changed_at < self._started_at
            self._writes[document] = _PendingWrite(whole, end, text)
        self._writes[document].text = text

    async def show_unseen_output(self) -> None:
        if self.printed.unseen:
            await self.dialogs.show(self.printed.unseen)

    async def apply_writes(self) -> None:
        for document, write in self._writes.items():
            is_append = write.text.startswith(write.whole.text)
            anchor, text = (
                (write.end, write.text[len(write.whole.text) :]) if is_append else (write.whole, write.text)
            )
            text = with_line_ends(text, line_end_of(write.whole.text or text))
            if refused := await replace(self._session, document, {anchor: text}, self._title):
                name = document.path.name if document.path else document.uri
                await self.dialogs.show(
                    text, tr("{name} was not written. {reason}", name=name, reason=refused[anchor])
                )

    async def read_clipboard(self) -> str:
        return await self.dialogs.read_clipboard()

    async def write_clipboard(self, content: str | bytes) -> None:
        await self.dialogs.write_clipboard(content)
