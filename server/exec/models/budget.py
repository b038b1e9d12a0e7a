"""Counts what a run's model calls use, and stops the run before a call that would pass its limits."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import ceil, inf

from ...analysis.config.model import Node
from ...analysis.message_parts import sentences
from ...analysis.messages import tr, tr_plural
from ...analysis.text import counted
from ...analysis.tokens import TOKENS_AROUND_A_MESSAGE, estimate
from ...analysis.totals import money
from .provider import RateLimited, Reply, Request

_ROUNDING_ERROR = 1e-12


class BudgetStop(Exception):
    """It is not an IntentlyError, so neither a program's `try` nor `on_error: skip` can catch it."""


@dataclass
class Usage:
    calls: int = 0
    """The calls that got a reply."""
    unanswered: int = 0
    """The calls that failed or were cancelled."""
    reused: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    is_estimated: bool = False
    """A server did not count the tokens, so we estimated them."""
    cost: float = 0
    unpriced: int = 0
    """The calls to nodes that state no price."""
    seconds: float = 0
    """The time that the answered calls took, added up."""

    @property
    def summary(self) -> str:
        """It is empty if the run got no reply."""
        reused = tr_plural("Reused {count:,} reply.", "Reused {count:,} replies.", self.reused)
        if not self.calls:
            return sentences(tr("Used no calls."), reused) if self.reused else ""
        about = "~" if self.is_estimated else ""
        cost = tr(", cost {about}{cost}", about=about, cost=money(self.cost))
        if self.unpriced:
            cost += tr(" without {calls} with no price", calls=counted(self.unpriced, "call"))
        used = tr(
            "Used {calls}: {about}{tokens_in} in, {about}{tokens_out:,} out{cost}.",
            calls=counted(self.calls, "call"),
            about=about,
            tokens_in=counted(self.tokens_in, "token"),
            tokens_out=self.tokens_out,
            cost=cost if self.unpriced < self.calls else "",
        )
        unanswered = tr_plural(
            "{count:,} more call got no reply.", "{count:,} more calls got no reply.", self.unanswered
        )
        return sentences(used, unanswered if self.unanswered else "", reused if self.reused else "")


_PARTS: ContextVar[tuple[Usage, ...]] = ContextVar("parts", default=())


@dataclass
class _History:
    """What a node's earlier calls tell about its next one."""

    longest_reply: int
    prompt_factor: float
    """The most by which our estimate of a prompt was too low."""


def _prompt_tokens(request: Request) -> int:
    return sum(estimate(text) + TOKENS_AROUND_A_MESSAGE for text in (request.system, request.user))


class Budget:
    """All the clusters of a run share one budget."""

    def __init__(
        self, max_calls: int | None = None, max_cost: float | None = None, *, has_flags: bool = True
    ) -> None:
        """Without `has_flags`, messages name the limits as the Python API does."""
        self.usage = Usage()
        self._has_flags = has_flags
        self._max_calls = max_calls
        self._max_cost = max_cost
        self._in_flight = 0
        self._reserved = 0.0
        """What the calls in flight may cost."""
        self._histories: dict[Node, _History] = {}
        self._call_ended = asyncio.Event()
        self._stop = ""

    @property
    def has_stopped(self) -> bool:
        return bool(self._stop)

    @contextmanager
    def counting_also_in(self, part: Usage) -> Iterator[None]:
        """Tells apart the runs that share this budget. It covers this task and those that it starts."""
        token = _PARTS.set((*_PARTS.get(), part))
        try:
            yield
        finally:
            _PARTS.reset(token)

    def _option(self, name: str, value: str = "") -> str:
        words = f"--{name.replace('_', '-')} {value}" if self._has_flags else f"{name}={value}"
        return f"`{words.rstrip(' =')}`"

    def _usages(self) -> tuple[Usage, ...]:
        return self.usage, *_PARTS.get()

    def count_reused(self) -> None:
        for usage in self._usages():
            usage.reused += 1

    def require_prices(self, nodes: Iterable[Node]) -> None:
        for node in nodes if self._max_cost is not None else ():
            if node.price is None:
                self._stop = tr(
                    "{option} needs a price, and {model} ({provider}) has none. Give it a node in "
                    "config.yaml with `price: {{input: 0.3, output: 1.2}}`, for a million tokens (0 if it "
                    "is free), or use {other_option}.",
                    option=self._option("max_cost"),
                    model=node.model,
                    provider=node.provider,
                    other_option=self._option("max_calls"),
                )
                raise BudgetStop(self._stop)

    async def spend(self, node: Node, request: Request, send: Callable[[], Awaitable[Reply]]) -> Reply:
        """Makes one call. Raises BudgetStop only when no call is in flight, so that no reply is lost."""
        estimated = 0 if self._max_cost is None else _prompt_tokens(request)
        reserved = await self._admit(node, estimated)
        self._in_flight += 1
        self._reserved += reserved
        started = time.monotonic()
        try:
            reply = await send()
        except RateLimited:
            raise  # The server did no work, so this is not a call.
        except BaseException:
            for usage in self._usages():
                usage.unanswered += 1
            raise
        else:
            self._count(node, request, reply, estimated, time.monotonic() - started)
            return reply
        finally:
            self._in_flight -= 1
            self._reserved = self._reserved - reserved if self._in_flight else 0
            self._call_ended.set()

    async def _admit(self, node: Node, estimated: int) -> float:
        """Waits until the call fits. Returns what it may cost."""
        while not self._stop:
            cost = self._highest_cost(node, estimated)
            refusal = self._refusal(cost)
            # Until a node has answered once, we know too little about its cost to send it many calls.
            is_first = cost > 0 and node not in self._histories
            if not self._in_flight:
                self._stop = refusal
            if not (refusal or (is_first and self._in_flight)):
                return cost
            if self._in_flight:
                self._call_ended.clear()
                await self._call_ended.wait()
        raise BudgetStop(self._stop)

    def _highest_cost(self, node: Node, estimated: int) -> float:
        if self._max_cost is None or node.price is None:
            return 0
        history = self._histories.get(node) or _History(1, 1)
        return node.price.of(
            ceil(estimated * history.prompt_factor), node.num_predict or history.longest_reply
        )

    def _refusal(self, cost: float) -> str:
        usage = self.usage
        if (
            self._max_calls is not None
            and usage.calls + usage.unanswered + self._in_flight >= self._max_calls
        ):
            option = self._option("max_calls", str(self._max_calls))
            return tr("The run stopped, because its next call would pass {option}.", option=option)
        limit = inf if self._max_cost is None else self._max_cost
        if usage.cost + self._reserved + cost > limit + _ROUNDING_ERROR:
            option = self._option("max_cost", f"{limit:g}")
            return tr(
                "The run stopped, because its next call could pass {option}. "
                "It has spent {spent}, and that call may cost {cost}.",
                option=option,
                spent=money(usage.cost),
                cost=money(cost),
            )
        return ""

    def _count(self, node: Node, request: Request, reply: Reply, estimated: int, seconds: float) -> None:
        # Some servers send 0 in place of a count.
        tokens_in = reply.prompt_tokens or _prompt_tokens(request)
        tokens_out = reply.reply_tokens or estimate(reply.reasoning + reply.text)
        for usage in self._usages():
            usage.is_estimated |= (tokens_in, tokens_out) != (reply.prompt_tokens, reply.reply_tokens)
            usage.calls += 1
            usage.seconds += seconds
            usage.tokens_in += tokens_in
            usage.tokens_out += tokens_out
            if node.price is None:
                usage.unpriced += 1
            else:
                usage.cost += node.price.of(tokens_in, tokens_out)
        if estimated:
            history = self._histories.setdefault(node, _History(1, 1))
            history.longest_reply = max(history.longest_reply, tokens_out)
            history.prompt_factor = max(history.prompt_factor, tokens_in / estimated)
