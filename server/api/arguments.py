"""Checks the values that a caller gives, and turns them into what a run takes."""

import os
from collections.abc import Mapping
from math import isfinite
from pathlib import Path

from ..analysis.diagnostics import did_you_mean, listed
from ..analysis.errors import UsageError
from ..analysis.text import well_formed
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.models.budget import Budget
from ..exec.system.paths import is_folder, real
from ..exec.workflow import Invocation, WorkflowParameter
from .errors import WrongType

TextOrPath = str | os.PathLike[str]
Args = Mapping[str, str | int | float | bool | os.PathLike[str]]


def wrong_type(name: str, wanted: str, value: object) -> WrongType:
    return WrongType(f"`{name}` must be {wanted}, not {type(value).__name__}.")


def text_from(name: str, value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        raise wrong_type(name, "a str or a path", value)
    if well_formed(text) != text:
        raise UsageError(f"`{name}` is not valid Unicode text. Decode it with its real encoding.")
    return text


def flag_from(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong_type(name, "True or False", value)
    return value


def count_from(name: str, value: object, minimum: int) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int):
        raise wrong_type(name, "an int", value)
    if value < minimum:
        raise UsageError(f"`{name}` must be at least {minimum}.")
    return value


def budget_from(max_calls: object, max_cost: object) -> Budget:
    if isinstance(max_cost, bool) or not isinstance(max_cost, int | float | None):
        raise wrong_type("max_cost", "a number", max_cost)
    if max_cost is not None and not (isfinite(max_cost) and max_cost >= 0):
        raise UsageError("`max_cost` must be a finite number from 0.")
    return Budget(count_from("max_calls", max_calls, 0), max_cost, has_flags=False)


def directory_from(cwd: object) -> Path:
    directory = Path.cwd() if cwd is None else Path(text_from("cwd", cwd))
    if not is_folder(directory):
        raise UsageError(f"`cwd` is not a folder: {directory}.")
    return real(directory)


def entry_from(target: object, directory: Path) -> LibraryEntry:
    name, library = text_from("target", target), Library.around(directory)
    if isinstance(target, os.PathLike):
        # A path object never means the workflow of that name.
        if entry := library.file_named(str(directory / name)):
            return entry
        raise UsageError(f"There is no file {name}.")
    group = library.group_of(name)
    if group and library.needs_clone(group):
        raise UsageError(f"The group `{group.name}` is not cloned yet. `intently {group.name}` clones it.")
    return library.file_named(name) or library.titled(name)


def _arg_text(parameter: WorkflowParameter, value: object) -> str:
    if parameter.is_flag:
        return "true" if flag_from(parameter.name, value) else "false"
    if parameter.kind != "number":
        return text_from(parameter.name, value)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise wrong_type(parameter.name, "a number", value)
    return str(value)


def invocation_from(entry: LibraryEntry, query: object, args: object, directory: Path) -> Invocation:
    workflow = entry.workflow()
    text = None if query is None else text_from("query", query)
    if text is not None and not workflow.takes_query:
        raise UsageError(f"`{entry.title}` takes no query.")
    if not isinstance(args, Mapping | None):
        raise wrong_type("args", "a dict", args)
    parameters, given = {parameter.name: parameter for parameter in workflow.parameters}, args or {}
    for name in given:
        if name not in parameters:
            names = list(parameters)
            advice = did_you_mean(str(name), names, f"Use {listed(names)}." if names else "It takes none.")
            raise UsageError(f"`{entry.title}` has no arg `{name}`.{advice}")
    texts = {name: _arg_text(parameters[name], value) for name, value in given.items()}
    return Invocation(directory, text, texts)


def require_mandatory_args(entry: LibraryEntry, invocation: Invocation) -> None:
    """The run would notice it too, but would name a flag of the command line."""
    for parameter in entry.workflow().parameters:
        if parameter.is_mandatory and parameter.name not in invocation.args:
            raise UsageError(f"`{entry.title}` needs the arg `{parameter.name}`. Add it to `args`.")
