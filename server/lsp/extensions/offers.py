"""Offers the pipelines: as code actions in any editor, and as `intently/pipelines` for a picker."""

from typing import Any

from lsprotocol import types

from ...analysis.config.model import Group
from ...analysis.messages import tr
from ...exec.library.entry import LibraryEntry
from ...exec.library.library import Library
from ..core.documents import path_of
from ..core.messages import PipelineInfo, PipelinesResult
from ..core.protocol import text_of
from ..core.scheduler import Priority
from ..core.session import Session
from ..running.runs import CLONE, RUN, RunArguments

PIPELINES = "intently/pipelines"


def _described(entry: LibraryEntry) -> PipelineInfo:
    error = entry.why_shadowed or (entry.errors[0].message if entry.errors else None)
    return {
        "name": entry.title,
        "about": entry.loaded.about,
        "origin": entry.search_root.origin,
        "group": entry.search_root.group.name if entry.search_root.group else None,
        "output": None if error else entry.workflow().output,
        "uri": entry.path.as_uri(),
        "error": error,
    }


def _offered(library: Library) -> tuple[list[LibraryEntry], list[Group]]:
    # The user's own workflows matter more than the starters.
    entries = sorted(library.offered(), key=lambda entry: entry.is_starter)
    return entries, [group for group in library.groups if library.needs_clone(group)]


def offered_commands(session: Session, uri: str, range_: types.Range) -> list[types.Command]:
    entries, uncloned = _offered(session.library_of(path_of(uri)))
    runs = (
        types.Command(
            f"intently: {entry.title}",
            RUN,
            arguments=[RunArguments(entry.title, uri, range_)],
        )
        for entry in entries
        if entry.seems_runnable
    )
    clones = (
        types.Command(tr("intently: clone the group {name}", name=group.name), CLONE, arguments=[group.name])
        for group in uncloned
    )
    return [*runs, *clones]


def _listing(session: Session, uri: str) -> PipelinesResult:
    library = session.library_of(path_of(uri))
    entries, uncloned = _offered(library)
    described = map(_described, [*entries, *library.shadowed])
    return {
        "pipelines": sorted(described, key=lambda pipeline: bool(pipeline["error"])),
        "unclonedGroups": [{"name": group.name, "about": group.about} for group in uncloned],
    }


def register(session: Session) -> None:
    @session.server.feature(PIPELINES)
    async def pipelines(params: Any) -> PipelinesResult:
        uri = text_of(params, "uri") or ""
        return await session.scheduler.submit(lambda: _listing(session, uri), Priority.BACKGROUND, PIPELINES)
