"""Collects the items that a step with `on_error: skip` leaves out, and reports them."""

from ...analysis.errors import Declined, IntentlyError, LocatedError, UsageError
from ...analysis.message_parts import reshaped
from ...analysis.messages import tr
from ...analysis.text import quoted, shorten
from ...analysis.vibe.evaluation.assembly import Items
from ...analysis.vibe.syntax.model import Step
from ...analysis.vibe.values import StepError
from ..models.cluster import ItemFailed
from ..models.provider import ModelError, NodeError, NoNodeLeft


class SkippedItems:
    def __init__(self, step: Step, items: Items) -> None:
        self._step = step
        self._items = items
        self.failures: dict[int, ItemFailed] = {}

    def add(self, failure: ItemFailed) -> None:
        """Raises the failure, unless the step may go on without that item."""
        if not (self._step.skips_failures and self._is_about_the_item(failure.cause)):
            raise failure from None
        self.failures[failure.index] = failure

    def _is_about_the_item(self, cause: IntentlyError) -> bool:
        if self._step.is_model:
            return isinstance(cause, StepError | ModelError) and not isinstance(cause, NodeError | NoNodeLeft)
        return not isinstance(cause, Declined | UsageError)

    def check_some_are_left(self) -> None:
        if self.failures and len(self.failures) == self._items.count:
            cause = self.failures[0].cause
            remark = (
                tr("All {count:,} items failed. ", count=self._items.count) if self._items.count > 1 else ""
            )
            message = remark + str(cause)
            raise ItemFailed(0, LocatedError(message, cause.explanation._replace(cause=message)))

    def warning(self, is_traced: bool) -> str:
        first = self.failures[min(self.failures)]
        where = (
            tr("`intently trace --skipped` lists them.")
            if is_traced
            else tr("A trace would show each one, but this run keeps none.")
        )
        return tr(
            "Step `{name}` skipped {count:,} of {total:,} items. "
            "{where} The first was item {index:,} ({label}): {cause}",
            name=self._step.name,
            count=len(self.failures),
            total=self._items.count,
            where=where,
            index=first.index + 1,
            label=quoted(self._items.label(first.index), 80),
            cause=reshaped(str(first.cause), lambda text: shorten(text, 300)),
        )
