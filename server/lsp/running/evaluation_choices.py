"""Asks what a workflow is evaluated on. The last answer comes first, and then the best guess."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ...analysis.errors import Declined, IntentlyError
from ...analysis.evals.data_set import DataSet
from ...analysis.evals.guesses import likely_expectations, likely_queries
from ...analysis.messages import tr
from ...analysis.text import counted
from ...exec.evals.examples import Examples, load_data_set
from ...exec.library.entry import LibraryEntry
from ...exec.models.choice import model_of
from ...exec.system.config_file import load_config
from ...exec.system.files import SKIPPED_FOLDERS, files_in
from ...exec.system.paths import is_file
from ...exec.system.threads import in_thread
from ...exec.system.written_paths import resolve
from .dialogs import Dialogs

_DATA_SUFFIXES = (".csv", ".jsonl", ".ndjson")
_OFFERED_FILES = 20

T = TypeVar("T")


@dataclass
class Choices:
    """The last answers for one workflow."""

    data: Path | None = None
    query: str | None = None
    expect: str | None = None
    models: list[str] | None = None


def _with_first(first: T, options: Sequence[T]) -> list[T]:
    return sorted(options, key=lambda option: option != first)


def _data_files(entry: LibraryEntry, directory: Path, last: Path | None) -> list[Path]:
    """Files that are named like the workflow come first, and then those nearest to it."""

    def rank(path: Path) -> tuple[bool, int]:
        folders_apart = set(path.parents) ^ set(entry.path.parents)
        return entry.path.stem not in path.stem, len(folders_apart)

    found = sorted(files_in(directory, _DATA_SUFFIXES, skipped=SKIPPED_FOLDERS), key=rank)
    return list(dict.fromkeys([last, *found] if last and is_file(last) else found))[:_OFFERED_FILES]


async def _data_file(dialogs: Dialogs, files: list[Path], directory: Path) -> Path:
    names = [str(path.relative_to(directory) if path.is_relative_to(directory) else path) for path in files]
    if files:
        index = await dialogs.pick(tr("Which file holds the examples?"), [*names, tr("Another file…")])
        if index < len(files):
            return files[index]
    typed = await dialogs.ask_text(
        tr("The path of a CSV or JSON Lines file with examples, from {directory}", directory=directory)
    )
    if not (typed := (typed or "").strip()):
        raise Declined("")
    return resolve(typed, directory) or directory / typed


async def _query(dialogs: Dialogs, entry: LibraryEntry, data: DataSet, last: Choices) -> str | None:
    workflow = entry.workflow()
    if not workflow.takes_query:
        return None
    args = {parameter.name for parameter in workflow.parameters}.intersection(data.columns)
    columns: list[str | None] = [*sorted(likely_queries(data), key=args.__contains__), *[None] * bool(args)]
    columns = _with_first(last.query, columns) if last.expect is not None else columns
    names = [tr("No query, only args") if name is None else name for name in columns]
    return columns[await dialogs.pick(tr("Which column holds the query?"), names)]


async def ask_for_examples(dialogs: Dialogs, entry: LibraryEntry, directory: Path, last: Choices) -> Examples:
    files = await in_thread(lambda: _data_files(entry, directory, last.data))
    path = await _data_file(dialogs, files, directory)
    data = await in_thread(lambda: load_data_set(path))
    last.data = path
    if len(data.columns) < 2:
        raise IntentlyError(
            tr("{name} needs a column with the input, and one with the expected result.", name=data.name)
        )
    query = await _query(dialogs, entry, data, last)
    columns = [name for name in _with_first(last.expect, likely_expectations(data)) if name and name != query]
    expect = columns[await dialogs.pick(tr("Which column holds the expected result?"), columns)]
    last.query, last.expect = query, expect
    examples = await in_thread(lambda: Examples(data, query, expect))
    examples.check_fit(entry)
    return examples


async def ask_for_models(dialogs: Dialogs, rows: int, last: Choices) -> list[str]:
    config = await in_thread(load_config)
    models = list(dict.fromkeys(filter(None, map(model_of, config.nodes))))
    if len(models) < 2:
        return models
    picked = {index for index, model in enumerate(models) if last.models is None or model in last.models}
    prompt = tr(
        "Which models? Each runs {rows}. With none, the config's roles decide.", rows=counted(rows, "row")
    )
    last.models = [models[index] for index in await dialogs.pick_several(prompt, models, picked)]
    return last.models
