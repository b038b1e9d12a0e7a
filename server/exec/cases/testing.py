"""Replays a case, tries it on a real model, or records it afresh."""

import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ...analysis.errors import IntentlyError
from ...analysis.languages import CASE_SUFFIX
from ...analysis.message_parts import sentences
from ...analysis.messages import tr
from ..host import Host
from ..library.library import Library
from ..models.cluster import Cluster
from ..run import Run
from ..system.files import SKIPPED_FOLDERS, files_in
from ..system.threads import in_thread
from ..traces.recorder import RunAborted
from . import case as cases
from .case import Case
from .live import Live, Rate, rates
from .matching import all_identities, identity_of
from .replay import ReplayHost, ReplayMismatch, UnmetExpectation, diff_of, run_of, verify
from .saving import save


@dataclass
class Verdict:
    status: Literal["passed", "failed", "error"]
    message: str = ""
    expected: str | None = None
    actual: str | None = None
    rates: list[Rate] = field(default_factory=list)
    seconds: float = 0

    @property
    def diff(self) -> str:
        if self.expected is None or self.actual is None:
            return ""
        return diff_of(self.expected, self.actual)


def cases_in(folder: Path) -> list[Path]:
    return files_in(folder, (CASE_SUFFIX,), skipped=SKIPPED_FOLDERS)


async def _verdict(
    path: Path, library: Library, judge: Callable[[Case, Run], Awaitable[Verdict]], on_failure: str
) -> Verdict:
    started = time.monotonic()
    try:
        case = await in_thread(lambda: cases.load(path))
        run = await run_of(case, library)
    except IntentlyError as error:
        return Verdict("error", str(error))
    try:
        verdict = await judge(case, run)
    except ReplayMismatch as change:
        advice = tr(
            "The starter `{title}` has changed since this case was recorded. "
            "`intently test --update` records it afresh.",
            title=run.entry.title,
        )
        message = sentences(str(change), advice if run.entry.is_starter else "")
        verdict = Verdict("failed", message, change.expected, change.actual)
    except UnmetExpectation as error:
        verdict = Verdict("failed", str(error))
    except RunAborted as error:
        verdict = Verdict("error", str(error))
    except (IntentlyError, OSError) as error:
        verdict = Verdict("failed", sentences(on_failure, str(error)))
    verdict.seconds = time.monotonic() - started
    return verdict


async def replay(path: Path, library: Library) -> Verdict:
    async def judge(case: Case, run: Run) -> Verdict:
        await verify(case, run, library.config)
        return Verdict("passed")

    return await _verdict(path, library, judge, tr("The run failed."))


@dataclass(frozen=True)
class Trial:
    repeat: int
    role: str | None
    least_percent: float


async def try_live(path: Path, library: Library, host: Host, trial: Trial, assumes_yes: bool) -> Verdict:
    async def judge(case: Case, run: Run) -> Verdict:
        approval, quiet = await in_thread(run.entry.approval), ReplayHost(host)
        if assumes_yes:
            approval.waive()
        async with aclosing(Cluster(library.config, host)) as cluster:
            recorder = Live(
                case.records, library.config, trial.repeat, (trial.role, cluster) if trial.role else None
            )
            await run.through(recorder, approval, quiet)
        found = rates(recorder.tried)
        if not found:
            return Verdict("passed", tr("It calls no model."))
        is_enough = all(rate.passed * 100 >= trial.least_percent * rate.tried for rate in found)
        return Verdict("passed" if is_enough else "failed", rates=found)

    return await _verdict(path, library, judge, tr("The run failed."))


def _keep_expectations(fresh: Case, old: Case) -> int:
    """Copies each `expect` to the fresh case, and returns how many could not be placed.

    We find a record by its prompt, or else by its order among the prompts that have changed.
    """
    earlier, reworded = [record for record in old.records if record.kind == "model"], []
    for record in (record for record in fresh.records if record.kind == "model"):
        if found := next((one for one in earlier if identity_of(one) in all_identities(record)), None):
            record.expect = found.expect
            earlier.remove(found)
        else:
            reworded.append(record)
    if len(earlier) != len(reworded):
        return sum(one.expect is not None for one in earlier)
    for record, found in zip(reworded, earlier, strict=True):
        record.expect = found.expect
    return 0


async def update(
    path: Path, library: Library, host: Host, assumes_yes: bool = False, keeps_trace: bool = True
) -> Verdict:
    async def judge(case: Case, run: Run) -> Verdict:
        approval, run = (
            await in_thread(run.entry.approval),
            replace(run, is_kept=keeps_trace, is_for_a_case=True),
        )
        if assumes_yes:
            approval.waive()
        await run.result(approval, host)
        assert run.trace
        lost = _keep_expectations(fresh := cases.case_of(run.trace), case)
        await save(run.trace, path, library, fresh)
        advice = tr("{count} `expect` could not be placed; add it again.", count=lost) if lost else ""
        return Verdict("passed", sentences(tr("Recorded afresh."), advice))

    return await _verdict(path, library, judge, tr("The case is as it was."))
