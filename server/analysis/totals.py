"""The calls, tokens and money that a plan adds up to."""

from dataclasses import dataclass
from math import floor, log10

from .diagnostics import listed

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
            return ["It calls no model."]
        if not self.calls:
            return [f"Only a run can count the calls, tokens and cost of {_some(self.uncounted)}."]
        lines = [
            f"Calls: {self.calls:,}{', and more if a reply is asked for again' * self.may_retry}.",
            f"Tokens in: ~{self.tokens_in:,}{', and the text that only a run can know' * self.has_holes}.",
            "Tokens out: only a run can count them. A node's `num_predict` sets a maximum."
            if self.max_tokens_out is None
            else f"Tokens out: at most {self.max_tokens_out:,}.",
        ]
        if self.cost_in is not None:
            replies = (
                "only a run can count the replies"
                if self.max_cost_out is None
                else f"at most {money(self.max_cost_out)} for the replies"
            )
            unpriced = f" There is no `price` for {_some(self.unpriced)}." if self.unpriced else ""
            prompts = f"~{money(self.cost_in)}{'+' * self.has_holes} for the prompts"
            lines.append(f"Cost: {prompts}, and {replies}.{unpriced}")
        if self.uncounted:
            lines.append(f"Only a run can count the calls of {_some(self.uncounted)}. They come on top.")
        return lines


def _some(names: tuple[str, ...]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _NAMED:
        return f"{', '.join(f'`{name}`' for name in distinct[:_NAMED])} and {len(distinct) - _NAMED:,} more"
    return listed(distinct, "and")
