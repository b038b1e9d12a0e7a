"""A document's latest changes, kept so that one that arrives late can be put in its place.

Versions may skip numbers, so a gap alone does not prove that a change is missing, and we cannot wait for one.
Only a version lower than an earlier one proves that the editor's messages are out of order.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lsprotocol import types

from ...analysis.text import Span

MAX_VERSIONS = 256


@dataclass(frozen=True)
class Revision:
    """The changes of one `didChange`."""

    version: int
    changes: Sequence[types.TextDocumentContentChangeEvent]
    undo: list[tuple[Span, str]] = field(default_factory=list)
    """For each applied change, the place of its new text and the text that it removed."""


class ChangeLog:
    def __init__(self, version: int) -> None:
        self._revisions: deque[Revision] = deque()
        self._opened = version
        self._whole = version
        """The last version for which the editor sent the whole text."""
        self._base = version
        """The version before the oldest revision that we still have."""
        self._has_reordered = False
        self.is_missing_a_change = False

    @property
    def is_in_doubt(self) -> bool:
        """After one late change, a gap in the versions may well be another."""
        return self.is_missing_a_change or (self._has_reordered and self._has_gap())

    def _has_gap(self) -> bool:
        return any(later - earlier > 1 for earlier, later in pairwise(self._versions()))

    def _versions(self) -> list[int]:
        return [self._base, *(revision.version for revision in self._revisions)]

    def add(self, revision: Revision) -> None:
        """Records a revision that has been applied."""
        if not all(isinstance(one, types.TextDocumentContentChangePartial) for one in revision.changes):
            self._revisions.clear()
            self._base = self._whole = revision.version
            self.is_missing_a_change = False
            return
        self._revisions.append(revision)
        if len(self._revisions) > MAX_VERSIONS:
            oldest = self._revisions.popleft().version
            self.is_missing_a_change |= self._has_reordered and oldest - self._base > 1
            self._base = oldest

    def take_after(self, late: int) -> list[Revision]:
        """Removes and returns the revisions that must follow a late one. With none, it cannot be applied."""
        self._has_reordered = True
        if self._opened < late < self._whole:
            return []
        if late < self._base or late in self._versions():
            self.is_missing_a_change = True
            return []
        later = [revision for revision in self._revisions if revision.version > late]
        self._revisions = deque(revision for revision in self._revisions if revision.version < late)
        return later
