"""`textDocument/completion`."""

from lsprotocol import types

from ...analysis.interface import Analysis, Completion
from ..core.capabilities import Capabilities
from ..core.documents import Snapshot
from ..core.scheduler import Priority
from ..core.session import Session

_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "variable": types.CompletionItemKind.Variable,
    "function": types.CompletionItemKind.Function,
    "method": types.CompletionItemKind.Method,
    "field": types.CompletionItemKind.Field,
    "class": types.CompletionItemKind.Class,
    "module": types.CompletionItemKind.Module,
    "keyword": types.CompletionItemKind.Keyword,
    "snippet": types.CompletionItemKind.Snippet,
}


def _converted(
    completion: Completion, rank: int, snapshot: Snapshot, capabilities: Capabilities
) -> types.CompletionItem:
    snippet = completion.snippet if capabilities.snippets else None
    documentation: str | types.MarkupContent = completion.documentation
    if capabilities.markdown_in_completions:
        documentation = types.MarkupContent(kind=types.MarkupKind.Markdown, value=completion.documentation)
    return types.CompletionItem(
        label=completion.label,
        kind=_KINDS[completion.kind],
        detail=completion.detail or None,
        documentation=documentation if completion.documentation else None,
        filter_text=completion.filter_text,
        sort_text=f"{rank:05}",
        insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
        text_edit=types.TextEdit(
            range=snapshot.range(completion.replaces), new_text=snippet or completion.text
        ),
    )


def register(session: Session) -> None:
    options = types.CompletionOptions(trigger_characters=list("{|: '\".$@#"))

    @session.server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def completion(params: types.CompletionParams) -> types.CompletionList | None:
        is_unasked = bool(params.context and params.context.trigger_character)

        def complete(analysis: Analysis, snapshot: Snapshot) -> types.CompletionList | None:
            offset = snapshot.offset(params.position)
            if snapshot.is_in_doubt or (is_unasked and not analysis.opens_completion(offset)):
                return None
            found = [item for item in analysis.complete(offset) if item.text or session.capabilities.snippets]
            items = [
                _converted(item, rank, snapshot, session.capabilities) for rank, item in enumerate(found)
            ]
            return types.CompletionList(is_incomplete=False, items=items)

        # The editor filters the list by what the user types meanwhile, and does not ask again.
        return await session.answer(params.text_document, complete, Priority.CURSOR, outlives_edits=True)
