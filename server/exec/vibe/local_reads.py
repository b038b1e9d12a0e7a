"""The operators that only read this machine's files. A run and `intently preview` share them."""

import json
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.text import is_web_address, quoted, trim
from ...analysis.vibe.evaluation.candidates import OperatorRequest
from ...analysis.vibe.operators.inspect import verdicts
from ...analysis.vibe.values import StepError, Value, each_of, items_of
from ..readers.documents import read_text
from ..readers.images import is_base64_image
from ..system.files import reason_of
from ..system.paths import exists, is_file, is_folder
from ..system.written_paths import expanded, resolve
from ..trust.approval import Approval, NeedsApproval


class LocalReads:
    def __init__(
        self, directory: Path, approval: Approval, buffer: Callable[[Path], str | None] = lambda _: None
    ) -> None:
        self.directory = directory
        self._approval = approval
        self._buffer = buffer
        self._warnings: SimpleQueue[str] = SimpleQueue()

    def warn(self, message: str) -> None:
        """Keeps the message for `take_warnings`, because a read happens in another thread."""
        self._warnings.put(message)

    def take_warnings(self) -> list[str]:
        return [self._warnings.get() for _ in range(self._warnings.qsize())]

    def answer(self, request: OperatorRequest) -> Value | None:
        """Returns None if the operator does more than read local files."""
        value, arguments = request.value, request.arguments
        match request.operator.name:
            case "is":
                return verdicts(value, arguments, self._exists)
            case "resolve":
                return each_of(value, lambda item: self._resolved(item, arguments.first))
            case "fetch" if not any(map(is_web_address, items_of(value))):
                return each_of(value, self.fetched)
            case "text":
                return each_of(value, self._text)
            case "scan":
                return tuple(path for item in items_of(value) for path in self._scan(item))
            case "ast":
                outlines = (self._outline(item, arguments.first) for item in items_of(value))
                kept = tuple(
                    json.dumps(outline, ensure_ascii=False, separators=(",", ":"))
                    for outline in outlines
                    if outline is not None
                )
                return "".join(kept) if isinstance(value, str) else kept
        return None

    def resolve(self, item: str) -> Path | None:
        self._require_to_look(item)
        return resolve(item, self.directory)

    def _require_to_look(self, item: str) -> None:
        if not self._approval.is_granted:
            self._approval.require_to_look(expanded(trim(item), self.directory), self.directory)

    def _exists(self, item: str) -> bool:
        self._require_to_look(item)
        return bool(item) and (exists(self.directory / item) or self._is_open(self.directory / item))

    def _is_open(self, path: Path) -> bool:
        """A new file may have a buffer and nothing on disk yet."""
        return "\0" not in str(path) and self._buffer(path) is not None

    def file_at(self, item: str) -> Path | None:
        path = self.resolve(item)
        return path if path and (is_file(path) or self._is_open(path)) else None

    def _resolved(self, item: str, kind: str) -> str:
        path = self.resolve(item)
        is_of_kind = {"dir": is_folder, "file": is_file}.get(kind, exists)
        return str(path) if path and is_of_kind(path) else ""

    def fetched(self, item: str) -> str:
        return str(self.file_at(item) or item)

    def _text(self, item: str) -> str:
        if is_base64_image(item):
            return item
        path = self.file_at(item)
        if path is None:
            return self._text_without_file(item)
        self._approval.require_to_read(path)
        text = read_text(path, self.warn, self._buffer(path))
        if "\ufffd" in text:
            # The language makes `text` accept a file in another encoding, so we can only warn.
            self.warn(
                tr("{item} seems not to be UTF-8, so text is lost. Save it as UTF-8.", item=quoted(item, 200))
            )
        return text

    def _text_without_file(self, item: str) -> str:
        if any(sign in item.lower() for sign in ("<html", "<!doctype", "</div>")):
            from ..readers.pages import render_html

            return render_html(
                item, lambda message: self.warn(tr("The page was not read whole. {message}", message=message))
            )
        if is_web_address(item):
            raise StepError(tr("`text` reads files, but got a URL. Put `fetch` before it."))
        if self._resolved(item, "dir"):
            raise StepError(
                tr("`text` reads files, but {item} is a folder. Put `scan` before it.", item=quoted(item))
            )
        raise StepError(
            tr(
                "`text` found no file {item}. Relative paths start at {directory}.",
                item=quoted(item),
                directory=self.directory,
            )
        )

    def _scan(self, item: str) -> list[str]:
        from ..readers.scan import files_below

        folder = self._resolved(item, "dir")
        if not folder:
            raise StepError(
                tr(
                    "`scan` found no folder {item}. Relative paths start at {directory}.",
                    item=quoted(item),
                    directory=self.directory,
                )
            )
        self._approval.require_to_read(Path(folder))
        return files_below(Path(folder))

    def _outline(self, item: str, mode: str) -> dict[str, object] | None:
        from ..readers.outline import is_supported, outline_file, outline_source

        if mode not in ("brief", "full"):
            return outline_source(item, mode)
        try:
            return outline_file(item, self._text(item), mode == "full") if is_supported(item) else None
        except NeedsApproval:
            raise
        except IntentlyError as error:
            self.warn(tr("`ast` left out {item}. {error}", item=quoted(item, 200), error=error))
            return None

    def bytes_at(self, path: Path) -> bytes:
        self._approval.require_to_read(path)
        try:
            return path.read_bytes()
        except OSError as error:
            raise IntentlyError(
                tr("Could not read {path}: {reason}.", path=path, reason=reason_of(error))
            ) from None
