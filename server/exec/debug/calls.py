"""Takes a debugged run's model calls one by one, and stops before and after each."""

from collections.abc import Callable
from typing import TypeVar

from ...analysis.errors import IntentlyError
from ...analysis.messages import joined, tr
from ..models.cluster import Cluster, ItemFailed, give_up
from ..models.provider import AskAgain, Request, Requests
from ..traces.recorder import NeverAnswered, Recorder, RunAborted, record_of
from ..traces.records import Record, Site
from .debugger import Debugger
from .stopped_call import StoppedCall

T = TypeVar("T")


class DebuggedCalls:
    def __init__(self, debugger: Debugger, recorder: Recorder) -> None:
        self._debugger = debugger
        self._recorder = recorder

    async def replies(
        self,
        cluster: Cluster,
        site: Site,
        requests: Requests,
        accept: Callable[[int, Record], T],
        position: Callable[[int], str],
        recover: Callable[[ItemFailed], T] | None,
    ) -> list[T]:
        async def result_of(index: int) -> T:
            request = requests.at(index)
            while True:
                record = await self._answered(cluster, site, request, position(index))
                try:
                    return accept(index, record)
                except (AskAgain, IntentlyError) as error:
                    self._recorder.reject(record)
                    self._recorder.add_failure(record, str(error))
                    if not isinstance(error, AskAgain):
                        raise
                    request = error.request

        results, on_failure = [], recover or give_up
        for index in range(requests.count):
            try:
                results.append(await result_of(index))
            except IntentlyError as error:
                cause = error.cause if isinstance(error, ItemFailed) else error
                results.append(on_failure(ItemFailed(index, cause)))
        return results

    async def _answered(self, cluster: Cluster, site: Site, request: Request, position: str) -> Record:
        debugger = self._debugger
        node = tr("the record") if debugger.is_replay else cluster.describe_nodes(site.run)
        call = StoppedCall(request, node, debugger.activations[-1], debugger.is_replay)
        if debugger.stops_at("modelCall"):
            await debugger.at_call("modelCall", call)
        earlier: str | None = None
        while True:
            try:
                record = await self._record(call, cluster, site, position)
            except IntentlyError as error:
                if not call.is_asked_again:
                    raise
                await self._after_failed_repeat(call, error, earlier)
                if call.is_asked_again:
                    continue
                return await self._record(call, cluster, site, position)
            if not (debugger.stops_at("modelReply") or call.is_asked_again or debugger.is_pausing):
                return record
            call.reply, call.node = record.answer, record.node or node
            call.is_typed = call.is_asked_again = False
            await debugger.at_call("pause" if debugger.is_pausing else "modelReply", call)
            if not (call.is_asked_again or call.is_typed):
                return record
            self._recorder.reject(record)
            if call.is_typed:
                return self._with_typed_reply(record, call)
            earlier = record.answer
            _set_aside(record)

    async def _after_failed_repeat(
        self, call: StoppedCall, error: IntentlyError, earlier: str | None
    ) -> None:
        """Trying another prompt must not cost the run, or the reply that it already had."""
        failed = [one for one in self._recorder.records[-1:] if one.error and one.answer is None]
        call.reply, call.is_asked_again = earlier, False
        advice = tr(
            "Ask again, or set `reply`."
            if earlier is None
            else "Ask again, or continue with the earlier reply."
        )
        await self._debugger.at_call("failure", call, str(error) + "\n\n" + advice)
        if call.reply is None and not call.is_asked_again:
            raise error
        call.is_typed = not call.is_asked_again
        for record in failed:
            _set_aside(record)

    async def _record(self, call: StoppedCall, cluster: Cluster, site: Site, position: str) -> Record:
        try:
            if not call.is_typed:
                request = Requests.of(call.request)
                records = await self._recorder.exchange(cluster, site, request, _itself, lambda _: position)
                return records[0]
        except NeverAnswered:
            raise
        except RunAborted as mismatch:
            # The record has no reply to this prompt, but the user can give one.
            await self._debugger.at_call(
                "failure", call, mismatch.details + "\n\n" + tr("To go on, set `reply`.")
            )
            if not call.is_typed:
                self._debugger.shown_abort = mismatch
                raise
        return self._recorder.add(self._with_typed_reply(record_of(call.request, site, position), call))

    @staticmethod
    def _with_typed_reply(record: Record, call: StoppedCall) -> Record:
        record.answer, record.reasoning, record.is_typed = call.reply, "", True
        record.is_version1, record.reply_key = False, None
        return record


def _set_aside(record: Record) -> None:
    """The trace still shows this exchange, but a test that is saved from it must not replay it."""
    record.kind, record.position = (
        "value",
        joined(tr(", "), filter(None, [record.position, tr("asked again")])),
    )


def _itself(_: int, record: Record) -> Record:
    return record
