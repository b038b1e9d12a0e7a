"""Converts between a file as it is saved and its text as the analysis sees it."""

import re
from bisect import bisect_left

from ...text import Span


class Offsets:
    def __init__(self, text: str) -> None:
        self._has_bom = text[:1] == "\ufeff"
        # The analysis sees no BOM, and no CR before an LF.
        skipped = re.finditer("\\A\ufeff|\r(?=\n)", text) if self._has_bom or "\r" in text else ()
        self._skipped = [found.start() for found in skipped]
        self.is_identity = not self._skipped

    def inward(self, offset: int) -> int:
        return offset - bisect_left(self._skipped, offset)

    def outward(self, span: Span) -> Span:
        return Span(self._moved(span.start), self._moved(span.end)) if self._skipped else span

    def _moved(self, offset: int) -> int:
        count = bisect_left(range(len(self._skipped)), offset, key=lambda index: self._skipped[index] - index)
        return offset + count + (offset == 0 and self._has_bom)
