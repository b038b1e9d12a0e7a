"""What the editor says it can do."""

from dataclasses import dataclass
from typing import Any

from lsprotocol import types

_REFRESHED = {"inlayHint": "inlay_hint", "codeLens": "code_lens"}


@dataclass(frozen=True)
class Capabilities:
    snippets: bool = False
    markdown_in_completions: bool = False
    markdown_in_hovers: bool = True
    versioned_edits: bool = False
    show_document: bool = False
    progress: bool = False
    watches_files: bool = False
    gives_settings: bool = False
    nested_symbols: bool = False
    action_literals: bool = False
    refreshes: frozenset[str] = frozenset()
    """The features that the editor requests again when the server asks it to refresh them."""
    extensions: frozenset[str] = frozenset()
    """The custom requests that the editor answers. They are described in docs/protocol.md."""


def capabilities_of(capabilities: types.ClientCapabilities, client: str = "") -> Capabilities:
    def get(path: str) -> Any:
        found: Any = capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    item = "text_document.completion.completion_item"
    markdown = types.MarkupKind.Markdown
    ours = capabilities.experimental.get("intently") if isinstance(capabilities.experimental, dict) else None
    return Capabilities(
        snippets=bool(get(f"{item}.snippet_support")),
        markdown_in_completions=markdown in (get(f"{item}.documentation_format") or []),
        markdown_in_hovers=markdown in (get("text_document.hover.content_format") or [markdown]),
        versioned_edits=bool(get("workspace.workspace_edit.document_changes")),
        # Helix answers the request, but does not announce it.
        show_document=bool(get("window.show_document.support")) or client == "helix",
        progress=bool(get("window.work_done_progress")),
        watches_files=bool(get("workspace.did_change_watched_files.dynamic_registration")),
        gives_settings=bool(get("workspace.configuration")),
        nested_symbols=bool(get("text_document.document_symbol.hierarchical_document_symbol_support")),
        action_literals=bool(get("text_document.code_action.code_action_literal_support")),
        refreshes=frozenset(
            name for name, key in _REFRESHED.items() if get(f"workspace.{key}.refresh_support")
        ),
        extensions=frozenset(filter(ours.get, ours)) if isinstance(ours, dict) else frozenset(),
    )
