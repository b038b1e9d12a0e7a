"""Asks the editor to report changes on disk to the sample files that open documents name."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PureWindowsPath

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from .session import Session

_METHOD = types.WORKSPACE_DID_CHANGE_WATCHED_FILES


def _pattern(path: str) -> str:
    """Editors differ in how they escape a glob's signs, so each of those signs matches any text."""
    return "**/" + re.sub(r"[^\w. -]", "*", PureWindowsPath(path).name)


class SampleWatcher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._patterns: set[str] = set()

    def watch_only(self, paths: Iterable[str]) -> None:
        wanted = set(map(_pattern, paths)) if self._session.capabilities.watches_files else set()
        for pattern in wanted ^ self._patterns:
            self._session.spawn(self._switch(pattern, pattern in wanted))
        self._patterns = wanted

    async def _switch(self, pattern: str, is_on: bool) -> None:
        server, id_ = self._session.server, f"sample {pattern}"
        with suppress(JsonRpcException):
            if is_on:
                options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
                added = types.Registration(id_, _METHOD, options)
                await server.client_register_capability_async(types.RegistrationParams([added]))
            else:
                removed = types.Unregistration(id_, _METHOD)
                await server.client_unregister_capability_async(types.UnregistrationParams([removed]))
