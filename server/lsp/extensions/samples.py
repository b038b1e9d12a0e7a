"""The commands that give a pipeline or program its sample input."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import attrs
from lsprotocol import types

from ...analysis.directives import directives_in
from ...analysis.errors import IntentlyError
from ...analysis.features import Edit
from ...analysis.fitting import line_end_of
from ...analysis.interface import Analysis
from ...analysis.messages import tr
from ...analysis.samples import MAX_SAMPLE_BYTES, QUERY, Sample, as_comment, sample_comment
from ...analysis.text import Span
from ...exec.library.samples import sample_of_file
from ..core.diagnostics import Publisher
from ..core.documents import Document, Outdated, Snapshot
from ..core.edits import apply, workspace_edit
from ..core.session import Session
from ..running.dialogs import Dialogs
from ..running.runs import Runs

SET_SAMPLE = "intently.setSample"
SHARE_SAMPLES = "intently.shareSamples"
CLEAR_SAMPLES = "intently.clearSamples"
_OFFERED_TARGETS = 3


@attrs.define
class SampleArguments:
    uri: str
    """The pipeline or program."""
    name: str = QUERY
    text: str | None = None
    source: str | None = None
    """An open document to take it from. With neither this nor `text`, the user is asked."""
    range: types.Range | None = None
    """The part of `source`; all of it if absent."""


def sample_commands(session: Session, source: Document, range_: types.Range) -> list[types.Command]:
    """Offers a selection, or a whole file, to the open workflows that were edited last."""
    commands: list[types.Command] = []
    if session.samples.get(source.key):
        commands += [
            types.Command(
                tr("intently: write the sample into this file"), SHARE_SAMPLES, arguments=[source.uri]
            ),
            types.Command(tr("intently: forget the picked sample"), CLEAR_SAMPLES, arguments=[source.uri]),
        ]
    part = None if range_.start == range_.end else range_
    others = (one for one in session.documents if one is not source and one.may_be_ours)
    for target in sorted(others, key=lambda document: -document.changed_at)[:_OFFERED_TARGETS]:
        analysis = session.analysis_of(target, target.snapshot.text)
        if analysis and QUERY in analysis.features.sample_names:
            title = tr(
                "intently: use this as the sample for {name}"
                if part
                else "intently: use this file as the sample for {name}",
                name=PurePosixPath(unquote(target.uri)).name,
            )
            arguments = SampleArguments(target.uri, source=source.uri, range=part)
            commands.append(types.Command(title, SET_SAMPLE, arguments=[arguments]))
    return commands


def _sharing_edit(
    session: Session, document: Document, snapshot: Snapshot, analysis: Analysis
) -> types.WorkspaceEdit | None:
    """Writes the picked samples into the file as comments, in place of those that it has for their names."""
    names, project = {QUERY, *analysis.features.sample_names}, session.project_of(document.path)
    picked = {name: one for name, one in session.samples.get(document.key, {}).items() if name in names}
    if not picked:
        return None
    comments = {}
    for name, sample in picked.items():
        is_inside = (
            sample.path and project and (path := Path(sample.path)).is_relative_to(root := project.resolve())
        )
        written = path.relative_to(root).as_posix() if is_inside else sample.text
        comments[name] = as_comment(name, written, is_file=bool(is_inside))
    edits = [
        Edit(directive.span, comments.pop(found.name))
        for directive in reversed(directives_in(snapshot.text, analysis.features.texts))
        if (found := sample_comment(directive)) and found.name in comments
    ]
    top, line_end = int(snapshot.text.startswith("\ufeff")), line_end_of(snapshot.text)
    if snapshot.text.startswith("#!", top):
        top = snapshot.offset(types.Position(1, 0))
    edits.insert(0, Edit(Span(top, top), "".join(comment + line_end for comment in comments.values())))
    return workspace_edit(session, {document.uri: (snapshot, edits)})


def register(session: Session, publisher: Publisher, runs: Runs) -> None:
    def changed(target: Document) -> None:
        publisher.refresh(target)
        session.ask_to_refresh("inlayHint", "codeLens")
        session.announce("samples")

    async def sample_from(arguments: SampleArguments) -> Sample | None:
        if arguments.source is None:
            text = arguments.text
            if text is None:
                name = arguments.name
                prompt = tr("Sample text for {name}", name=name) if name else tr("Sample text for the input")
                text = await Dialogs(session, tr("Sample")).ask_text(prompt)
            return None if text is None else Sample(text)
        source = session.documents.get(arguments.source)
        if source is None:
            raise IntentlyError(tr("Open the document that holds it."))
        text = source.snapshot.text
        if arguments.range:
            return Sample(source.snapshot.span(arguments.range).of(text))
        return sample_of_file(source.path, text) if source.path else Sample(text)

    async def pick(target: Document, arguments: SampleArguments) -> None:
        if arguments.text == "":
            session.samples.get(target.key, {}).pop(arguments.name, None)
            changed(target)
        elif sample := await sample_from(arguments):
            if len(sample.text) > MAX_SAMPLE_BYTES:
                raise IntentlyError(
                    tr(
                        "It has more than {limit:,} characters. Select a part of it.",
                        limit=MAX_SAMPLE_BYTES,
                    )
                )
            session.samples.setdefault(target.key, {})[arguments.name] = sample
            changed(target)

    @session.server.command(SET_SAMPLE)
    def set_sample(arguments: SampleArguments) -> None:
        if target := session.documents.get(arguments.uri):
            runs.spawn(tr("Sample"), pick(target, arguments))

    @session.server.command(CLEAR_SAMPLES)
    def clear_samples(uri: str) -> None:
        if target := session.documents.get(uri):
            session.samples.pop(target.key, None)
            changed(target)

    async def share(target: Document) -> None:
        try:
            edit = await session.answer(
                types.TextDocumentIdentifier(target.uri),
                lambda analysis, snapshot: _sharing_edit(session, target, snapshot, analysis),
            )
        except Outdated:
            raise IntentlyError(tr("The document has changed meanwhile. Try again.")) from None
        if edit is None:
            raise IntentlyError(tr("Pick a sample first."))
        if not await apply(session, edit, tr("Share the sample")):
            raise IntentlyError(tr("The editor refused the edit."))
        clear_samples(target.uri)

    @session.server.command(SHARE_SAMPLES)
    def share_samples(uri: str) -> None:
        if target := session.documents.get(uri):
            runs.spawn(tr("Sample"), share(target))
