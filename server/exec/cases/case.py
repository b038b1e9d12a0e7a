"""A recorded run, and the YAML that holds it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from ...analysis.errors import IntentlyError
from ...analysis.languages import CASE_SUFFIX, is_case
from ...analysis.messages import Message, tr
from ...analysis.text import quoted, well_formed
from ...analysis.vibe.regex import compile_regex
from ..system.files import read_source
from ..traces import version1
from ..traces.records import Record, Site, Target, Trace
from .validation import VERSION, damaged, validated

MAX_BYTES = 50_000_000
_HEADER = (
    "# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.\n"
)
_ASKED = ("system", "user", "images", "command", "operator", "input", "call", "arguments")
_ESCAPED_BREAKS = re.compile("[\x85\u2028\u2029]")


@dataclass(frozen=True)
class Case:
    target: Target
    records: list[Record]
    result: str
    exit_code: int = 0


def case_of(trace: Trace) -> Case:
    if trace.summary.status != "ok":
        raise IntentlyError(tr("Only a run that succeeded can be saved as a test."))
    if trace.omitted:
        raise IntentlyError(
            tr(
                "The run was too large to keep whole, so it cannot be replayed. "
                "`intently run --record` has five times a trace's capacity; past that, use a smaller input."
            )
        )
    records = [record for record in trace.records if record.kind != "value"]
    return Case(trace.target, records, trace.result, trace.exit_code)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        if well_formed(data) != data:
            raise IntentlyError(
                tr("A case cannot hold {text}: a file's name is not UTF-8. Rename that.", text=quoted(data))
            )
        style = "|" if "\n" in data else None
        if _ESCAPED_BREAKS.search(data):
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(Message, _Dumper.represent_str)


def _with_paths(target: Target, change: Callable[[str], str]) -> Target:
    setup = dict(target.setup)
    if "root" in setup:
        setup["root"] = change(setup["root"])
    if "plugins" in setup:
        setup["plugins"] = list(map(change, setup["plugins"]))
    editor = target.editor and {name: change(path) for name, path in target.editor.items() if path}
    return replace(
        target, file=change(target.file), directory=change(target.directory), editor=editor, setup=setup
    )


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _record_data(record: Record) -> dict[str, Any]:
    # A reply that did not parse is replayed as it came.
    error = record.error if record.answer is None else None
    head = {
        "step": record.site.name,
        "child": record.site.child or None,
        "kind": record.kind,
        "model": "typed in the debugger" if record.is_typed else record.model,
    }
    outcome = {
        "reasoning": record.reasoning or None,
        "answer": record.answer,
        "error": error,
        "error_code": record.error_code,
        "is_version1": record.is_version1 or None,
    }
    return _given(
        head
        | record.asked
        | {"schema": None, "authored": record.authored}
        | outcome
        | {"expect": record.expect}
    )


def require_case_name(path: Path) -> None:
    if not is_case(path.name):
        raise IntentlyError(
            tr(
                "A case's name must end in `{suffix}`, unlike {name}.",
                suffix=CASE_SUFFIX,
                name=path.name,
            )
        )


def _relative(path: str, folder: str) -> str:
    """On Windows, no relative path leads to another drive."""
    is_on_one_drive = Path(path).drive.lower() == Path(folder).drive.lower()
    return Path(os.path.relpath(path, folder) if is_on_one_drive else path).as_posix()


def as_yaml(case: Case, path: Path) -> str:
    """Paths are stored relative to the file, so that it can be committed."""
    folder = os.path.realpath(path.parent)
    target = _with_paths(case.target, lambda one: _relative(os.path.realpath(one), folder))
    data = {
        "version": VERSION,
        **({"pipeline": target.title} if target.is_named else {"file": target.file}),
        "directory": target.directory,
        "up_to": target.step,
        "limit": target.limit,
        "query": target.query,
        "args": target.args or None,
        "samples": target.samples or None,
        "has_version1_samples": target.has_version1_samples or None,
        "editor": target.editor,
        "setup": target.setup or None,
        "records": list(map(_record_data, case.records)),
        "exit_code": case.exit_code or None,
        "result": case.result,
    }
    text = yaml.dump(
        _given(data),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        width=1_000_000,
        # Without `...`, the result's last line end would end the file, and an editor may strip it.
        explicit_end=case.result is not None and case.result.endswith("\n"),
    )
    if len(text.encode()) > MAX_BYTES:
        raise IntentlyError(
            tr("The case would have more than {limit:,} bytes. Use a smaller input.", limit=MAX_BYTES)
        )
    return _HEADER + text


def _record(number: int, data: dict[str, Any]) -> Record:
    if data["kind"] in ("model", "command") and ("answer" in data) == ("error" in data):
        raise damaged(tr("record {number} needs either `answer` or `error`", number=number))
    if "expect" in data:
        compile_regex(data["expect"])
    return Record(
        data["kind"],
        Site(data.get("step", ""), "", child=data.get("child", "")),
        {name: data[name] for name in _ASKED if name in data},
        data.get("answer", None if "call" in data or "error" in data else ""),
        data.get("reasoning", ""),
        error=data.get("error"),
        model=data.get("model"),
        expect=data.get("expect"),
        error_code=data.get("error_code"),
        authored=data.get("authored"),
        is_version1=data.get("is_version1", False),
    )


def load(path: Path) -> Case:
    return from_yaml(read_source(path, MAX_BYTES), path)


def from_yaml(text: str, path: Path) -> Case:
    data = validated(text)
    target = Target(
        title=data.get("pipeline", ""),
        file=data.get("file", ""),
        is_named="pipeline" in data,
        directory=data.get("directory", "."),
        query=data.get("query"),
        args=data.get("args", {}),
        editor=data.get("editor"),
        setup=data.get("setup", {}),
        step=data.get("up_to"),
        limit=data.get("limit"),
        samples=data.get("samples", {}),
        has_version1_samples=data.get("has_version1_samples", False),
    )
    folder = os.path.realpath(path.parent)
    records = [_record(number, one) for number, one in enumerate(data["records"], 1)]
    if data["version"] == 1:
        target, records = version1.upgraded_target(target), list(map(version1.upgraded, records))
    target = _with_paths(target, lambda one: os.path.normpath(Path(folder, one)))
    return Case(target, records, data["result"], data.get("exit_code", 0))
