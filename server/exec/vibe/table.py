"""The tags of one run, each computed on first use."""

from functools import partial

from ...analysis.errors import IntentlyError, UsageError
from ...analysis.text import trim
from ...analysis.vibe.evaluation.inputs import default_tag, is_mandatory, query_candidates, truth
from ...analysis.vibe.syntax.model import Arg, Candidate, Pipeline, Step
from ...analysis.vibe.tags import QUERY_TAGS, TAGS
from ...analysis.vibe.values import Value, as_text
from ..system.threads import in_thread
from ..workflow import Invocation
from .arguments import given_value
from .query_tags import PROJECT_MARKERS, QueryTags
from .system_tags import system_tag

_FROM_THE_QUERY_ALONE = ("query", "query_raw", "query_prompt", "query_line")
_WHEN_BLANK = {
    "query_file_path": "the query names no file. Give the path of one that exists.",
    "query_project_path": (
        f"the query names no path in a project: a folder with {', '.join(PROJECT_MARKERS)}."
    ),
    "query_image": "there is no query. Give an image's path or URL.",
    "query_line": "the query's first line is blank.",
}


async def journalled_args(pipeline: Pipeline, invocation: Invocation) -> dict[str, str]:
    async def value(name: str, text: str) -> str:
        arg = pipeline.args_by_name.get(name)
        if arg is None:
            raise UsageError(f"`{pipeline.name.value}` has no arg `{name}` any more.")
        if arg.kind != "path":
            return given_value(arg, text, invocation.directory)
        find = partial(given_value, arg, text, invocation.directory)
        return await invocation.recorder.read(f"the path {text}", lambda: in_thread(find))

    return {name: await value(name, text) for name, text in invocation.args.items()}


def check_mandatory_args(pipeline: Pipeline, invocation: Invocation) -> None:
    for arg in pipeline.args:
        if is_mandatory(arg) and arg.name.value not in invocation.args:
            short = f" (`-{arg.short.value}`)" if arg.short else ""
            purpose = f": {trim(arg.help).rstrip('.')}" if arg.help else ""
            raise UsageError(f"`{pipeline.name.value}` needs `--{arg.name.value}`{short}{purpose}.")


def check_not_blank(step: Step, candidate: Candidate, value: str) -> None:
    """For a candidate that reads a query tag."""
    if candidate.tag and candidate.when is None and not trim(value):
        otherwise = (
            "the clipboard holds nothing of that kind. Copy something first."
            if TAGS[candidate.tag].reads_clipboard
            else "the query is blank. Select some text, or give it after the pipeline's name."
        )
        reason = _WHEN_BLANK.get(candidate.tag, otherwise)
        raise IntentlyError(f"Step `{step.name}` needs `{candidate.tag}`, but {reason}")


class Table:
    def __init__(
        self, pipeline: Pipeline, args: dict[str, str], invocation: Invocation, query_tags: QueryTags
    ) -> None:
        self._pipeline = pipeline
        self._directory = invocation.directory
        self._recorder = invocation.recorder
        self._query_tags = query_tags
        self.values: dict[str, Value] = dict(args)

    async def read(self, name: str) -> Value:
        if name not in self.values:
            self.values[name] = await self._compute(name)
        return self.values[name]

    async def _compute(self, name: str) -> Value:
        if arg := self._pipeline.args_by_name.get(name):
            return await self._default(arg)
        if name in _FROM_THE_QUERY_ALONE:
            return await self._query_tags.value(name)
        if name in QUERY_TAGS:
            return await self._recorder.read(name, lambda: self._query_tags.value(name))
        return await self._recorder.read(name, lambda: in_thread(lambda: system_tag(name, self._directory)))

    async def _default(self, arg: Arg) -> str:
        tag = default_tag(self._pipeline, arg)
        value = as_text(await self.read(tag)) if tag else arg.default or ""
        return truth(value) if arg.kind == "bool" else value

    async def check_query(self) -> None:
        for step, candidate in query_candidates(self._pipeline):
            tag = candidate.tag or ""
            if candidate.when is None or tag == "query_image":
                check_not_blank(step, candidate, as_text(await self.read(tag)))
