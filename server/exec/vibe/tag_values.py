"""The tags of one run, each computed on first use."""

from functools import partial
from pathlib import Path

from ...analysis.effects import PURE
from ...analysis.errors import IntentlyError, UsageError
from ...analysis.message_parts import edited
from ...analysis.messages import tr
from ...analysis.text import trim
from ...analysis.vibe.evaluation.inputs import default_tag, is_mandatory, query_candidates, truth
from ...analysis.vibe.syntax.model import Arg, Candidate, Pipeline, Step
from ...analysis.vibe.tags import TAGS
from ...analysis.vibe.values import Value, as_text
from ..system.threads import in_thread
from ..system.written_paths import expanded
from ..trust.effects import EffectRunner
from ..workflow import Invocation
from .arguments import given_value
from .query_tags import PROJECT_MARKERS, QueryTags, query_text
from .system_tags import system_tag

_WHEN_BLANK = {
    "query_file_path": tr("the query names no file. Give the path of one that exists."),
    "query_project_path": (
        tr(
            "the query names no path in a project: a folder with {markers}.",
            markers=", ".join(PROJECT_MARKERS),
        )
    ),
    "query_image": tr("there is no query. Give an image's path or URL."),
    "query_line": tr("the query's first line is blank."),
}


async def given_args(pipeline: Pipeline, invocation: Invocation, effects: EffectRunner) -> dict[str, str]:
    def path_value(arg: Arg, text: str) -> str:
        effects.approval.require_to_look(expanded(trim(text), invocation.directory), invocation.directory)
        return given_value(arg, text, invocation.directory)

    async def value(name: str, text: str) -> str:
        arg = pipeline.args_by_name.get(name)
        if arg is None:
            raise UsageError(tr("`{name}` has no arg `{arg}` any more.", name=pipeline.name.value, arg=name))
        if arg.kind != "path":
            return given_value(arg, text, invocation.directory)
        return await effects.read(f"path:{text}", lambda: in_thread(partial(path_value, arg, text)))

    return {name: await value(name, text) for name, text in invocation.args.items()}


def check_mandatory_args(pipeline: Pipeline, invocation: Invocation) -> None:
    for arg in pipeline.args:
        if is_mandatory(arg) and arg.name.value not in invocation.args:
            short = f" (`-{arg.short.value}`)" if arg.short else ""
            explained = edited(arg.help or "", lambda text: trim(text).rstrip("."))
            purpose = tr(": {purpose}", purpose=explained) if arg.help else ""
            raise UsageError(
                tr(
                    "`{name}` needs `--{arg}`{short}{purpose}.",
                    name=pipeline.name.value,
                    arg=arg.name.value,
                    short=short,
                    purpose=purpose,
                )
            )


def check_not_blank(step: Step, candidate: Candidate, value: str) -> None:
    """Raises if a candidate without a guard reads a query tag whose value is blank."""
    if candidate.tag and candidate.when is None and not trim(value):
        otherwise = (
            tr("the clipboard holds nothing of that kind. Copy something first.")
            if TAGS[candidate.tag].reads_clipboard
            else tr("the query is blank. Give it some text. In an editor, the selection is the query.")
        )
        reason = _WHEN_BLANK.get(candidate.tag, otherwise)
        raise IntentlyError(
            tr("Step `{name}` needs `{tag}`, but {reason}", name=step.name, tag=candidate.tag, reason=reason)
        )


class TagValues:
    def __init__(
        self,
        pipeline: Pipeline,
        args: dict[str, str],
        directory: Path,
        query_tags: QueryTags,
        effects: EffectRunner,
    ) -> None:
        self._pipeline = pipeline
        self._directory = directory
        self._effects = effects
        self._query_tags = query_tags
        self.values: dict[str, Value] = dict(args)

    async def read(self, name: str) -> Value:
        if name not in self.values:
            self.values[name] = await self._compute(name)
        return self.values[name]

    async def _compute(self, name: str) -> Value:
        if arg := self._pipeline.args_by_name.get(name):
            return await self._default(arg)
        tag = TAGS["query_raw" if name == "query" else name]
        if tag.effect is PURE:
            return query_text(tag.name, self._query_tags.query)
        if tag.is_query:
            return await self._effects.read(name, lambda: self._query_tags.value(name), tag.effect)
        find = partial(system_tag, name, self._directory)
        return await self._effects.read(name, lambda: in_thread(find), tag.effect)

    async def _default(self, arg: Arg) -> str:
        tag = default_tag(self._pipeline, arg)
        value = as_text(await self.read(tag)) if tag else arg.default or ""
        return truth(value) if arg.kind == "bool" else value

    async def check_query(self) -> None:
        for step, candidate in query_candidates(self._pipeline):
            tag = candidate.tag or ""
            if candidate.when is None or tag == "query_image":
                check_not_blank(step, candidate, as_text(await self.read(tag)))
