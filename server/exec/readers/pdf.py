"""The text of a PDF."""

import threading
from contextlib import closing

from ...analysis.errors import IntentlyError

# PDFium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()
# PDFium ends lines with CRLF, and puts U+0002 where it joined a line that ended in a hyphen.
_PDFIUM_MARKS = str.maketrans({"\r": None, "\x02": "-"})


def pdf_text(data: bytes) -> str:
    """The pages' text, with an empty line between pages."""
    import pypdfium2

    pages: list[str] = []
    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            for page in document:
                # These are closed here, so that the garbage collector never closes them outside the lock.
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(text.get_text_bounded().translate(_PDFIUM_MARKS).strip())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise IntentlyError("The PDF is encrypted. Save a copy without a password.") from None
        raise IntentlyError("The PDF is damaged. Download or export it again.") from None
    if not any(pages):
        raise IntentlyError("The PDF holds no text. If it is a scan, run OCR on it first.")
    return "\n\n".join(filter(None, pages))
