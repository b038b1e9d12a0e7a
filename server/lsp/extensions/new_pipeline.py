"""The command that starts a pipeline from a template."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...exec.library.languages import pipeline_template
from ...exec.system.paths import exists, shown
from ...exec.system.settings import WORKSPACE_ACTIONS, actions_folder
from ...exec.system.threads import in_thread
from ..core.documents import path_of
from ..core.protocol import fields_of
from ..core.scratch import open_in_editor
from ..core.session import Session
from ..running.dialogs import Dialogs
from ..running.runs import Runs

NEW_PIPELINE = "intently.newPipeline"


class _BadName(IntentlyError):
    """The user can mend this by giving another name."""


def _create(session: Session, name: str, project: Path | None) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise _BadName(tr("A name has only letters, digits, `-` and `_`, and at most 60 of them."))
    path = (project / WORKSPACE_ACTIONS if project else actions_folder()) / f"{name}.yaml"
    library = session.library_of(path)
    # A user's pipeline may replace a starter, but a starter would hide a workspace's pipeline.
    rivals = [one for one in library.top_level if one.name == name and (project or not one.is_starter)]
    if exists(path) or rivals or library.group_named(name):
        place = f" ({shown(path if exists(path) else rivals[0].path)})" if exists(path) or rivals else ""
        raise _BadName(tr("The name `{name}` is taken{place}. Choose another.", name=name, place=place))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(pipeline_template(name))
    return path


async def _create_with_typed_name(session: Session, project: Path | None) -> Path | None:
    """Asks until a name fits, and keeps what was typed. Returns None if the user cancels."""
    dialogs, prompt, name = Dialogs(session, tr("New pipeline")), tr("Its name"), ""
    while (answer := await dialogs.ask_text(prompt, name)) is not None:
        name = answer.strip()
        try:
            return await in_thread(partial(_create, session, name, project))
        except _BadName as error:
            prompt = str(error)
    return None


def register(session: Session, runs: Runs) -> None:
    async def create(fields: dict[str, Any]) -> None:
        project = path_of(str(fields["folder"])) if fields.get("folder") else None
        if fields.get("folder") and project not in session.folders:
            raise IntentlyError(tr("That folder is not a workspace folder."))
        path: Path | None
        if name := fields.get("name"):
            path = await in_thread(lambda: _create(session, str(name).strip(), project))
        else:
            path = await _create_with_typed_name(session, project)
        if path:
            session.announce("pipelines")
            if not await open_in_editor(session, path):
                session.tell(tr("Created {path}.", path=path))

    @session.server.command(NEW_PIPELINE)
    def new_pipeline(*arguments: Any) -> None:
        runs.spawn(tr("New pipeline"), create(fields_of(arguments)))
