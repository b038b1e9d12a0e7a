"""The calls, tokens and money that a plan adds up to."""

from dataclasses import dataclass
from math import floor, log10

from .diagnostics import listed
from .messages import joined, tr

_NAMED = 5


def money(amount: float) -> str:
    """Shows at least two decimals and three significant digits. The currency is that of the user's prices."""
    decimals = max(2, 2 - floor(log10(amount))) if 0 < amount < 1 else 2
    whole, _, fraction = f"{amount:,.{decimals}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(2, '0')}"


@dataclass(frozen=True)
class Totals:
    """The numbers cover only the calls that can be counted before a run."""

    calls: int = 0
    tokens_in: int = 0
    max_tokens_out: int | None = 0
    """It is None if a node has no `num_predict`."""
    cost_in: float | None = None
    """It is None if no call has a price."""
    max_cost_out: float | None = 0
    """It is None if a node charges for replies and has no `num_predict`."""
    has_holes: bool = False
    """The prompts hold text that only a run can know."""
    may_retry: bool = False
    uncounted: tuple[str, ...] = ()
    """The steps whose calls only a run can count."""
    unpriced: tuple[str, ...] = ()
    """The steps that may go to a node with no price."""

    def __add__(self, other: "Totals") -> "Totals":
        tokens, costs = (self.max_tokens_out, other.max_tokens_out), (self.max_cost_out, other.max_cost_out)
        priced = [cost for cost in (self.cost_in, other.cost_in) if cost is not None]
        return Totals(
            self.calls + other.calls,
            self.tokens_in + other.tokens_in,
            None if None in tokens else sum(filter(None, tokens)),
            sum(priced) if priced else None,
            None if None in costs else sum(filter(None, costs)),
            self.has_holes or other.has_holes,
            self.may_retry or other.may_retry,
            self.uncounted + other.uncounted,
            self.unpriced + other.unpriced,
        )

    @property
    def lines(self) -> list[str]:
        if not (self.calls or self.uncounted):
            return [tr("It calls no model.")]
        if not self.calls:
            return [
                tr(
                    "Only a run can count the calls, tokens and cost of {uncounted}.",
                    uncounted=_some(self.uncounted),
                )
            ]
        lines = [
            tr(
                "Calls: {calls:,}, and more if a reply is asked for again."
                if self.may_retry
                else "Calls: {calls:,}.",
                calls=self.calls,
            ),
            tr(
                "Tokens in: ~{tokens:,}, and the text that only a run can know."
                if self.has_holes
                else "Tokens in: ~{tokens:,}.",
                tokens=self.tokens_in,
            ),
            tr("Tokens out: only a run can count them. A node's `num_predict` sets a maximum.")
            if self.max_tokens_out is None
            else tr("Tokens out: at most {tokens:,}.", tokens=self.max_tokens_out),
        ]
        if self.cost_in is not None:
            replies = (
                tr("only a run can count the replies")
                if self.max_cost_out is None
                else tr("at most {cost} for the replies", cost=money(self.max_cost_out))
            )
            unpriced = (
                tr(" There is no `price` for {unpriced}.", unpriced=_some(self.unpriced))
                if self.unpriced
                else ""
            )
            prompts = money(self.cost_in) + "+" * self.has_holes
            lines.append(
                tr(
                    "Cost: ~{prompts} for the prompts, and {replies}.{unpriced}",
                    prompts=prompts,
                    replies=replies,
                    unpriced=unpriced,
                )
            )
        if self.uncounted:
            lines.append(
                tr(
                    "Only a run can count the calls of {uncounted}. They come on top.",
                    uncounted=_some(self.uncounted),
                )
            )
        return lines


def _some(names: tuple[str, ...]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _NAMED:
        return tr(
            "{names} and {count:,} more",
            names=joined(tr(", "), (f"`{name}`" for name in distinct[:_NAMED])),
            count=len(distinct) - _NAMED,
        )
    return listed(distinct, "and")
