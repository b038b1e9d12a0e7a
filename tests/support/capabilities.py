"""What editors say that they can do.

pytest-lsp has no JetBrains, and its VS Code is 1.65. `vscode_capabilities.json` is what
`computeClientCapabilities` gives in vscode-languageclient 12.0.0, the library of our extension.
`lsp4ij_capabilities.json` is the part of LSP4IJ's that concerns us.
"""

import json
from pathlib import Path

from lsprotocol import types
from lsprotocol.converters import get_converter
from pytest_lsp import client_capabilities

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
EXTENSIONS = ("input", "confirm", "clipboard", "showResult", "output", "reviewEdit", "stream", "changed")


def declared_by(client):
    return json.loads(Path(__file__).with_name(f"{client}_capabilities.json").read_bytes())


def capabilities(profile, encoding):
    """`plain` is VS Code without our extension, and `extended` with it."""
    if profile == "bare":
        return types.ClientCapabilities()
    if profile not in ("plain", "unversioned", "extended", "lsp4ij"):
        return client_capabilities(profile)
    declared = declared_by("lsp4ij" if profile == "lsp4ij" else "vscode")
    found = get_converter().structure(declared, types.ClientCapabilities)
    found.general.position_encodings = [encoding]
    found.workspace.workspace_edit.document_changes = profile != "unversioned"
    found.experimental = {"intently": dict.fromkeys(EXTENSIONS, True)} if profile == "extended" else None
    return found
