"""`textDocument/codeLens`."""

from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from ...analysis.features import Lens
from ...analysis.interface import Analysis
from ...analysis.messages import tr
from ...analysis.samples import QUERY, Sample
from ...analysis.text import printable, shorten
from ..core.documents import Snapshot
from ..core.session import Session
from ..extensions.debugging import DEBUG_FILE
from ..extensions.evaluations import EVALUATE
from ..extensions.previews import PREVIEW
from ..extensions.samples import SET_SAMPLE, SampleArguments
from ..running.runs import RUN_FILE, FileArguments


def _sample_title(name: str, samples: Mapping[str, Sample]) -> str:
    sample = samples.get(name)
    if sample is None:
        return tr("Set a sample for {name}", name=printable(name)) if name else tr("Set a sample")
    shown = Path(sample.path).name if sample.path else f"“{shorten(' '.join(sample.text.split()), 30)}”"
    # VS Code draws `$(name)` in a title as an icon.
    return tr("Sample: {sample}", sample=printable(shown).replace("$(", "$ ("))


def _command(lens: Lens, uri: str, analysis: Analysis) -> types.Command:
    if lens.action == "sample":
        name = next(iter(analysis.features.sample_names), QUERY)
        title = _sample_title(name, analysis.features.samples.by_name)
        return types.Command(title, SET_SAMPLE, arguments=[SampleArguments(uri, name)])
    if lens.action == "evaluate":
        return types.Command(tr("Evaluate"), EVALUATE, arguments=[FileArguments(uri)])
    title = {"run": tr("Run"), "preview": tr("Preview"), "run up to": tr("Run up to this step")}[lens.action]
    command = PREVIEW if lens.action == "preview" else RUN_FILE
    return types.Command(title, command, arguments=[FileArguments(uri, lens.step)])


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        def find(analysis: Analysis, snapshot: Snapshot) -> list[types.CodeLens]:
            uri, lenses = params.text_document.uri, []
            for lens in analysis.features.lenses():
                commands = [_command(lens, uri, analysis)]
                if lens.action == "run" and "debug" in session.capabilities.extensions:
                    commands.append(types.Command(tr("Debug"), DEBUG_FILE, arguments=[FileArguments(uri)]))
                lenses += [types.CodeLens(snapshot.range(lens.span), command) for command in commands]
            return lenses

        return await session.answer(params.text_document, find) if session.settings.shows_lenses else None
