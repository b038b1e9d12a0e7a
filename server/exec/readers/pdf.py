"""The text of a PDF."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr, tr_plural

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage, PdfTextPage

# PDFium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()
# PDFium ends lines with CRLF, and puts U+0002 where it joined a line that ended in a hyphen.
_PDFIUM_MARKS = str.maketrans({"\r": None, "\x02": "-"})
_STAMP_CHARACTERS = 200
"""A scanner may add this much text to a picture of a page, such as a date or a page number."""
_LISTED_PAGES = 10
_MAY_HOLD_A_POWER = re.compile(r"(?<=[0-9])[-−]?[0-9]")


def pdf_text(data: bytes, warn: Callable[[str], None]) -> str:
    """The pages' text, with an empty line between pages."""
    import pypdfium2

    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            return _document_text(document, warn)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise IntentlyError(tr("The PDF is encrypted. Save a copy without a password.")) from None
        raise IntentlyError(tr("The PDF is damaged. Download or export it again.")) from None


def _document_text(document: PdfDocument, warn: Callable[[str], None]) -> str:
    from pypdfium2 import raw

    from .pdf_annotations import annotation_lines

    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        warn(tr("It is an XFA form, whose content cannot be read. Print it to a new PDF."))
    else:
        document.init_forms()
    if document.count_attachments():
        warn(tr("Its attached files are not read. Save them, and read each one."))
    pages: list[str] = []
    scanned: list[str] = []
    for number, page in enumerate(document, 1):
        # These are closed here, so that the garbage collector never closes them outside the lock.
        with closing(page), closing(page.get_textpage()) as text:
            printed = _with_powers(text).translate(_PDFIUM_MARKS).strip()
            pages.append("\n".join(filter(None, [printed, *annotation_lines(page, text)])))
            if _is_picture(page, printed):
                scanned.append(str(number))
    if not any(pages):
        raise IntentlyError(tr("The PDF holds no text. If it is a scan, run OCR on it first."))
    if scanned:
        listed = ", ".join(scanned[:_LISTED_PAGES]) + (tr(" and more") if scanned[_LISTED_PAGES:] else "")
        warn(
            tr_plural(
                "Page {pages} is a picture, and text in a picture is not read. "
                "If it is a scan, run OCR on it first.",
                "Pages {pages} are pictures, and text in a picture is not read. "
                "If it is a scan, run OCR on it first.",
                len(scanned),
                pages=listed,
            )
        )
    return "\n\n".join(filter(None, pages))


def _is_picture(page: PdfPage, printed: str) -> bool:
    from pypdfium2 import raw

    if not printed:
        return bool(raw.FPDFPage_CountObjects(page))
    if len(printed) > _STAMP_CHARACTERS:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _with_powers(text: PdfTextPage) -> str:
    """Puts `^` before a raised digit that follows a digit, because `106` is not ten to the sixth."""
    from pypdfium2 import raw

    shown: str = text.get_text_bounded()
    if len(shown) != text.count_chars():
        return shown  # Some characters are off the page, so the positions would not match.

    def marked(found: re.Match[str]) -> str:
        before, digit = (text.get_charbox(index) for index in (found.start() - 1, found.end() - 1))
        is_upright = not raw.FPDFText_GetCharAngle(text, found.end() - 1)
        # Old-style digits differ in height, but none starts this far above another's foot and ends higher.
        is_raised = digit[1] > before[1] + 0.4 * (before[3] - before[1]) and digit[3] > before[3]
        return "^" * (is_upright and is_raised) + found[0]

    return _MAY_HOLD_A_POWER.sub(marked, shown)
