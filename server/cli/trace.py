"""`intently trace`."""

from pathlib import Path

from ..analysis.messages import localized, tr
from ..analysis.text import counted, printable
from ..exec.traces import store
from ..exec.traces.rendering import as_text, headline, skipped_line
from . import streams
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    parser = CommandParser("trace", epilog=tr("INTENTLY_TRACES=off turns traces off."))
    parser.add_argument("id", metavar="ID", nargs="?", help=tr("an earlier run, as --list names it"))
    parser.add_argument("--format", choices=("text", "json"), default="text")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help=tr("list the kept runs, the newest first"))
    instead.add_argument("--save", metavar="NAME.case.yaml", type=Path, help=tr("save the run as a test"))
    instead.add_argument("--skipped", action="store_true", help=tr("list the items that the run skipped"))
    instead.add_argument("--clear", action="store_true", help=tr("delete all traces and kept replies"))
    return parser


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_args(words)
    if options.clear:
        streams.write(tr("Deleted {traces}.", traces=counted(store.forget_all(), "trace")))
    elif options.list and options.format == "json":
        streams.write_json(list(map(vars, store.summaries())))
    elif options.list:
        for summary in store.summaries():
            streams.write(printable(f"{summary.id}  {localized(headline(summary))}"))
    elif options.skipped and options.format == "json":
        streams.write_json(list(map(vars, store.require(options.id).skipped)))
    elif options.skipped:
        lines = [localized(skipped_line(item)) for item in store.require(options.id).skipped]
        streams.write(printable("\n".join(lines)) or tr("The run skipped no item."))
    elif options.save:
        from ..exec.cases import case, saving
        from .library import library_here
        from .stoppable import until_stopped

        case.require_case_name(options.save)
        until_stopped(saving.save(store.require(options.id), options.save, library_here()))
        output.note(tr("Saved {path}.", path=options.save))
    elif options.format == "json":
        streams.write_json(store.plain(store.require(options.id)))
    else:
        streams.write(printable(localized(as_text(store.require(options.id)))), end="")
    return 0
