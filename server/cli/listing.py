"""`intently` on its own, a bare group, and a workflow's `--help`."""

from .. import __version__
from ..analysis.config.model import Group
from ..analysis.errors import IntentlyError
from ..analysis.messages import joined, localized, tr
from ..analysis.text import counted, display_width, padded, printable
from ..exec.library.entry import LibraryEntry
from ..exec.library.library import Library
from ..exec.system.paths import shown
from ..exec.workflow import WorkflowParameter
from . import streams
from .commands import COMMANDS
from .library import fetch_group, library_here
from .output import Output

_USAGE = tr("""\
Usage: intently [group] NAME [query] [flags]    run a pipeline; `--help` after NAME explains it
       intently COMMAND ...                     `--help` after COMMAND explains it
       intently -V | --version""")


def _print(text: str) -> None:
    streams.write(printable(localized(text)))


def _print_table(title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        width = min(max(display_width(name) for name, _ in rows), 32)
        streams.write("\n" + title)
        for name, about in rows:
            _print(f"  {padded(name, width)}  {' '.join(localized(about).split())}".rstrip())


def _row(entry: LibraryEntry) -> tuple[str, str]:
    if entry.errors:
        return (
            entry.name,
            tr(
                "({errors}; see `intently check {path}`)",
                errors=counted(len(entry.errors), "error"),
                path=shown(entry.path),
            ),
        )
    is_behind_command = entry.search_root.group is None and entry.name in COMMANDS
    return entry.name, entry.loaded.about + (f" (`intently run {entry.name}`)" if is_behind_command else "")


def _as_record(entry: LibraryEntry) -> dict[str, object]:
    workflow = entry.workflow()
    args = [
        {"name": arg.name, "input": arg.kind, "short": arg.short, "help": arg.help, "default": arg.default}
        for arg in workflow.parameters
    ]
    return {
        "name": entry.name,
        "about": entry.loaded.about,
        "args": args,
        "api": workflow.editor_settings,
        "is_custom": not entry.is_starter,
        "yaml_path": str(entry.path),
    }


def _usable(entries: list[LibraryEntry], output: Output) -> list[LibraryEntry]:
    for entry in entries:
        if entry.errors:
            output.warn(
                tr("{path} is left out: {message}", path=shown(entry.path), message=entry.errors[0].message)
            )
    return [entry for entry in entries if not entry.errors]


def print_group(library: Library, group: Group, output: Output) -> None:
    entries = library.in_group(group.name)
    if output.mode == "json":
        actions = [_as_record(entry) for entry in _usable(entries, output)]
        output.record(
            "plain", {"export": "groups", "name": group.name, "about": group.about, "actions": actions}
        )
    else:
        _print(
            tr("{about}\n\nUsage: intently {name} NAME [query] [flags]", about=group.about, name=group.name)
        )
        _print_table(tr("Pipelines:"), [_row(entry) for entry in entries])


def _describe(parameter: WorkflowParameter) -> tuple[str, str]:
    value = "[=false]" if parameter.is_flag else f" {parameter.kind.upper()}"
    flags = f"{f'-{parameter.short},' if parameter.short else '   '} --{parameter.name}{value}"
    default = (
        ""
        if parameter.default is None
        else tr("(default: {default})", default=parameter.default or tr("empty"))
    )
    return flags, joined(" ", (parameter.help or "", tr("(required)") if parameter.is_mandatory else default))


def print_help(entry: LibraryEntry) -> None:
    workflow = entry.workflow()
    if entry.search_root.origin == "file":
        words = f"run {shown(entry.path)}"
    else:
        words = f"run {entry.title}" if entry.title in COMMANDS else entry.title
    query = " [query]" if workflow.takes_query else ""
    flags = " [flags]" if workflow.parameters else ""
    _print(tr("{about}\n\nUsage: intently {words}", about=entry.loaded.about, words=words + query + flags))
    if workflow.takes_query:
        streams.write("\n" + tr("A query of `-` is read from standard input."))
    _print_table(tr("Flags:"), [_describe(parameter) for parameter in workflow.parameters])
    _print(tr("\nFile: {path}", path=shown(entry.path)))


def _print_records(library: Library, entries: list[LibraryEntry], output: Output) -> None:
    for entry in _usable(entries, output):
        output.record("plain", {"export": "actions", **_as_record(entry)})
    # An IDE plugin offers only the listed pipelines, so a group that is not cloned here would never be used.
    for group in library.groups:
        try:
            fetch_group(library, group, output)
        except IntentlyError as error:
            output.warn(str(error))
        print_group(library, group, output)


def main(words: list[str], output: Output) -> int:
    library = library_here()
    entries = library.unshadowed
    if library.config_problem:
        output.warn(library.config_problem)
    if output.mode == "json":
        _print_records(library, entries, output)
        return 0
    for entry in library.shadowed:
        output.warn(
            tr(
                "{path} is not listed. {why_shadowed}",
                path=shown(entry.path),
                why_shadowed=entry.why_shadowed,
            )
        )
    streams.write(
        tr(
            "intently {version}: check, preview and run pipelines that call a language model.\n\n{usage}",
            version=__version__,
            usage=_USAGE,
        )
    )
    _print_table(tr("Commands:"), list(COMMANDS.items()))
    for origin, title in (
        ("user", tr("Your pipelines:")),
        ("workspace", tr("This workspace's pipelines:")),
        ("starter", tr("Starters:")),
    ):
        _print_table(title, [_row(entry) for entry in entries if entry.search_root.origin == origin])
    groups = []
    for group in library.groups:
        names = ", ".join(entry.name for entry in library.in_group(group.name))
        state = tr("cloned at its first use") if library.needs_clone(group) else tr("no pipelines found")
        groups.append((group.name, f"{group.about} ({names or localized(state)})"))
    _print_table(tr("Groups:"), groups)
    return 0
