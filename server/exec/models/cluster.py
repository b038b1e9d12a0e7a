"""Sends requests to a role's nodes: one queue, `parallel` slots on each node."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NoReturn, TypeVar

from ...analysis.config.model import Config, Node
from ...analysis.errors import IntentlyError
from ...analysis.message_parts import sentences
from ...analysis.messages import joined, tr
from ...analysis.replies.endings import ending_of
from ...analysis.text import quoted
from ...analysis.tokens import estimate
from ..readers.images import with_background
from .budget import Budget
from .choice import model_of
from .provider import (
    Activity,
    AskAgain,
    CutShort,
    Garbled,
    ImagesRefused,
    ModelError,
    ModelHost,
    NodeError,
    NoNodeLeft,
    RateLimited,
    Reply,
    Request,
    Requests,
    TransientError,
)
from .slots import Member, Slots

T = TypeVar("T")

RETRY_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
_NOTABLE_PAUSE_SECONDS = 5
_WELL_OVER = 1.25
"""Our estimate of tokens is rough, so a prompt gets a warning only at this multiple of `num_ctx`."""


@dataclass(frozen=True)
class NodeReply:
    node: Node
    request: Request
    reply: Reply
    seconds: float
    retries: tuple[str, ...] = ()
    """Why each earlier attempt failed."""


class ItemFailed(IntentlyError):
    def __init__(self, index: int, cause: IntentlyError, retries: tuple[str, ...] = ()) -> None:
        super().__init__(tr("Item {number}: {cause}", number=index + 1, cause=cause))
        self.index = index
        self.cause = cause
        self.retries = retries


def give_up(failure: ItemFailed) -> NoReturn:
    raise failure from failure.cause


class Cluster:
    def __init__(
        self,
        config: Config,
        host: ModelHost,
        budget: Budget | None = None,
        slots: Slots | None = None,
        *,
        serves_many_runs: bool = False,
    ) -> None:
        self.found_no_model = False
        """The config names no model, and a search for one has failed."""
        self._serves_many_runs = serves_many_runs
        self._budget = budget or Budget()
        self._config = config
        self._host = host
        self._slots = slots or Slots()
        self._members = self._slots.members_for(config.nodes, host)
        self._choosing = asyncio.Lock()
        self._starting = asyncio.Lock()
        self._missing_roles: set[str] = set()
        self._overfilled: set[Member] = set()
        self._silent: set[Member] = set()
        self._slowed: set[Member] = set()

    async def complete(
        self,
        role: str,
        requests: Requests,
        accept: Callable[[int, NodeReply], T],
        recover: Callable[[ItemFailed], T] = give_up,
    ) -> list[T]:
        """Returns what `accept` makes of each reply, in the order of `requests`.

        `accept` may raise AskAgain. `recover` gives the result of an item that has failed. If it raises
        ItemFailed instead, as it does by default, the other items are cancelled.
        """
        count = requests.count
        if not count:
            return []
        members = await self._members_for(role)
        self._budget.require_prices(member.node for member in members)
        queue = iter(range(count))
        results: dict[int, T] = {}

        async def result_of(index: int, retries: list[str]) -> T:
            answer = await self._answer(members, requests, index, retries)
            while True:
                try:
                    return accept(index, answer)
                except AskAgain as again:
                    request = again.request
                retries.clear()
                answer = await self._answer(members, Requests.of(request), 0, retries)

        async def recovered(index: int) -> T:
            retries: list[str] = []
            try:
                return await result_of(index, retries)
            except IntentlyError as error:
                return recover(ItemFailed(index, error, tuple(retries)))

        async def work() -> None:
            for index in queue:
                try:
                    results[index] = await recovered(index)
                except ItemFailed:
                    for _ in queue:
                        pass  # The other workers go on until they are cancelled, so we empty the queue.
                    raise

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(count, sum(member.node.parallel for member in members))):
                    workers.create_task(work())
        except ExceptionGroup as group:
            first = group.exceptions[0]
            raise first from first.__cause__
        return [results[index] for index in range(count)]

    async def models_for(self, role: str) -> set[str]:
        return {model_of(member.node) for member in await self._members_for(role)}

    def describe_nodes(self, role: str) -> str:
        """Names the nodes that may get a request. Unlike a request, it never looks for a model."""
        nodes = self._config.nodes_for(role) if self._config.nodes else [one.node for one in self._members]
        names = dict.fromkeys(f"{model_of(node)} ({node.provider})" for node in nodes)
        return joined(tr(" or "), names) or tr("chosen when the first request is sent")

    async def aclose(self) -> None:
        for member in self._members:
            await member.aclose()

    async def _members_for(self, role: str) -> list[Member]:
        if not self._config.nodes:
            await self._choose_member()
            members = self._members
        else:
            self._warn_if_missing(role)
            nodes = self._config.nodes_for(role)
            members = [member for member in self._members if member.node in nodes]
        if all(member.failure for member in members):
            # An earlier call has reported that, and the user may have started the server since.
            for member in members:
                member.failure = None
        return members

    async def _choose_member(self) -> None:
        from .discovery import choose_node

        async with self._choosing:
            if not self._members:
                try:
                    node = await choose_node(self._host)
                except IntentlyError:
                    self.found_no_model = True
                    raise
                self._members = self._slots.members_for([node], self._host)
                message = tr("Using {name}, as the config names no model", name=self._members[0].adapter.name)
                # An editor's model may be a hosted one, which gets the user's text and uses up a quota.
                self._host.report(Activity(message, is_notable=True, is_notice=node.provider == "vscode"))

    def _warn_if_missing(self, role: str) -> None:
        if role in self._missing_roles or self._config.has_role(role):
            return
        self._missing_roles.add(role)
        if any(node.role for node in self._config.nodes):
            self._host.warn(
                tr(
                    "No node has the role `{role}`, so all nodes serve it. Add `role: {role}` to one.",
                    role=role,
                )
            )

    async def _answer(
        self, members: list[Member], requests: Requests, index: int, retries: list[str]
    ) -> NodeReply:
        request: Request | None = None
        candidates, tried = members, set[Member]()
        while not all(member.failure for member in candidates) or self._revive(candidates, tried):
            member = await self._slots.take(candidates)
            if member is None:
                continue
            try:
                request = request or requests.at(index)
                return await self._ask(member, request, retries)
            except ImagesRefused as refusal:
                member.image_refusal = str(refusal)
                candidates = [other for other in candidates if other is not member]
            except RateLimited as error:
                # The item goes back into the queue, where another node may take it.
                if (retry := _at_node(error, member)) not in retries:
                    retries.append(retry)
            except (NodeError, TransientError) as error:
                retries.append(_at_node(error, member))
                tried.add(member)
                self._retire(member, error, candidates)
            finally:
                self._slots.give_back(member)
        raise _nobody_left(members, candidates)

    def _revive(self, members: list[Member], tried: set[Member]) -> bool:
        """A server may fail on one text alone. Then the requests of other runs must not fail unsent."""
        revived = [
            member
            for member in (members if self._serves_many_runs else ())
            if member not in tried and isinstance(member.failure, TransientError)
        ]
        for member in revived:
            member.failure = None
        return bool(revived)

    async def _ask(self, member: Member, request: Request, retries: list[str]) -> NodeReply:
        attempts_left, first_failure, clock = self._config.attempts, "", asyncio.get_running_loop().time
        self._warn_if_too_long(member, request)
        # A trace knows an image by its own bytes, because those of a new PNG differ between machines.
        sent = replace(request, images=tuple(map(with_background, request.images)))
        while True:
            attempts_left -= 1
            await self._wait_for_turn()
            sent_at = clock()
            try:
                if request.images and not await member.reads_images():
                    raise ImagesRefused("")
                reply = await self._budget.spend(member.node, request, lambda: member.adapter.chat(sent))
            except RateLimited as error:
                self._slow_down(member, error, sent_at)
                raise
            except TransientError as error:
                if isinstance(error, Garbled) and not first_failure:
                    attempts_left = max(attempts_left, 1)
                first_failure = first_failure or str(error)
                if attempts_left <= 0 and not error.retry_after and first_failure != str(error):
                    # A server that died in mid-reply is, by now, only unreachable.
                    raise TransientError(
                        tr(
                            "{error} The first attempt: {first_failure}",
                            error=error,
                            first_failure=first_failure,
                        )
                    ) from error
                await self._wait_to_retry(member, error, attempts_left)
                retries.append(_at_node(error, member))
            except (NodeError, ImagesRefused):
                raise
            except ModelError as error:
                raise ModelError(_at_node(error, member)) from error
            else:
                member.load.throttle.succeeded(sent_at)
                self._check_ending(member, reply)
                return NodeReply(member.adapter.node, request, reply, clock() - sent_at, tuple(retries))

    def _check_ending(self, member: Member, reply: Reply) -> None:
        ending, reason = ending_of(reply.finish_reason), quoted(reply.finish_reason or "", 40)
        if ending == "limit":
            raise _cut_short(member, reason)
        if ending == "other":
            cause = tr(
                "The model did not finish its reply (the reason is {reason}). Change the text or the model.",
                reason=reason,
            )
            raise ModelError(_at_node(cause, member))
        if not (reply.text.strip() or reply.reasoning.strip() or member in self._silent):
            self._silent.add(member)
            self._host.warn(_at_node(tr("The model's reply is empty."), member))

    def _warn_if_too_long(self, member: Member, request: Request) -> None:
        window, text = member.node.num_ctx, request.system + request.user
        # No character is estimated at more than three tokens, so a short text needs no estimate.
        may_overfill = window and member not in self._overfilled and 3 * len(text) > window
        if window and may_overfill and (tokens := estimate(text)) > _WELL_OVER * window:
            self._overfilled.add(member)
            self._host.warn(
                tr(
                    "A prompt has about {tokens:,} tokens, but `num_ctx` is {window:,}. "
                    "Send less text, or raise `num_ctx` on the node {name}.",
                    tokens=tokens,
                    window=window,
                    name=member.adapter.name,
                )
            )

    async def _wait_for_turn(self) -> None:
        """Requests that start on one turn of the loop stay in step, each waiting for the others' CPU time."""
        async with self._starting:
            await asyncio.sleep(0)

    def _slow_down(self, member: Member, error: RateLimited, sent_at: float) -> None:
        """Pauses the node. Raises NodeError if the node has been without a success for too long."""
        throttle, now = member.load.throttle, asyncio.get_running_loop().time()
        was_paused = member.load.pause is not None
        if not throttle.was_limited(sent_at, now, error.retry_after):
            raise NodeError(sentences(str(error), _why_not_waiting(member.node, error))) from error
        self._slots.pause(member.load)
        pause = throttle.paused_until - now
        if not was_paused and (member not in self._slowed or pause >= _NOTABLE_PAUSE_SECONDS):
            self._slowed.add(member)
            name = member.adapter.name
            message = tr(
                "{error} The run slows down: {name} waits {wait}.",
                error=error,
                name=name,
                wait=_seconds(pause),
            )
            self._host.report(Activity(message, is_notable=True))
        self._host.report(
            Activity(
                tr("slowed by the rate limit of {model}", model=member.adapter.node.model), is_lasting=True
            )
        )

    async def _wait_to_retry(self, member: Member, error: TransientError, attempts_left: int) -> None:
        """Raises if there is to be no retry."""
        wait = RETRY_SECONDS if error.retry_after is None else error.retry_after
        is_given_up = member.failure and not self._serves_many_runs
        if attempts_left <= 0 or wait > LONGEST_WAIT_SECONDS or is_given_up:
            if error.retry_after:
                raise TransientError(
                    tr("{error} The server asks to wait {wait}.", error=error, wait=_seconds(wait))
                ) from error
            raise error
        message = tr(
            "{error} Retrying {name} in {wait}.", error=error, name=member.adapter.name, wait=_seconds(wait)
        )
        self._host.report(Activity(message, is_notable=wait > RETRY_SECONDS))
        await asyncio.sleep(wait)

    def _retire(self, member: Member, error: ModelError, candidates: list[Member]) -> None:
        if member.failure is None:
            self._slots.retire(member, error)
            if any(other.failure is None for other in candidates):
                self._host.warn(
                    tr(
                        "{error} The other nodes take the items of {name}.",
                        error=error,
                        name=member.adapter.name,
                    )
                )


def _seconds(wait: float) -> str:
    return tr("{seconds} s", seconds=f"{wait:.1f}" if wait < 1 else f"{math.ceil(min(wait, 10**9)):,}")


def _at_node(cause: object, member: Member) -> str:
    """The cause comes first, because an editor shows only the start of a message."""
    return tr("{cause} Node: {name}.", cause=cause, name=member.adapter.name)


def _why_not_waiting(node: Node, error: RateLimited) -> str:
    advice = (
        tr("Try again later, or raise the node's `rate_limit_secs`.")
        if node.is_configured
        else tr("Try again later.")
    )
    if error.retry_after:
        return tr(
            "It asks to wait {wait}, and would then have accepted no request for {seconds:g} s. {advice}",
            wait=_seconds(error.retry_after),
            seconds=node.rate_limit_secs,
            advice=advice,
        )
    return tr(
        "It has accepted no request for {seconds:g} s. {advice}", seconds=node.rate_limit_secs, advice=advice
    )


def _cut_short(member: Member, reason: str) -> ModelError:
    advice = member.adapter.length_advice
    if not member.node.is_configured:
        advice = tr(
            "Ask for less, or use a node of config.yaml, whose limit you can set, instead of `ai.set_config`."
        )
    return CutShort(
        _at_node(
            tr("The reply stopped at the length limit ({reason}). {advice}", reason=reason, advice=advice),
            member,
        )
    )


def _nobody_left(members: list[Member], candidates: list[Member]) -> ModelError:
    def cause(member: Member) -> object:
        if member in candidates:
            return member.failure
        problem = tr("The model cannot read images. Add a node with `role: vision` and a model that can.")
        return sentences(problem, member.image_refusal or "")

    causes = [_at_node(cause(member), member) for member in members]
    if len(causes) > 1:
        causes.append(tr("No node could answer."))
    return NoNodeLeft(joined("\n", causes))
