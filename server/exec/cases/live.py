"""Asks a real model each of a case's prompts, and counts the replies that pass.

The run itself goes on with the recorded replies, so that each step is judged on good input.
"""

import asyncio
from dataclasses import dataclass, field

from ...analysis.config.model import Config
from ...analysis.messages import tr
from ...analysis.text import quoted
from ...analysis.vibe.regex import compile_regex
from ..models.cluster import Cluster, ItemFailed
from ..models.provider import CutShort, Request, Requests
from ..traces.recorder import RunAborted, with_reply
from ..traces.records import Record
from .replay import Replay

_LONGEST_WORD = 20


class Live(Replay):
    is_offline = False

    def __init__(
        self, records: list[Record], config: Config, repeat: int, role: tuple[str, Cluster] | None
    ) -> None:
        """`role` replaces the role of every step, and every endpoint that a program names."""
        super().__init__(records, config)
        self._repeat = repeat
        self._role = role
        self.tried: list[Record] = []

    def _when_missing(self, record: Record) -> Record:
        """A live test accepts a reworded prompt, because its purpose is to try better prompts."""
        nearest = self._nearest(record) if record.kind == "model" else None
        return nearest or super()._when_missing(record)

    async def try_out(self, cluster: Cluster, record: Record, request: Request) -> None:
        role, cluster = self._role or (record.site.run, cluster)

        async def trial() -> Record:
            fresh = Record("model", record.site)
            try:
                await cluster.complete(
                    role, Requests.of(request), lambda _, answer: with_reply(fresh, answer)
                )
            except ItemFailed as failure:
                if not isinstance(failure.cause, CutShort):
                    raise RunAborted(str(failure.cause)) from None
                fresh.error = str(failure.cause)
            return fresh

        try:
            async with asyncio.TaskGroup() as group:
                trials = [group.create_task(trial()) for _ in range(self._repeat)]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        record.trials = [task.result() for task in trials]
        self.tried.append(record)


@dataclass
class Rate:
    step: str
    passed: int = 0
    tried: int = 0
    models: dict[str, None] = field(default_factory=dict)
    rules: dict[str, None] = field(default_factory=dict)
    failure: str = ""
    """Says why the first failed reply did not pass."""


def _word(value: str) -> str:
    return value.strip().rstrip(".!。！").casefold()


def _is_one_word(value: str) -> bool:
    """Chinese has no spaces, so length in bytes tells a word from a sentence."""
    return len(value.split()) == 1 and len(value.strip().encode()) <= _LONGEST_WORD


def _judged(recorded: Record, value: str) -> tuple[bool, str]:
    """Returns whether a usable reply passes, and the rule that decided it."""
    if recorded.expect is not None:
        return compile_regex(recorded.expect)(value), tr("matches `expect`")
    if recorded.value and _is_one_word(recorded.value):
        return _word(value) == _word(recorded.value), tr("same as recorded")
    return bool(value.strip()), tr("any usable reply")


def rates(tried: list[Record]) -> list[Rate]:
    found: dict[str, Rate] = {}
    for record, trial in ((one, each) for one in tried for each in one.trials):
        rate = found.setdefault(record.site.name, Rate(record.site.name))
        passes, rule = _judged(record, trial.value or "")
        passes = passes and trial.error is None
        rate.tried, rate.passed = rate.tried + 1, rate.passed + passes
        rate.rules[rule] = None
        rate.models |= {trial.model: None} if trial.model else {}
        if not (passes or rate.failure):
            rate.failure = trial.error or tr("The reply was {reply}.", reply=quoted(trial.value or "", 200))
    return list(found.values())
