"""The command that shows a file's plan and all of its prompts."""

from ...analysis.messages import tr
from ...analysis.prompts import as_text
from ...exec.system.threads import in_thread
from ..core.documents import Document
from ..core.session import Session
from ..running.dialogs import Dialogs
from ..running.invocations import editor_state, sampled
from ..running.runs import FileArguments, Runs

PREVIEW = "intently.preview"


def register(session: Session, runs: Runs) -> None:
    def text_of(document: Document) -> tuple[str, str]:
        entry, workflow, invocation = sampled(session, document, editor_state(session, document))
        approval = entry.approval()
        return entry.title, as_text(
            workflow.plan(invocation, approval), workflow.preview(invocation, approval)
        )

    async def show(document: Document) -> None:
        title, text = await in_thread(lambda: text_of(document))
        await Dialogs(session, tr("{title} preview", title=title)).show_report(text)

    @session.server.command(PREVIEW)
    def preview(arguments: FileArguments) -> None:
        if document := session.documents.get(arguments.uri):
            runs.spawn(tr("Preview"), show(document))
