"""Tells from a file's first bytes that it is not UTF-8 text."""

import codecs
import re

_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_WIDE_TEXT = re.compile(rb"\0?(?:[\t-~]\0){8}")
# git searches this far for a NUL too. A log with a stray NUL later in the file still counts as text.
_PROBE_BYTES = 8000


def is_wide(data: bytes) -> bool:
    """Whether this is UTF-16 or UTF-32. Without a BOM, UTF-16 can pass for UTF-8 with many NULs."""
    return data.startswith(_WIDE_BOMS) or _WIDE_TEXT.match(data) is not None


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:_PROBE_BYTES] and not is_wide(data)
