"""Hands a finished run's results to the editor."""

from dataclasses import dataclass, field

from ...analysis.anchors import Anchor
from ...analysis.errors import IntentlyError
from ...analysis.features import Edit, edited
from ...analysis.fences import is_prose_around_code
from ...analysis.fitting import delivered, fitted, line_end_of
from ...analysis.messages import tr
from ...analysis.text import Span, line_around, trim
from ...exec.host import Output
from ..core.documents import Document
from ..core.edits import replace
from ..core.session import Session
from .editor_host import EditorHost


@dataclass(frozen=True)
class Delivery:
    session: Session
    title: str
    host: EditorHost
    document: Document | None
    """The document that holds the selections."""
    _results: dict[Output, list[tuple[Anchor | None, str]]] = field(default_factory=dict)

    def collect(self, selection: Anchor | None, output: Output | None, result: str) -> None:
        """Keeps the results for one selection. `output` is None for a program, which has told the host."""
        if output and trim(delivered(result, selection.text if selection else "")):
            self.host.deliver(output, result)
        for kind, text in self.host.deliveries.items():
            self._results.setdefault(kind, []).append((selection, text))
        self.host.deliveries.clear()

    async def abandon(self) -> None:
        """Shows the results for the earlier selections, after the run for a later one has failed."""
        if texts := [text for results in self._results.values() for _, text in results]:
            await self.host.dialogs.show(
                "\n\n".join(texts), tr("A later selection failed, so nothing was changed.")
            )

    async def complete(self, output: Output | None, runs: int) -> None:
        host = self.host
        await host.apply_writes()
        await host.show_unseen_output()
        for kind, results in self._results.items():
            if kind == "clipboard":
                await self._copy(
                    "\n".join(delivered(text, anchor.text if anchor else "") for anchor, text in results)
                )
            elif kind == "replace" and self.document:
                await self._replace(self.document, {anchor: text for anchor, text in results if anchor})
            else:
                await host.show_result("\n\n".join(text for _, text in results))
        if not (self._results or host.printed.size):
            self.session.tell(
                tr(
                    "{title}: the result is empty." if output else "{title}: finished, with no output.",
                    title=self.title,
                )
            )
        elif output and (empty := runs - len(self._results.get(output, []))):
            self.session.tell(
                tr(
                    "{title}: the result is empty for {empty} of {runs} selections.",
                    title=self.title,
                    empty=empty,
                    runs=runs,
                )
            )

    async def _copy(self, text: str) -> None:
        try:
            await self.host.write_clipboard(text)
        except IntentlyError as error:
            await self.host.dialogs.show(text, str(error))
        else:
            self.session.tell(tr("{title}: the result is on the clipboard.", title=self.title))

    async def _replace(self, document: Document, results: dict[Anchor, str]) -> None:
        dialogs, whole = self.host.dialogs, document.snapshot.text
        texts = {anchor: _fitted_into(whole, anchor, result) for anchor, result in results.items()}
        changes = {anchor: text for anchor, text in texts.items() if anchor.is_intact and text != anchor.text}
        if changes and self.session.settings.confirms_replace:
            try:
                if not await dialogs.review(document.uri, *_before_and_after(whole, changes)):
                    return
            except IntentlyError as error:
                await dialogs.show("\n\n".join(texts.values()), str(error))
                return
        elif chatty := [anchor for anchor in texts if _adds_prose(anchor, results[anchor])]:
            await dialogs.show(
                "\n\n".join(results[anchor] for anchor in chatty),
                tr("The result has text around a code block, so it did not replace the selection."),
            )
            texts = {anchor: text for anchor, text in texts.items() if anchor not in chatty}
        refused = await replace(self.session, document, texts, self.title)
        for reason in dict.fromkeys(refused.values()):
            await dialogs.show("\n\n".join(texts[one] for one in refused if refused[one] == reason), reason)
        if texts and not refused and all(text == anchor.text for anchor, text in texts.items()):
            self.session.tell(tr("{title}: the result is the same as the selection.", title=self.title))


def _fitted_into(whole: str, anchor: Anchor, result: str) -> str:
    start = anchor.span.start
    left = whole[line_around(whole, start).start : start] if anchor.is_intact else ""
    return fitted(result, anchor.text, line_end_of(whole), left)


def _adds_prose(anchor: Anchor, result: str) -> bool:
    return is_prose_around_code(result) and not any(fence in anchor.text for fence in ("```", "~~~"))


def _before_and_after(whole: str, changes: dict[Anchor, str]) -> tuple[str, str]:
    """Returns the text from the first selection to the last, without the changes and with them."""
    spans = [anchor.span for anchor in changes]
    span = Span(min(spans).start, max(spans).end)
    edits = [Edit(anchor.span.shifted(-span.start), text) for anchor, text in changes.items()]
    return span.of(whole), edited(span.of(whole), edits)
