"""The commands that evaluate a workflow on a data file, and the requests of the grid that shows it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...exec.system.threads import in_thread
from ..core.documents import Document, path_of
from ..core.messages import EvaluationResult, EvaluationTraceResult
from ..core.protocol import fields_of, index_of, text_of
from ..core.session import Session
from ..running.dialogs import Dialogs
from ..running.runs import FileArguments, Runs

if TYPE_CHECKING:
    from ..running.evaluation_choices import Choices
    from ..running.evaluation_run import EvaluationRun

EVALUATE, RESUME = "intently.evaluate", "intently.resumeEvaluation"
PAGE, TRACE = "intently/evaluation", "intently/evaluationTrace"
CANCEL, CLOSE = "intently/cancelEvaluation", "intently/closeEvaluation"


class _Evaluations:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._choices: dict[Path, Choices] = {}
        self._unfinished: dict[Path, EvaluationRun] = {}
        """An editor without a grid has no button to go on, so the next command offers that."""
        self.in_grids: dict[str | None, EvaluationRun] = {}

    async def start(self, path: Path | None) -> None:
        from ...exec.evals.evaluation import Evaluation
        from ..running.evaluation_choices import Choices, ask_for_examples, ask_for_models
        from ..running.evaluation_run import EvaluationRun, has_grid

        if path is None:
            raise IntentlyError(tr("Save the file first, so that it has a project to run in."))
        session, directory = self._session, self._session.directory_of(path)
        entry = await in_thread(lambda: session.library_of(path).opened(path))
        await in_thread(entry.workflow)
        dialogs, run = Dialogs(session, tr("Evaluate {title}", title=entry.title)), self._unfinished.get(path)
        if run and run.status == "stopped" and run.done and run.entry.text == entry.text:
            question = tr(
                "The last evaluation stopped after {done:,} of {total:,} runs.",
                done=run.done,
                total=run.total,
            )
            run = None if await dialogs.pick(question, [tr("Go on"), tr("Start again")]) else run
        else:
            run = None
        if run is None:
            last, keeps = self._choices.setdefault(path, Choices()), session.settings.keeps_traces
            examples = await ask_for_examples(dialogs, entry, directory, last)
            models = await ask_for_models(dialogs, len(examples.expected), last)
            holds, targets = keeps and has_grid(session), {entry.title: entry}
            evaluation = await in_thread(
                lambda: Evaluation(
                    examples, targets, models, directory, holds_traces=holds, keeps_replies=keeps
                )
            )
            run = EvaluationRun(
                session, tr("{title} on {name}", title=entry.title, name=examples.name), evaluation
            )
        if has_grid(session):
            self.in_grids[run.id] = run
        else:
            self._unfinished[path] = run
        await run.run()
        self._unfinished.pop(path, None)


def evaluation_commands(session: Session, document: Document) -> list[types.Command]:
    """Offers what the lens does as a code action, because some editors show no lenses."""
    analysis = session.analysis_of(document, document.snapshot.text)
    if not (analysis and any(lens.action == "evaluate" for lens in analysis.features.lenses())):
        return []
    return [
        types.Command(tr("intently: evaluate on examples"), EVALUATE, arguments=[FileArguments(document.uri)])
    ]


def register(session: Session, runs: Runs) -> None:
    evaluations = _Evaluations(session)
    in_grids = evaluations.in_grids

    @session.server.command(EVALUATE)
    def evaluate(arguments: FileArguments) -> None:
        runs.spawn(tr("Evaluate"), evaluations.start(path_of(arguments.uri)))

    @session.server.command(RESUME)
    def resume(*arguments: Any) -> None:
        if run := in_grids.get(str(fields_of(arguments).get("id"))):
            runs.spawn(tr("Evaluate"), run.run())

    @session.server.feature(PAGE)
    def page(params: Any) -> EvaluationResult | None:
        from .evaluation_grid import page_of

        if (run := in_grids.get(text_of(params, "id"))) is None:
            return None
        return page_of(run, text_of(params, "filter"), index_of(params, "start"), index_of(params, "limit"))

    @session.server.feature(TRACE)
    async def trace(params: Any) -> EvaluationTraceResult:
        if (run := in_grids.get(text_of(params, "id"))) is None:
            return {"id": None, "reason": tr("This evaluation is no longer kept. Evaluate again.")}
        try:
            id_ = await run.trace_id(index_of(params, "row"), index_of(params, "column"))
        except IntentlyError as error:
            return {"id": None, "reason": str(error)}
        except OSError as error:
            return {
                "id": None,
                "reason": tr("The trace could not be saved: {reason}.", reason=error.strerror),
            }
        return {"id": id_, "reason": None}

    @session.server.feature(CANCEL)
    def cancel(params: Any) -> None:
        if run := in_grids.get(text_of(params, "id")):
            run.cancel()

    @session.server.feature(CLOSE)
    def close(params: Any) -> None:
        if run := in_grids.pop(text_of(params, "id"), None):
            run.cancel()
