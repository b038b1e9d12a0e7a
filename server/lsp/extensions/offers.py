"""Offers the pipelines: as code actions in any editor, and as `intently/pipelines` for a picker."""

from typing import Any

from lsprotocol import types

from ...analysis.config.model import Group
from ...exec.library.entry import LibraryEntry
from ..core.documents import path_of
from ..core.messages import PipelineInfo, PipelinesResult
from ..core.protocol import text_of
from ..core.scheduler import Priority
from ..core.session import Session
from ..running.runs import CLONE, RUN, RunArguments

PIPELINES = "intently/pipelines"


def _described(entry: LibraryEntry) -> PipelineInfo:
    return {
        "name": entry.title,
        "about": entry.loaded.about,
        "origin": entry.search_root.origin,
        "group": entry.search_root.group.name if entry.search_root.group else None,
        "output": None if entry.errors else entry.workflow().output,
        "uri": entry.path.as_uri(),
        "error": entry.errors[0].message if entry.errors else None,
    }


def _offered(session: Session, uri: str) -> tuple[list[LibraryEntry], list[Group]]:
    library = session.library_of(path_of(uri))
    # The user's own workflows matter more than the starters.
    entries = sorted(library.offered(), key=lambda entry: entry.is_starter)
    return entries, [group for group in library.groups if library.needs_clone(group)]


def offered_commands(session: Session, uri: str, range_: types.Range) -> list[types.Command]:
    entries, uncloned = _offered(session, uri)
    runs = (
        types.Command(f"intently: {entry.title}", RUN, arguments=[RunArguments(entry.title, uri, range_)])
        for entry in entries
        if entry.seems_runnable
    )
    clones = (
        types.Command(f"intently: clone the group {group.name}", CLONE, arguments=[group.name])
        for group in uncloned
    )
    return [*runs, *clones]


def _listing(session: Session, uri: str) -> PipelinesResult:
    entries, uncloned = _offered(session, uri)
    return {
        "pipelines": [_described(entry) for entry in sorted(entries, key=lambda entry: bool(entry.errors))],
        "unclonedGroups": [{"name": group.name, "about": group.about} for group in uncloned],
    }


def register(session: Session) -> None:
    @session.server.feature(PIPELINES)
    async def pipelines(params: Any) -> PipelinesResult:
        uri = text_of(params, "uri") or ""
        return await session.scheduler.submit(lambda: _listing(session, uri), Priority.BACKGROUND, PIPELINES)
