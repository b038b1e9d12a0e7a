"""Turns samples into values for a preview, in the same way that an editor passes input to a run."""

from collections import ChainMap
from collections.abc import Collection, Mapping
from typing import cast

from ...interface import AnalysisInputs
from ...messages import tr
from ...samples import QUERY, Sample
from ..syntax.model import Arg, Pipeline, Step
from ..values import Unknown, Value, number_in, number_text
from .candidates import OperatorRequest, Outcome
from .inputs import truth
from .preview import Knowledge


def _as(kind: str | None, sample: Sample) -> str:
    return sample.path if sample.path and kind in ("query_file_path", "path") else sample.text


def sampled_query(pipeline: Pipeline, samples: Mapping[str, Sample]) -> str | None:
    return _as(pipeline.editor_input, samples[QUERY]) if QUERY in samples else None


def sampled_args(pipeline: Pipeline, samples: Mapping[str, Sample]) -> dict[str, str]:
    args = {}
    if query := samples.get(QUERY):
        supplied = ("query_raw", "query_file_path") if query.path else ("query_raw",)
        args = {name: _as(tag, query) for name, tag in pipeline.editor_args.items() if tag in supplied}
    for name, arg in pipeline.args_by_name.items():
        if name in samples:
            args[name] = _as(pipeline.editor_args.get(name) or arg.kind, samples[name])
        if name in args and arg.kind == "bool":
            args[name] = truth(args[name])
    return args


def sampled_results(pipeline: Pipeline, samples: Mapping[str, Sample]) -> dict[str, str]:
    return {name: sample.text for name, sample in samples.items() if name in pipeline.steps_by_name}


def _as_a_run_reads(arg: Arg, text: str, files: Collection[str | None]) -> Outcome:
    if arg.kind == "number":
        number = number_in(text)
        return (
            Unknown.named(tr("{name}, which needs a number", name=arg.name.value))
            if number is None
            else number_text(number)
        )
    # Only a run looks on the disk for a path that was typed.
    return (
        Unknown.named(tr("full path of {text}", text=text))
        if arg.kind == "path" and text not in files
        else text
    )


def knowledge_from(pipeline: Pipeline, inputs: AnalysisInputs, samples: Mapping[str, Sample]) -> Knowledge:
    query = sampled_query(pipeline, samples)
    files = {sample.path: sample.text for sample in samples.values() if sample.path and sample.is_verbatim}

    def look(request: OperatorRequest, step: Step) -> Value | None:
        reads_one_file = request.operator.name == "text" and isinstance(request.value, str)
        return files.get(str(request.value)) if reads_one_file else None

    paths = {sample.path for sample in samples.values()}
    sampled = {
        name: _as_a_run_reads(pipeline.args_by_name[name], text, paths)
        for name, text in sampled_args(pipeline, samples).items()
        if name in pipeline.args_by_name
    }
    sampled |= {"query_file_path": query} if query in files and query else {}
    # The system's facts are not copied, because each is computed when it is read.
    facts = ChainMap(sampled, cast(dict[str, Outcome], inputs.facts))
    results = sampled_results(pipeline, samples)
    return Knowledge(
        inputs.config, facts, query, look, is_in_editor=True, results=results, is_sampled=bool(samples)
    )
