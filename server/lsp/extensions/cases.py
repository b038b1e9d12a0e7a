"""`intently/cases` and `intently/test`."""

from contextlib import ExitStack
from typing import Any

from ...analysis.languages import CASE_SUFFIX
from ...analysis.messages import tr
from ...exec.system.threads import in_thread
from ..core.documents import path_of
from ..core.messages import CasesResult, TestResult
from ..core.protocol import text_of
from ..core.session import Session
from ..running.editor_host import EditorHost
from ..running.progress import progress_of

CASES, TEST = "intently/cases", "intently/test"


class _Recording(EditorHost):
    """A host that shows no output, because the results only go into the case."""

    def output(self, text: str) -> None:
        pass


def register(session: Session) -> None:
    @session.server.feature(CASES)
    async def list_cases(params: Any) -> CasesResult:
        from ...exec.cases.testing import cases_in

        paths = await in_thread(lambda: sorted({path for one in session.folders for path in cases_in(one)}))
        return {
            "cases": [{"uri": path.as_uri(), "name": path.name.removesuffix(CASE_SUFFIX)} for path in paths]
        }

    @session.server.feature(TEST)
    async def run_case(params: Any) -> TestResult:
        from ...exec.cases import testing

        path = path_of(text_of(params, "uri") or "")
        if path is None:
            verdict = testing.Verdict("error", tr("A case must be a file."))
        elif getattr(params, "update", False) is True:
            library = await in_thread(lambda: session.library_of(path))
            with ExitStack() as anchors:
                async with progress_of(session, tr("Recording {name}", name=path.name)) as progress:
                    host = _Recording(session, path.name, progress, anchors)
                    verdict = await testing.update(
                        path, library, host, keeps_trace=session.settings.keeps_traces
                    )
                if verdict.status == "passed":
                    await host.apply_writes()
            session.announce("runs")
        else:
            verdict = await testing.replay(path, await in_thread(lambda: session.library_of(path)))
        return {
            "status": verdict.status,
            "message": verdict.message,
            "expected": verdict.expected,
            "actual": verdict.actual,
            "seconds": verdict.seconds,
        }
