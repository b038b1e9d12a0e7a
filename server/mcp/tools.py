"""Chooses the workflows to serve, and describes each as a tool."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from mcp.types import Tool

from ..analysis.errors import IntentlyError, UsageError
from ..analysis.text import trim
from ..api.arguments import entry_from, invocation_from
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.system.paths import shown
from ..exec.system.secrets import current_secrets, map_texts
from ..exec.workflow import Invocation, WorkflowParameter

# These are the rules of the strictest model APIs, which are narrower than those of MCP.
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LONGEST_NAME = 64
_DIGEST_LENGTH = 8
_JSON_TYPES = {"bool": "boolean", "number": "number"}


def _by_tool_name(entries: list[LibraryEntry]) -> dict[str, LibraryEntry]:
    """A name that would be too long or not unique ends with a digest of the workflow's path."""
    unique = {entry.real_path: entry for entry in entries}.values()
    named = [(_NOT_IN_A_NAME.sub("_", entry.title), entry) for entry in unique]
    counts = Counter(name for name, _ in named)
    tools = {}
    for name, entry in named:
        if counts[name] > 1 or len(name) > _LONGEST_NAME:
            digest = sha256(entry.real_path.encode(errors="surrogatepass")).hexdigest()[:_DIGEST_LENGTH]
            name = f"{name[: _LONGEST_NAME - _DIGEST_LENGTH - 1]}_{digest}"
        tools[name] = entry
    return tools


def _version(entry: LibraryEntry) -> str:
    return entry.text + entry.workflow().loads


class Toolbox:
    """It reads the files at each use, so a workspace's workflow that has changed loses its approval."""

    def __init__(self, targets: Sequence[str], directory: Path) -> None:
        """Raises if a named workflow is missing or has errors."""
        self.directory = directory
        self._targets = targets
        self._versions = {
            entry.path: _version(entry) for entry in (entry_from(target, directory) for target in targets)
        }

    def entries(self) -> dict[str, LibraryEntry]:
        if not self._targets:
            found = Library.around(self.directory).unshadowed
            return _by_tool_name([entry for entry in found if entry.search_root.origin == "user"])
        entries = []
        for target in self._targets:
            # A file that was deleted must not take the other tools with it.
            with suppress(IntentlyError):
                entries.append(entry_from(target, self.directory))
        return _by_tool_name(entries)

    def entry(self, name: str) -> LibraryEntry:
        entry = self.entries().get(name)
        if entry is None:
            raise UsageError(f"There is no tool `{name}`. List the tools again.")
        # A named file runs without approval, and the agent may be able to edit it.
        if entry.search_root.origin == "file" and _version(entry) != self._versions.get(entry.path):
            raise IntentlyError(
                f"{shown(entry.path)} has changed since the server started. "
                "Ask the user to look at the change, and to restart the server."
            )
        return entry


def _property(parameter: WorkflowParameter) -> dict[str, str]:
    sentences = [
        trim(parameter.help or ""),
        "(A path, absolute or from the server's folder.)" if parameter.kind == "path" else "",
        f"(Default: {parameter.default})" if parameter.default else "",
    ]
    description = " ".join(filter(None, sentences))
    schema = {"type": _JSON_TYPES.get(parameter.kind, "string")}
    return schema | {"description": description} if description else schema


def _input_schema(entry: LibraryEntry) -> dict[str, Any]:
    workflow = entry.workflow()
    properties = {parameter.name: _property(parameter) for parameter in workflow.parameters}
    required = [parameter.name for parameter in workflow.parameters if parameter.is_mandatory]
    if workflow.takes_query and "query" not in properties:
        properties = {"query": {"type": "string", "description": "The input to work on."}} | properties
        # As in an editor, a workflow that declares no input may run without one.
        if (workflow.editor_settings or {}).get("input"):
            required.insert(0, "query")
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def described(name: str, entry: LibraryEntry) -> Tool:
    hide = current_secrets().hide
    about = trim(entry.loaded.about) or f"Runs the workflow `{entry.title}`."
    return Tool(name=name, description=hide(about), input_schema=map_texts(_input_schema(entry), hide))


def invocation_for(entry: LibraryEntry, arguments: Mapping[str, Any], directory: Path) -> Invocation:
    # Some models send null for an optional parameter that they do not use.
    args = {name: value for name, value in arguments.items() if value is not None}
    problems = [
        f"- {''.join(f'`{name}`: ' for name in error.path)}{error.message}"
        for error in Draft202012Validator(_input_schema(entry)).iter_errors(args)
    ]
    if problems:
        raise UsageError("\n".join(["The arguments do not fit the tool's schema:", *problems]))
    is_an_arg = any(parameter.name == "query" for parameter in entry.workflow().parameters)
    query = None if is_an_arg else args.pop("query", None)
    return invocation_from(entry, query, args, directory)
