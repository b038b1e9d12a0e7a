"""Scratch files for the editor to open, because LSP has no request that shows a text or asks for one."""

import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...exec.system.files import write_file
from ...exec.system.settings import cache_folder
from .session import Session

KEPT_SECONDS = 7 * 24 * 3600


def scratch_folder() -> Path:
    return cache_folder() / "scratch"


def scratch_file(name: str, text: str) -> Path:
    root = scratch_folder()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in root.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(old)
    path = Path(tempfile.mkdtemp(dir=root), re.sub(r"[^\w.]+", "-", name)[-60:])
    write_file(path, text)
    return path


async def open_in_editor(session: Session, path: Path, takes_focus: bool = True) -> bool:
    if not session.capabilities.show_document:
        return False
    start = types.Position(line=0, character=0)
    # JetBrains' client never answers a request without a selection.
    params = types.ShowDocumentParams(
        uri=path.as_uri(), take_focus=takes_focus, selection=types.Range(start=start, end=start)
    )
    with suppress(JsonRpcException):
        return (await session.server.window_show_document_async(params)).success
    return False
