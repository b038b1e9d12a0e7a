"""`file`: text files inside the sandbox. An open file is read from the editor's buffer."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from .....analysis.errors import IntentlyError
from .....analysis.messages import tr
from .....analysis.text import counted
from ....system import paths
from ....system.encodings import is_binary, is_wide
from ....system.files import reason_of, write_file
from ...faults import Fault
from ..sandbox import Sandbox
from ..values.arguments import as_int, as_list, as_text
from .text_format import in_format_of, normalised, with_line_ends_of

_SOURCE_SUFFIXES = (".py", ".ibci", ".c", ".cpp", ".js", ".ts", ".java", ".go", ".rs")
_NAMES_IN_WARNING = 5
_START_BYTES = 1 << 16


class _BinaryFile(Fault):
    pass


class Files:
    def __init__(
        self,
        sandbox: Sandbox,
        approve: Callable[[str], None],
        buffer: Callable[[Path], str | None],
        write_buffer: Callable[[Path, str], None],
        warn: Callable[[str], None],
    ) -> None:
        self._warn = warn
        self._sandbox = sandbox
        self._approve = approve
        self._buffer = buffer
        self._write_buffer = write_buffer

    def read(self, path: object) -> str:
        return self._text(self._sandbox.path(path))

    def write(self, path: object, text: object) -> None:
        target, content = self._sandbox.path(path, writes=True), as_text(text, tr("text to write"))
        self._approve(tr("write {path}", path=target))
        if (buffer := self._buffer(target)) is not None:
            self._write_buffer(target, in_format_of(buffer, content))
            return
        with suppress(Fault):
            content = in_format_of(_stored_text(target), content)
        _store(target, content)

    def append(self, path: object, text: object) -> None:
        target, content = self._sandbox.path(path, writes=True), as_text(text, tr("text to append"))
        self._approve(tr("write {path}", path=target))
        if (buffer := self._buffer(target)) is not None:
            self._write_buffer(target, buffer + with_line_ends_of(buffer, content))
        else:
            _store(target, with_line_ends_of(_stored_start(target), content), append=True)

    def make_dirs(self, path: object) -> None:
        target = self._sandbox.path(path, writes=True)
        self._approve(tr("make the folder {path}", path=target))
        try:
            target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            is_taken = isinstance(error, FileExistsError | NotADirectoryError)
            cause = tr("a file is in its place. Choose another path") if is_taken else error.strerror
            raise Fault(tr("Could not make the folder {path}: {cause}.", path=target, cause=cause)) from None

    def exists(self, path: object) -> bool:
        text = as_text(path, "path")
        try:
            target = self._sandbox.path(text)
        except Fault:
            return False
        return paths.exists(target) or self._buffer(target) is not None

    def remove(self, path: object) -> None:
        text = as_text(path, "path")
        try:
            target = self._sandbox.path_to_remove(text)
        except Fault:
            return
        if os.path.lexists(target):
            self._approve(tr("remove {path}", path=target))
            with suppress(OSError):
                target.unlink()

    def get_line_count(self, path: object) -> int:
        target = self._sandbox.path(path)
        try:
            return len(_lines(self._text(target)))
        except Fault as fault:
            if paths.is_file(target) and not isinstance(fault, _BinaryFile):
                self._warn(tr("`get_line_count` gives 0. {fault}", fault=fault))
            return 0

    def get_file_size(self, path: object) -> int:
        target = self._sandbox.path(path)
        if (text := self._buffer(target)) is not None:
            return len(text.encode(errors="replace"))
        try:
            return target.stat().st_size
        except OSError:
            return -1

    def read_lines_range(self, path: object, first: object, last: object) -> list[str]:
        start, stop = max(as_int(first, tr("first line")) - 1, 0), max(as_int(last, tr("last line")), 0)
        return [line.rstrip() for line in _lines(self.read(path))[start:stop]]

    def list_files_recursive(self, folder: object, suffixes: object) -> list[str]:
        return [name for name, _ in self._walk(folder, suffixes)]

    def search_in_files(self, folder: object, regex: object, suffixes: object) -> list[dict[str, object]]:
        try:
            pattern = re.compile(as_text(regex, "regex"))
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            raise Fault(
                tr("The regex is not valid: {error}. Correct it, or escape that character.", error=error)
            ) from None
        found: list[dict[str, object]] = []
        skipped = []
        for name, target in self._walk(folder, suffixes):
            try:
                lines = _lines(self._text(target))
            except _BinaryFile:
                continue
            except Fault:
                skipped.append(name)
                continue
            found += (
                {"path": name, "line": number, "content": line.strip()}
                for number, line in enumerate(lines, 1)
                if pattern.search(line)
            )
        if skipped:
            names = ", ".join(skipped[:_NAMES_IN_WARNING]) + (", …" if skipped[_NAMES_IN_WARNING:] else "")
            self._warn(
                tr(
                    "The search left out {files} that cannot be read as UTF-8 text: {names}. "
                    "Check the encoding and the permissions.",
                    files=counted(len(skipped), "file"),
                    names=names,
                )
            )
        return found

    def find_todos(self, folder: object) -> list[dict[str, object]]:
        # The end of a line is white space too.
        return self.search_in_files(folder, r"TODO(?:[:\s]|$)", _SOURCE_SUFFIXES)

    def _text(self, path: Path) -> str:
        text = self._buffer(path)
        return normalised(_stored_text(path) if text is None else text)

    def _walk(self, folder: object, suffixes: object) -> Iterator[tuple[str, Path]]:
        """Yields each file's name below the folder, and its real path. Without suffixes, it yields all."""
        top = self._sandbox.path(folder)
        endings = tuple(as_text(suffix, "suffix") for suffix in as_list(suffixes, "suffixes")) or ("",)
        if not paths.is_folder(top):
            raise Fault(tr("{path} is not a folder. Paths start at the entry file's folder.", path=top))
        for parent, folders, names in os.walk(top):
            folders.sort()
            for file in [Path(parent, name) for name in sorted(names) if name.endswith(endings)]:
                try:
                    target = self._sandbox.path(str(file))
                except Fault:
                    continue
                if paths.is_file(target):
                    yield file.relative_to(top).as_posix(), target


def _store(path: Path, text: str, append: bool = False) -> None:
    try:
        write_file(path, text, append)
    except IntentlyError as error:
        raise Fault(str(error)) from None
    except UnicodeEncodeError:
        raise Fault(
            tr("Could not write {path}: the text holds a lone surrogate. Remove it.", path=path)
        ) from None


def _stored_start(path: Path) -> str:
    """Reads only the start, so that an append takes the same time however long the file is."""
    data = b""
    if paths.is_file(path):
        with suppress(OSError), path.open("rb") as file:
            data = file.read(_START_BYTES)
    if is_wide(data):
        raise Fault(tr("Could not append to {path}: it is not UTF-8 text. Save it as UTF-8.", path=path))
    # The cut may have split a CRLF.
    return (data.removesuffix(b"\r") if len(data) == _START_BYTES else data).decode(errors="replace")


def _stored_text(path: Path) -> str:
    # Reading a pipe or a device might never end.
    if paths.exists(path) and not paths.is_file(path):
        raise Fault(tr("Could not read {path}: it is not a regular file.", path=path))
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise Fault(tr("{path} does not exist. Paths start at the entry file's folder.", path=path)) from None
    except OSError as error:
        raise Fault(tr("Could not read {path}: {reason}.", path=path, reason=reason_of(error))) from None
    with suppress(UnicodeDecodeError):
        if not is_wide(data):
            return data.decode()
    kind = _BinaryFile if is_binary(data) else Fault
    raise kind(tr("Could not read {path}: it is not UTF-8 text. Save it as UTF-8.", path=path))


def _lines(text: str) -> list[str]:
    # `splitlines` would also break at a form feed and similar characters, which no editor does.
    return text.removesuffix("\n").split("\n") if text else []
