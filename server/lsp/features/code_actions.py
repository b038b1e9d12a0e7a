"""`textDocument/codeAction`: quick fixes in our languages, and commands to run a workflow in any file."""

from collections.abc import Iterator
from functools import partial

from lsprotocol import types

from ...analysis.features import Edit, Fix
from ...analysis.fitting import line_end_of, with_line_ends
from ...analysis.fixing import is_sound
from ...analysis.interface import Analysis
from ...analysis.messages import tr
from ...analysis.silencing import Silencer
from ..core.diagnostics import converted
from ..core.documents import Document, Snapshot
from ..core.edits import workspace_edit
from ..core.scheduler import Priority
from ..core.session import Session
from ..extensions.evaluations import evaluation_commands
from ..extensions.offers import offered_commands
from ..extensions.samples import sample_commands
from ..extensions.traces import trace_commands
from ..running.runs import CANCEL, Runs

_FIX, _REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite
_MAX_FIXED = 20
# Each fix costs an analysis of the whole file.
_MAX_TRIED_CHARACTERS = 500_000


def _admits(context: types.CodeActionContext, wanted: types.CodeActionKind) -> bool:
    kinds = [kind.value if isinstance(kind, types.CodeActionKind) else kind for kind in context.only or [""]]
    return any(not kind or f"{wanted.value}.".startswith(f"{kind}.") for kind in kinds)


def _is_asked(params: types.CodeActionParams) -> bool:
    """Tells whether the user asked. Editors also ask at each cursor move, to show a light bulb."""
    is_invoked = params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
    return bool(params.context.only) or params.range.start != params.range.end or is_invoked


def _fixes(
    session: Session,
    document: Document,
    params: types.CodeActionParams,
    analysis: Analysis,
    snapshot: Snapshot,
) -> Iterator[types.CodeAction]:
    features, span, line_end = analysis.features, snapshot.span(params.range), line_end_of(snapshot.text)

    def action(fix: Fix) -> types.CodeAction:
        edits = [Edit(edit.span, with_line_ends(edit.text, line_end)) for edit in fix.edits]
        return types.CodeAction(
            fix.title, _FIX, edit=workspace_edit(session, {document.uri: (snapshot, edits)})
        )

    def sound(fixes: list[Fix]) -> list[Fix]:
        return [
            fix
            for fix in fixes
            if is_sound(fix, snapshot.text, analysis, partial(session.analysis_of, document, is_draft=True))
        ]

    silencer = Silencer(snapshot.text, features, session.settings.ignored)
    # Neovim sends the diagnostics of the cursor's whole line.
    marked = [
        span,
        *(snapshot.span(one.range) for one in params.context.diagnostics if one.source == "intently"),
    ]
    late = features.late_diagnostics() if params.context.diagnostics else []
    here = [
        one
        for one in (*analysis.diagnostics, *late)
        if any(one.span.start <= place.end and place.start <= one.span.end for place in marked)
    ]
    for diagnostic in silencer.shown(here)[
        : max(min(_MAX_FIXED, _MAX_TRIED_CHARACTERS // (len(snapshot.text) + 1)), 1)
    ]:
        fixes = sound(features.fixes(diagnostic))
        for fix in filter(None, [*fixes, silencer.fix_for(diagnostic)]):
            offered = action(fix)
            offered.diagnostics = [converted(diagnostic, snapshot)]
            offered.is_preferred = fix in fixes[:1] and diagnostic.severity != "hint" and not fix.is_drastic
            yield offered
    # Adding an `llmexcept` fixes no diagnostic, but people look for it among the quick fixes.
    yield from (action(fix) for fix in sound(features.improvements(span.start)))


def register(session: Session, runs: Runs) -> None:
    @session.server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[_FIX, _REWRITE])
    )
    async def code_action(params: types.CodeActionParams) -> list[types.Command | types.CodeAction]:
        document = session.documents.get(params.text_document.uri)
        if document is None:
            return []
        actions: list[types.Command | types.CodeAction] = []
        if (
            session.capabilities.action_literals
            and _admits(params.context, _FIX)
            and not document.snapshot.is_in_doubt
        ):
            fixes = await session.answer(
                params.text_document,
                lambda analysis, snapshot: list(_fixes(session, document, params, analysis, snapshot)),
            )
            actions += fixes or ()
        if not (_is_asked(params) and _admits(params.context, _REWRITE)):
            return actions
        commands = await session.scheduler.submit(
            lambda: [
                *offered_commands(session, document.uri, params.range),
                *sample_commands(session, document, params.range),
                *evaluation_commands(session, document),
                *trace_commands(document.path if document.may_be_ours else None),
            ],
            Priority.DOCUMENT,
        )
        commands += [types.Command(tr("intently: cancel"), CANCEL)] if runs.are_active else []
        # Some editors misread a code action that holds a command, so bare commands are safer. But a bare
        # command has no kind, and an editor that filters by kind would drop it.
        if not params.context.only:
            return [*actions, *commands]
        return [
            *actions,
            *(types.CodeAction(command.title, _REWRITE, command=command) for command in commands),
        ]
