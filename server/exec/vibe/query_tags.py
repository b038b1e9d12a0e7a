"""The values of the `query_*` tags."""

import base64
import os
from pathlib import Path

from ...analysis.config.model import Config
from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.text import is_web_address, quoted, trim
from ...analysis.vibe.evaluation.inputs import first_line
from ..host import Host
from ..readers.images import image_as_base64, is_base64_image
from ..system.paths import exists, is_folder, is_on_another_host, path_of_uri
from ..system.threads import in_thread
from ..trust.approval import Approval
from .local_reads import LocalReads
from .operators import downloaded

PROJECT_MARKERS = (".git", ".hg", "Cargo.toml", "package.json", "go.mod", "pom.xml", "build.gradle", ".idea")
# No tokenizer is available offline. This is about the ratio of cl100k for prose and code.
_BYTES_PER_TOKEN = 4
# Windows would take a comment of C for a network path.
_COMMENTS = ("#", "//") if os.name == "nt" else ("#",)


def path_lines(text: str) -> list[str]:
    lines = (trim(line) for line in text.split("\n"))
    kept = (line for line in lines if line not in ("", "cut", "copy") and not line.startswith(_COMMENTS))
    return [_decoded(line) if line.startswith("file://") else line for line in kept]


def _decoded(uri: str) -> str:
    try:
        return path_of_uri(uri)
    except ValueError:
        return uri


def _project_around(query: str, reads: LocalReads) -> str:
    start = reads.resolve(next(iter(path_lines(query)), ""))
    if start is None or not exists(start):
        return ""
    for folder in [start, *start.parents] if is_folder(start) else start.parents:
        if any(exists(folder / marker) for marker in PROJECT_MARKERS):
            return str(folder)
        if folder == Path.home().resolve():
            break
    return ""


def query_text(name: str, query: str) -> str:
    """Returns the value of a tag that depends on the query alone."""
    return first_line(query) if name == "query_line" else query


def local_query_tag(name: str, query: str, reads: LocalReads) -> str | None:
    """Returns None if the tag needs the clipboard or the network."""
    match name:
        case "query" | "query_raw" | "query_prompt" | "query_line":
            return query_text(name, query)
        case "query_file_path":
            return str(next(filter(None, map(reads.file_at, path_lines(query))), ""))
        case "query_project_path":
            return _project_around(query, reads)
        case "query_image" if not is_web_address(trim(query)):
            return _image(trim(query), reads)
    return None


def _image(source: str, reads: LocalReads) -> str:
    if not source:
        return ""
    path = reads.file_at(source)
    if path is None and not is_base64_image(source):
        raise IntentlyError(
            tr("`query_image` needs an image's URL, path or base64, not {source}.", source=quoted(source, 80))
        )
    data = reads.bytes_at(path) if path else base64.b64decode(source)
    try:
        return image_as_base64(
            data, lambda message: reads.warn(tr("The image was not read whole. {message}", message=message))
        )
    except IntentlyError as error:
        raise IntentlyError(
            tr("`query_image` cannot use {source}. {error}", source=quoted(source, 80), error=error)
        ) from None


class QueryTags:
    def __init__(self, query: str, reads: LocalReads, config: Config, approval: Approval, host: Host) -> None:
        self.query = query
        self._reads = reads
        self._config = config
        self._approval = approval
        self._host = host

    async def value(self, name: str) -> str:
        value = await self._value(name)
        for warning in self._reads.take_warnings():
            self._host.warn(warning)
        return value

    async def _value(self, name: str) -> str:
        local = await in_thread(lambda: local_query_tag(name, self.query, self._reads))
        if local is not None:
            return local
        match name:
            case "query_image":
                path = await downloaded(trim(self.query), self._approval)
                return await in_thread(lambda: _image(path, self._reads))
            case "query_clipboard_text":
                return await self._host.read_clipboard()
            case "query_clipboard_image":
                return await _copied_image()
            case "query_clipboard_path":
                return "\n".join(await _copied_files() or path_lines(await self._host.read_clipboard()))
        return await self._anything_copied()

    async def _anything_copied(self) -> str:
        text = await self._host.read_clipboard()
        window = max((node.num_ctx or 0 for node in self._config.nodes), default=0)
        if window and len(text.encode()) > window * _BYTES_PER_TOKEN:
            self._host.warn(
                tr(
                    "The clipboard's text exceeds the largest `num_ctx` ({window:,}), so `query_clipboard` "
                    "is empty.",
                    window=window,
                )
            )
            return ""
        paths = path_lines(text)
        directory = self._reads.directory
        if any(exists(directory / one) for one in paths if not is_on_another_host(Path(one), directory)):
            return "\n".join(paths)
        return text or "\n".join(await _copied_files()) or await _copied_image()


async def _copied_files() -> list[str]:
    from ..desktop.clipboard import read_files

    return await in_thread(read_files)


async def _copied_image() -> str:
    from ..desktop.clipboard import read_image

    png = await in_thread(read_image)
    return base64.b64encode(png or b"").decode()
