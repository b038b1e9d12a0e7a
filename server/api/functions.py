"""The functions of the Python API."""

from collections.abc import Sequence
from dataclasses import replace

from ..analysis import prompts
from ..analysis.costs import tokens_of
from ..analysis.messages import english
from ..exec.checking import Checker, Finding, Skipped, files_to_check
from ..exec.library.library import Library
from ..exec.models.choice import with_only
from ..exec.run import Run
from ..exec.system.config_file import load_config
from ..exec.system.secrets import Secrets, fresh_secrets
from ..exec.system.threads import in_thread
from ..exec.traces.kept_replies import nothing_to_reuse
from .arguments import (
    Args,
    TextOrPath,
    budget_from,
    count_from,
    directory_from,
    entry_from,
    flag_from,
    invocation_from,
    require_mandatory_args,
    text_from,
    wrong_type,
)
from .blocking import wait_for
from .errors import with_public_errors
from .results import Message, Preview, Result
from .running import CallerHost, result_of


def run(
    target: TextOrPath,
    query: TextOrPath | None = None,
    *,
    args: Args | None = None,
    model: str | None = None,
    cwd: TextOrPath | None = None,
    approve: bool = False,
    reuse: bool = False,
    limit: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
) -> Result:
    """Runs a workflow, given its name, `"group name"` or its file. It works inside an event loop too.

    `approve=True` answers yes to every question of this run, as `--yes` does. `cwd` stands for the current
    folder. The other options are those of `intently run`. A failure raises an `IntentlyError`.
    """
    return wait_for(
        run_async(
            target,
            query,
            args=args,
            model=model,
            cwd=cwd,
            approve=approve,
            reuse=reuse,
            limit=limit,
            max_calls=max_calls,
            max_cost=max_cost,
        )
    )


async def run_async(
    target: TextOrPath,
    query: TextOrPath | None = None,
    *,
    args: Args | None = None,
    model: str | None = None,
    cwd: TextOrPath | None = None,
    approve: bool = False,
    reuse: bool = False,
    limit: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
) -> Result:
    """Is `run` as a coroutine. Cancelling it ends the run and its processes."""

    def prepare() -> tuple[Run, CallerHost]:
        host, directory = CallerHost(flag_from("approve", approve)), directory_from(cwd)
        entry = entry_from(target, directory)
        invocation = invocation_from(entry, query, args, directory)
        if model is not None:
            if not isinstance(model, str):
                raise wrong_type("model", "a str", model)
            with_only(load_config(), model)  # A wrong name must fail before the first step.
        invocation = replace(invocation, model=model, limit=count_from("limit", limit, 1))
        prepared = Run(entry, invocation, budget=budget_from(max_calls, max_cost))
        require_mandatory_args(entry, invocation)
        if flag_from("reuse", reuse) and not prepared.reuse():
            host.warn(nothing_to_reuse(entry.title))
        return prepared, host

    return await result_of(*await in_thread(lambda: with_public_errors(prepare)))


def check(
    *paths: TextOrPath, cwd: TextOrPath | None = None, ignore: Sequence[str] = (), portable: bool = False
) -> list[Finding]:
    """Returns what `intently check` finds in the files and folders. With no path, it searches `cwd`."""

    def find() -> list[Finding]:
        if not isinstance(ignore, list | tuple | set | frozenset):
            raise wrong_type("ignore", "a list of codes", ignore)
        directory, codes = directory_from(cwd), [text_from("ignore", code) for code in ignore]
        files = files_to_check([directory / text_from("path", path) for path in paths or ["."]])
        checker = Checker(Library.around(directory), directory, codes, flag_from("portable", portable))
        findings: list[Finding] = []
        for path, is_named in files.items():
            try:
                findings += checker.findings_in(path, is_named) or []
            except Skipped:
                if is_named:
                    raise
        hide = fresh_secrets().hide
        return [replace(finding, message=english(hide(finding.message))) for finding in findings]

    return with_public_errors(find)


def _public_preview(found: prompts.Preview, secrets: Secrets) -> Preview:
    def public(text: str) -> str:
        return english(secrets.hide(text))

    messages = tuple(Message(one.role, public(one.text)) for one in found.shown_messages)
    models, holes, notes = (tuple(map(public, texts)) for texts in (found.models, found.holes, found.notes))
    return Preview(english(found.step), messages, models, holes, notes, tokens_of(found))


def preview(
    target: TextOrPath,
    query: TextOrPath | None = None,
    *,
    args: Args | None = None,
    cwd: TextOrPath | None = None,
) -> list[Preview]:
    """Returns each prompt and command of a run. It reads local files, but sends and runs nothing."""

    def assemble() -> list[Preview]:
        directory = directory_from(cwd)
        entry, secrets = entry_from(target, directory), fresh_secrets()
        found = entry.workflow().preview(invocation_from(entry, query, args, directory), entry.approval())
        return [_public_preview(one, secrets) for one in found]

    return with_public_errors(assemble)
