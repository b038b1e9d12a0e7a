"""The `text` operator, which extracts the text from a file of any supported kind."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..system.encodings import is_binary, is_wide
from ..system.files import reason_of
from .images import has_image_signature, image_as_base64
from .pages import render_html
from .pdf import pdf_text

HTML_EXTENSIONS = (".html", ".htm", ".xhtml")

_HEIC = re.compile(rb"....ftyp(hei[cx]|mif1)", re.DOTALL)


def read_text(path: Path, warn: Callable[[str], None], buffer: str | None = None) -> str:
    """Returns the file's text. `buffer` is the editor's unsaved text, which replaces the bytes on disk.

    `warn` is told what a person would see in the file that the text lacks.
    """

    def warn_of_file(message: str) -> None:
        warn(tr("{path} was not read whole. {message}", path=path, message=message))

    is_html = path.suffix.lower() in HTML_EXTENSIONS
    try:
        if buffer is None:
            return _text_of(_read_bytes(path), is_html, warn_of_file)
        text = buffer.removeprefix("\ufeff")
        return render_html(text, warn_of_file) if is_html else text
    except IntentlyError as error:
        raise IntentlyError(tr("Could not read {path}. {error}", path=path, error=error)) from None


def _read_bytes(path: Path) -> bytes:
    try:
        # Reading a pipe or a device might never end, or might consume the language server's own input.
        if path.exists() and not path.is_file():
            raise IntentlyError(tr("It is not a regular file. For the files of a folder, use `scan` first."))
        return path.read_bytes()
    except FileNotFoundError:
        raise IntentlyError(tr("The file does not exist. Check the path.")) from None
    except OSError as error:
        if os.name == "nt" and isinstance(error, PermissionError):
            raise IntentlyError(tr("The file cannot be read: {reason}.", reason=reason_of(error))) from None
        raise IntentlyError(
            tr("{cause}. Check the path and its permissions.", cause=error.strerror)
        ) from None


def _text_of(data: bytes, is_html: bool, warn: Callable[[str], None]) -> str:
    if has_image_signature(data):
        return image_as_base64(data, warn)
    if data.startswith(b"%PDF"):
        return pdf_text(data, warn)
    if _HEIC.match(data):
        raise IntentlyError(tr("It is a HEIC photo. Export it as JPEG."))
    if is_wide(data):
        raise IntentlyError(tr("It is UTF-16 or UTF-32 text. Save it as UTF-8."))
    if is_binary(data):
        raise IntentlyError(
            tr("It is a binary file, or UTF-16 text. Give UTF-8 text, HTML, a PDF or an image.")
        )
    return render_html(data, warn) if is_html else data.decode("utf-8-sig", errors="replace")
