"""Runs each candidate, a workflow on a model, on every row. The runs share the cluster and one budget."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import ExitStack, aclosing, closing, nullcontext
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from ...analysis.errors import Declined, IntentlyError
from ...analysis.fences import printed
from ...analysis.messages import tr
from ..host import Host, ItemDone, StepStarted
from ..library.entry import LibraryEntry
from ..models.budget import Budget, Usage
from ..models.choice import with_only
from ..models.clusters import Clusters
from ..run import TRACE_CAPACITY, Run
from ..system.config_file import load_config
from ..system.secrets import Secrets
from ..system.settings import keeps_traces
from ..traces.kept_replies import KeptReplies, has_kept_replies
from ..traces.marks import storable_message
from ..traces.records import Trace
from ..trust.approval import Approval
from ..workflow import Invocation
from .examples import Examples
from .row_host import RowHost, SharedUser

_STEP = "eval"
_SLOTS_WITHOUT_CONFIG = 4
_MAX_RUNS_FOR_A_MODEL = 32
"""Each run of a program is a process."""
_HELD_TRACE_CHARACTERS = 100_000_000


@dataclass(frozen=True)
class Cell:
    """What one candidate made of one row."""

    passed: bool
    result: str = ""
    error: str | None = None
    """Says why the run failed."""
    trace: Trace | None = None


@dataclass
class Candidate:
    target: str
    """The workflow, as the user has named it."""
    entry: LibraryEntry
    model: str | None
    approval: Approval
    cells: dict[int, Cell] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    kept: KeptReplies | None = None


async def _together(jobs: Iterable[Coroutine[object, object, None]]) -> None:
    """The first failure cancels the other jobs, and is raised."""
    try:
        async with asyncio.TaskGroup() as tasks:
            for job in jobs:
                tasks.create_task(job)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None


class Evaluation:
    def __init__(
        self,
        examples: Examples,
        targets: dict[str, LibraryEntry],
        models: Sequence[str],
        directory: Path,
        *,
        budget: Budget | None = None,
        reuses: bool = False,
        holds_traces: bool = False,
        keeps_replies: bool = True,
    ) -> None:
        """Raises for a mistake that would fail every row. With no `models`, the config decides."""
        self.examples = examples
        self.budget = budget or Budget()
        self._directory = directory
        self.reuses = reuses
        self._keeps_replies = keeps_replies and keeps_traces()
        self._config = load_config()
        self._secrets = Secrets(self._config)
        chosen: list[str | None] = [*dict.fromkeys(models)] or [None]
        self._configs = {model: with_only(self._config, model) for model in chosen}
        for entry in targets.values():
            examples.check_fit(entry)
        approvals = {target: entry.approval() for target, entry in targets.items()}
        self.candidates = [
            Candidate(target, targets[target], model, approvals[target])
            for target, model in product(targets, chosen)
        ]
        self._cell_count = len(self.candidates) * len(examples.expected)
        self._trace_capacity = holds_traces * min(TRACE_CAPACITY, _HELD_TRACE_CHARACTERS // self._cell_count)
        self._done = self._reused = 0

    @property
    def names(self) -> list[str]:
        """Each candidate's name holds only what tells it from the others."""
        if len(self._configs) == 1:
            return [one.target for one in self.candidates]
        if len(self._configs) == len(self.candidates):
            return [str(one.model) for one in self.candidates]
        return [tr("{target} on {model}", target=one.target, model=one.model) for one in self.candidates]

    @property
    def kept_replies(self) -> int:
        return sum(candidate.kept.count for candidate in self.candidates if candidate.kept)

    def has_replies_of(self, entry: LibraryEntry) -> bool:
        return self._keeps_replies and has_kept_replies(entry.real_path)

    def without_keys(self, text: str) -> str:
        """Use it before a text is shortened, because a part of a key is not recognised."""
        return storable_message(text, self._secrets)

    async def run(self, host: Host, on_cell: Callable[[int, int, Cell], None] = lambda *_: None) -> None:
        """`on_cell` gets the indexes of the candidate and of the row, as soon as that cell is there.

        After a run that has stopped early, another run makes only the missing cells.
        """
        user, processor = SharedUser(host), asyncio.Lock()

        async def work(queue: Iterator[tuple[int, int]]) -> None:
            for row, index in queue:
                candidate = self.candidates[index]
                if row in candidate.cells:
                    continue
                cell = candidate.cells[row] = await self._cell(candidate, row, user, clusters)
                host.report(ItemDone(_STEP, self._done, self._cell_count, reused=self._reused))
                on_cell(index, row, cell)

        async def try_model(model: str | None) -> None:
            """Each model has its own workers, so that a slow one holds up no other."""
            nodes = self._configs[model].nodes
            indexes = [index for index, one in enumerate(self.candidates) if one.model == model]
            queue = product(range(len(self.examples.expected)), indexes)
            # The extra worker starts its run while the others wait for their replies.
            width = (sum(node.parallel for node in nodes) or _SLOTS_WITHOUT_CONFIG) + 1
            # A built-in model takes all cores, so two at once would be many times slower.
            async with processor if any(node.provider == "local" for node in nodes) else nullcontext():
                await _together(work(queue) for _ in range(min(width, _MAX_RUNS_FOR_A_MODEL)))

        host.report(StepStarted(_STEP, "rows", self._cell_count))
        async with aclosing(Clusters(RowHost(user), self.budget, serves_many_runs=True)) as clusters:
            with ExitStack() as stores:
                for candidate in self.candidates:
                    file = candidate.entry.real_path
                    kept = KeptReplies(
                        file,
                        self._secrets,
                        user.warn,
                        stores=self._keeps_replies,
                        reuses=self.reuses,
                        warns_of_other_models=candidate.model is None,
                    )
                    candidate.kept = stores.enter_context(closing(kept))
                await _together(map(try_model, self._configs))

    async def _cell(self, candidate: Candidate, row: int, user: SharedUser, clusters: Clusters) -> Cell:
        examples, host = self.examples, RowHost(user)
        invocation = Invocation(
            self._directory,
            examples.queries[row] if examples.queries else None,
            examples.args_of(row, candidate.entry),
            model=candidate.model,
            clusters=clusters,
        )
        # The store keeps only a few traces, so those of an evaluation would push out all others.
        run = Run(candidate.entry, invocation, is_kept=False, budget=self.budget)
        run.shared_replies, run.held_capacity = candidate.kept, self._trace_capacity
        try:
            with self.budget.counting_also_in(candidate.usage), self.budget.counting_also_in(own := Usage()):
                result = host.text_with(printed(await run.result(candidate.approval, host))).strip()
        except (IntentlyError, OSError) as error:
            stops_all_rows = (
                self.budget.has_stopped or user.has_unanswered_question or clusters.found_no_model
            )
            if stops_all_rows or isinstance(error, Declined):
                raise
            cell = Cell(False, error=self.without_keys(str(error)), trace=run.trace)
        else:
            cell = Cell(examples.judge.passes(row, result), self.without_keys(result), trace=run.trace)
        self._done += 1
        self._reused += own.reused > 0 and not own.calls
        return cell
