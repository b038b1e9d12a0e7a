"""`intently trace`."""

import json
from pathlib import Path

from ..analysis.text import counted, printable
from ..exec.traces import store
from ..exec.traces.rendering import as_text, headline
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    parser = CommandParser("trace", epilog="INTENTLY_TRACES=off turns traces off.")
    parser.add_argument("id", metavar="ID", nargs="?", help="an earlier run, as --list names it")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="list the kept runs, the newest first")
    instead.add_argument("--save", metavar="NAME.case.yaml", type=Path, help="save the run as a test")
    instead.add_argument("--clear", action="store_true", help="delete all traces")
    return parser


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_args(words)
    if options.clear:
        print(f"Deleted {counted(store.forget_all(), 'trace')}.")
    elif options.list and options.format == "json":
        print(json.dumps(list(map(vars, store.summaries())), ensure_ascii=False, indent=2))
    elif options.list:
        for summary in store.summaries():
            print(printable(f"{summary.id}  {headline(summary)}"))
    elif options.save:
        from ..exec.cases import case

        case.require_case_name(options.save)
        case.save(case.case_of(store.require(options.id)), options.save)
        output.note(f"Saved {options.save}.")
    elif options.format == "json":
        print(json.dumps(store.plain(store.require(options.id)), ensure_ascii=False, indent=2))
    else:
        print(printable(as_text(store.require(options.id))), end="")
    return 0
