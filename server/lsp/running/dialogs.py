"""Questions and results: through our own requests where the editor has them, else through standard LSP."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from difflib import unified_diff
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.errors import Declined, IntentlyError
from ...analysis.fitting import delivered
from ...analysis.messages import joined, localized, tr
from ...analysis.text import printable, well_formed
from ...exec.host import NobodyToAsk
from ...exec.system.files import read_source
from ...exec.system.threads import in_thread
from ..core import messages
from ..core.outgoing import Exact, for_display
from ..core.scratch import open_in_editor, scratch_file
from ..core.session import Session, as_notification
from .attention import Attention
from .editor_requests import ask_editor

SAVE_WAIT_SECONDS = 600
_POLL_SECONDS = 0.2
# Editors cut a longer message short, and nobody should approve what they cannot read.
_LONGEST_QUESTION = 900


def _written_at(path: Path) -> tuple[int, int]:
    """The size is included, because a file system's clock may be coarse."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return 0, 0


class Dialogs:
    def __init__(
        self,
        session: Session,
        title: str,
        attention: Attention | None = None,
        tell_status: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._session = session
        self._attention = attention or Attention(session)
        self._tell_status = tell_status
        self._title = title

    def _has(self, extension: str) -> bool:
        return extension in self._session.capabilities.extensions

    async def _request(self, method: str, params: Mapping[str, object]) -> object:
        return await ask_editor(self._session, method, params)

    async def _choose(
        self, message: str, accept: str, kind: types.MessageType, is_exact: bool = False
    ) -> bool | None:
        """Returns None if the question was dismissed."""
        choice = await self._button(message, (accept, tr("Cancel")), kind, is_exact)
        return None if choice is None else choice == 0

    async def _button(
        self, message: str, titles: Sequence[str], kind: types.MessageType, is_exact: bool = False
    ) -> int | None:
        """Returns the index of the chosen button, or None if the question was dismissed."""
        # The editor answers with the title that it has shown.
        titles = list(map(localized, titles))
        actions = [types.MessageActionItem(title=title) for title in titles]
        message = as_notification(message)
        params = types.ShowMessageRequestParams(
            type=kind, message=Exact(message) if is_exact else message, actions=actions
        )
        try:
            choice = await self._session.server.window_show_message_request_async(params)
        except JsonRpcException as error:
            if error.code == types.LSPErrorCodes.RequestCancelled:
                return None
            raise NobodyToAsk(
                tr("The run has a question, which this editor cannot show. Run it in a terminal.")
            ) from None
        return titles.index(choice.title) if choice and choice.title in titles else None

    @asynccontextmanager
    async def _focus(self, news: str = "", accept: str = tr("Answer")) -> AsyncIterator[None]:
        """Waits until a question may take the focus. Raises Declined if the user does not want to see it."""
        if not self._has("quietMessages"):
            await self._attention.pause_in_typing()
        elif self._attention.is_lost:
            # A notification hides after some seconds, while the run's progress stays in view.
            self._tell_status(tr("Waiting for you. See the notifications"))
            news = news or tr("{title} has a question.", title=self._title)
            if not await self._choose(news, accept, types.MessageType.Warning):
                raise Declined("")
            self._tell_status("")
        yield
        self._attention.regain()

    async def confirm(self, question: str, detail: str, accept: str, is_exact: bool = False) -> bool:
        async with self._focus():
            return await self._confirm(question, detail, accept, is_exact)

    async def _confirm(self, question: str, detail: str, accept: str, is_exact: bool) -> bool:
        question, detail = localized(question), localized(detail)
        shown = Exact(printable(detail)) if is_exact else printable(detail)
        message = f"{question}\n{detail}"
        if len(message) > _LONGEST_QUESTION and not self._has("confirm"):
            path = scratch_file(f"{self._title}-question.txt", for_display(shown))
            if await open_in_editor(self._session, path):
                message = tr(
                    "{question} The document that has just opened shows it whole.\n{detail}",
                    question=question,
                    detail=detail,
                )
        if self._has("confirm"):
            params = messages.ConfirmParams(message=printable(question), detail=shown, accept=accept)
            return await self._request("confirm", params) is True
        return await self._choose(message, accept, types.MessageType.Warning, is_exact) is True

    async def pick(self, prompt: str, options: Sequence[str]) -> int:
        """Returns the index of one option. Raises Declined if the user cancels."""
        titles = [as_notification(option) for option in options]
        async with self._focus():
            if self._has("pick"):
                picked = await self._pick_in_list(prompt, titles, None)
                index = picked[0] if picked else None
            else:
                index = await self._button(
                    tr("{title}: {message}", title=self._title, message=prompt),
                    titles,
                    types.MessageType.Info,
                )
            if index is None:
                raise Declined("")
            return index

    async def pick_several(self, prompt: str, options: Sequence[str], picked: set[int]) -> list[int]:
        """`picked` holds the indexes to start with. In standard LSP, each button adds or removes one."""
        if self._has("pick"):
            async with self._focus():
                return await self._pick_in_list(prompt, list(map(as_notification, options)), sorted(picked))
        while True:
            names = joined(tr(", "), (options[index] for index in sorted(picked)))
            start = tr("Start with {names}", names=names) if names else tr("Start with none picked")
            changes = (
                tr("Remove {name}" if at in picked else "Add {name}", name=name)
                for at, name in enumerate(options)
            )
            if not (choice := await self.pick(prompt, [start, *changes])):
                return sorted(picked)
            picked = picked ^ {choice - 1}

    async def _pick_in_list(self, prompt: str, titles: list[str], picked: list[int] | None) -> list[int]:
        params = messages.PickParams(
            title=self._title, prompt=as_notification(prompt), options=titles, picked=picked
        )
        answer = await self._request("pick", params)
        if not isinstance(answer, list):
            raise Declined("")
        return [index for index in range(len(titles)) if index in answer]

    async def ask_text(self, prompt: str, offered: str = "") -> str | None:
        """Returns None if the user cancels."""
        async with self._focus():
            return await self._ask_text(prompt, offered)

    async def _ask_text(self, prompt: str, offered: str) -> str | None:
        if self._has("input"):
            params = messages.InputParams(title=self._title, prompt=as_notification(prompt), value=offered)
            answer = await self._request("input", params)
            return well_formed(answer) if isinstance(answer, str) else None
        path = scratch_file(f"{self._title}-input.txt", offered)
        try:
            text = await self._typed_into(path, prompt)
        finally:
            shutil.rmtree(path.parent, ignore_errors=True)
        return None if text is None else text.rstrip("\r\n")

    async def _typed_into(self, path: Path, prompt: str) -> str | None:
        made = _written_at(path)
        is_open = await open_in_editor(self._session, path)
        place = tr("the document that has just opened") if is_open else str(path)
        question = tr(
            "{title}: {prompt}. Type your answer in {place}, then choose Run.",
            title=self._title,
            prompt=localized(prompt).rstrip(".。"),
            place=place,
        )
        try:
            is_confirmed = await self._choose(question, tr("Run"), types.MessageType.Info)
        except NobodyToAsk:
            if not is_open:
                raise
            is_confirmed = None
        text = self._session.documents.text_at(path) or read_source(path)
        if is_confirmed is False or (is_confirmed and text):
            return text if is_confirmed else None
        # In an editor whose questions are modal, such as Neovim, nobody could type until now.
        self._session.tell(
            tr(
                "{title}: save your answer to run, or close its document to cancel. {prompt}",
                title=self._title,
                prompt=prompt,
            )
        )
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._once_saved(path, made), SAVE_WAIT_SECONDS)
        return None

    async def _once_saved(self, path: Path, made: tuple[int, int]) -> str | None:
        """Polls the file, because an editor does not report files to which our server is not attached."""
        was_open = False
        while not ((text := read_source(path)) and _written_at(path) != made):
            is_open = self._session.documents.at(path) is not None
            if was_open and not is_open:
                return None
            was_open = is_open
            await asyncio.sleep(_POLL_SECONDS)
        return text

    async def show(self, text: str, reason: str | None = None, run: str | None = None) -> None:
        """Shows a result exactly. `reason` says why it is not where it belongs. `run` marks a `dialog`."""
        if reason:
            self._session.tell(
                tr("{title}: {reason} The result is shown instead.", title=self._title, reason=reason),
                types.MessageType.Warning,
            )
        with suppress(IntentlyError, OSError):
            if self._has("showResult"):
                params = messages.ShowResultParams(
                    title=self._title,
                    text=Exact(text),
                    format="markdown" if run else "text",
                    plain=Exact(delivered(text, "") if run else text),
                    run=run,
                )
                await self._request("showResult", params)
                return
            if self._session.capabilities.show_document:
                # Some editors move the focus to a document even when they are asked not to.
                await self._attention.pause_in_typing()
                path = scratch_file(f"{self._title}.md", text)
                if await open_in_editor(self._session, path, takes_focus=not self._attention.is_lost):
                    return
        self._session.server.window_show_message(
            types.ShowMessageParams(types.MessageType.Info, Exact(as_notification(text)))
        )

    async def show_report(self, text: str) -> None:
        """Shows a text of our own, such as a preview. It may reach the editor as a file."""
        await self.show(for_display(text))

    async def review(self, uri: str, before: str, after: str) -> bool:
        if self._has("reviewEdit"):
            params = messages.ReviewEditParams(
                title=self._title, uri=uri, before=before, after=after, isLate=self._attention.is_lost
            )
            if self._has("quietReview"):
                return await self._request("reviewEdit", params) is True
            async with self._focus(
                tr("{title} has a change for you to review.", title=self._title), tr("Review")
            ):
                return await self._request("reviewEdit", params) is True
        changes = list(unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[2:]
        return await self.confirm(
            tr("Apply the result of `{title}`?", title=self._title),
            "\n".join(changes),
            tr("Apply"),
            is_exact=True,
        )

    async def read_clipboard(self) -> str:
        from ...exec.desktop import clipboard

        if not self._has("clipboard"):
            return await in_thread(clipboard.read_text)
        text = await self._request("readClipboard", messages.ReadClipboardParams())
        return well_formed(text) if isinstance(text, str) else ""

    async def write_clipboard(self, content: str | bytes) -> None:
        from ...exec.desktop import clipboard

        if self._has("clipboard") and isinstance(content, str):
            await self._request("writeClipboard", messages.WriteClipboardParams(text=content))
        else:
            await in_thread(lambda: clipboard.write(content))
