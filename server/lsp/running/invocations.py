"""What the editor hands to a workflow."""

from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...exec.library.entry import LibraryEntry
from ...exec.system.paths import is_folder
from ...exec.workflow import EditorState, Invocation, Workflow
from ..core.documents import Document
from ..core.session import Session


def require_folder(directory: Path) -> None:
    if not (directory.is_absolute() and is_folder(directory)):
        raise IntentlyError(
            tr("There is no folder {path} to run in. Open the project's folder again.", path=directory)
        )


def editor_state(session: Session, document: Document, selection: str = "", line: int = 1) -> EditorState:
    file, text = document.path, document.snapshot.text.removeprefix("\ufeff")
    return EditorState(selection, line, file, session.project_of(file), session.directory_of(file), text)


def sampled(
    session: Session, document: Document, editor: EditorState
) -> tuple[LibraryEntry, Workflow, Invocation]:
    """The document's own workflow, with its samples for input. Slow enough to belong in a thread."""
    if document.path is None:
        raise IntentlyError(tr("Save the file first, so that it has a project to run in."))
    entry = session.library_of(document.path).opened(document.path)
    workflow = entry.workflow()
    return entry, workflow, sampled_input(session, document, workflow, editor)


def sampled_input(
    session: Session, document: Document, workflow: Workflow, editor: EditorState
) -> Invocation:
    analysis = session.analysis_of(document, document.snapshot.text)
    return workflow.sampled(editor, analysis.features.samples.by_name if analysis else {})
