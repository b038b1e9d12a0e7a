"""Recognises format 0.0.1, and says what to write instead."""

import re

from ...diagnostics import Report, Severity, did_you_mean, listed
from ...messages import tr
from ...yaml.codes import YamlCode
from ...yaml.nodes import Sequence
from ...yaml.versions import check_version
from ..syntax.model import Pipeline, Step
from ..syntax.shape import OLD_VERSION, RUNS, VERSION
from ..tags import QUERY_TAGS

_OLD_QUERY = re.compile(r"\{?query(?:\|(\w+))?\}?")
_OLD_PLACEHOLDER = re.compile(r"(?<![{$])\{(\w+)(?:\|([^{}\n]+))?\}")


def current_query_tag(text: str) -> str | None:
    found = _OLD_QUERY.fullmatch(text)
    if found is None:
        return None
    return f"query_{found[1]}" if f"query_{found[1]}" in QUERY_TAGS else "query_raw"


def is_old(pipeline: Pipeline) -> bool:
    return pipeline.node.text("version") in (None, OLD_VERSION)


def check_old_format(pipeline: Pipeline, report: Report) -> None:
    version = pipeline.node.required("version")
    if version.value == OLD_VERSION:
        message = tr(
            "Format {old_version} no longer runs. Write `{version}`, and make the changes marked below.",
            old_version=OLD_VERSION,
            version=VERSION,
        )
        report.add(YamlCode.OLD_FORMAT, version.span_of(), message, write=VERSION)
    else:
        check_version(version, (VERSION,), report)


def check_old_step(pipeline: Pipeline, step: Step, report: Report) -> None:
    _check_run(step, report)
    _check_placeholders(pipeline, step, report)
    if isinstance(step.node.get("action"), Sequence):
        message = tr(
            "A list of `when` and `then` is the old format. Give `val` several candidates of one name, "
            "each with its `when`, or skip the step with `off`."
        )
        report.add(YamlCode.OLD_FORMAT, step.node.key_span("action"), message)


def _check_run(step: Step, report: Report) -> None:
    run = step.node.required("run")
    if run.origin is None or run.value in RUNS:
        return
    if run.value == "llm" or run.value.startswith("llm_"):
        role = run.value.removeprefix("llm_")
        role = role if role in RUNS else "medium"
        message = tr("`{run}` is the old format. Write a role, such as `{role}`.", run=run.value, role=role)
        report.add(YamlCode.OLD_FORMAT, run.span_of(), message, write=role)
    else:
        advice = did_you_mean(run.value, RUNS)
        report.add(
            YamlCode.BAD_VALUE,
            run.span_of(),
            tr("`run` must be {runs}.{advice}", runs=listed(RUNS), advice=advice),
            write=advice.word,
        )


def _check_placeholders(pipeline: Pipeline, step: Step, report: Report) -> None:
    candidates = {candidate.name.value for candidate in step.candidates}
    for found in _OLD_PLACEHOLDER.finditer(step.action.value):
        name, mods = found.groups()
        is_tag = name == "query" or name in pipeline.args_by_name or name in pipeline.steps_by_name
        if (is_tag and name not in candidates and is_old(pipeline)) or (
            mods and (is_tag or name in candidates)
        ):
            query_tag = current_query_tag(found[0])
            if name in candidates:
                advice = tr(
                    "Write `{{{name}}}`, and give the candidate `mods: '{mods}'`.", name=name, mods=mods
                )
            else:
                data = query_tag or ("query_raw" if name == "query" else name)
                keys = [f"data: {data}"]
                keys += [f"mods: '{mods}'"] if mods and query_tag in (None, "query_raw") else []
                advice = tr(
                    "Add a candidate under `val` with {keys}, and write its name here.",
                    keys=listed(keys, "and"),
                )
            severity: Severity = "error" if is_old(pipeline) else "warning"
            span = step.action.span_of(*found.span())
            report.add(
                YamlCode.OLD_FORMAT,
                span,
                tr("`{text}` is the old format. {advice}", text=found[0], advice=advice),
                severity,
            )
