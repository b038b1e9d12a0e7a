"""The ranges that one command runs a workflow on."""

from collections.abc import Sequence
from itertools import pairwise

from lsprotocol import types

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.text import Span
from ..core.documents import Snapshot


def selections_in(snapshot: Snapshot, ranges: Sequence[types.Range]) -> dict[Span, int]:
    """Returns each selection with its caret's line, in the order of the text.

    A caret without a selection counts only if nothing is selected anywhere.
    """
    lines = {snapshot.span(range_): range_.end.line + 1 for range_ in ranges}
    spans = sorted([span for span in lines if span.start < span.end] or lines)
    if not spans:
        raise IntentlyError(tr("The command has no range. Give it `range` or `ranges`."))
    if any(first.end > second.start for first, second in pairwise(spans)):
        raise IntentlyError(tr("Two selections overlap. Select each part of the text only once."))
    return {span: lines[span] for span in spans}
