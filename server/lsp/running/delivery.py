"""Hands a finished run's results to the editor."""

from dataclasses import dataclass

from ...analysis.anchors import Anchor
from ...analysis.errors import IntentlyError
from ...analysis.fences import is_prose_around_code
from ...analysis.fitting import delivered, fitted, line_end_of
from ...analysis.text import trim
from ...exec.host import Output
from ..core.documents import Document
from ..core.edits import replace
from ..core.session import Session
from .editor_host import EditorHost


@dataclass(frozen=True)
class Selection:
    document: Document
    anchor: Anchor


@dataclass(frozen=True)
class Delivery:
    session: Session
    title: str
    host: EditorHost
    selection: Selection | None

    @property
    def _selected(self) -> str:
        return self.selection.anchor.text if self.selection else ""

    async def of(self, output: Output | None, result: str) -> None:
        """`output` is None for a program, which has told the host its results."""
        host = self.host
        await host.apply_writes()
        await host.show_unseen_output()
        if output and trim(delivered(result, self._selected)):
            host.deliver(output, result)
        for kind, text in host.deliveries.items():
            if kind == "clipboard":
                await self._copy(delivered(text, self._selected))
            elif kind == "replace" and self.selection:
                await self._replace(self.selection, text)
            else:
                await host.show_result(text)
        if not (host.deliveries or host.printed.size):
            self.session.tell(
                f"{self.title}: " + ("the result is empty." if output else "finished, with no output.")
            )

    async def _copy(self, text: str) -> None:
        try:
            await self.host.write_clipboard(text)
        except IntentlyError as error:
            await self.host.dialogs.show(text, str(error))
        else:
            self.session.tell(f"{self.title}: the result is on the clipboard.")

    async def _replace(self, selection: Selection, result: str) -> None:
        document, anchor, dialogs = selection.document, selection.anchor, self.host.dialogs
        text = fitted(result, anchor.text, line_end_of(document.snapshot.text))
        is_reviewed = self.session.settings.confirms_replace and anchor.is_intact and text != anchor.text
        if (
            not is_reviewed
            and is_prose_around_code(result)
            and not any(fence in anchor.text for fence in ("```", "~~~"))
        ):
            await dialogs.show(
                result, "The result has text around a code block, so it did not replace the selection."
            )
            return
        if is_reviewed:
            try:
                if not await dialogs.review(document.uri, anchor.text, text):
                    return
            except IntentlyError as error:
                await dialogs.show(text, str(error))
                return
        if reason := await replace(self.session, document, anchor, text, self.title):
            await dialogs.show(text, reason)
        elif text == anchor.text:
            self.session.tell(f"{self.title}: the result is the same as the selection.")
