"""`intently serve`."""

import gc

from ..analysis.messages import tr
from ..lsp.preload import preload_protocol
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    parser = CommandParser("serve", epilog=tr("An editor starts this for you."))
    parser.add_argument(
        "--stdio",
        action="store_true",
        help=tr("accepted for the editors that pass it; there is no other way"),
    )
    parser.add_argument(
        "--clientProcessId", metavar="PID", help=tr("accepted and ignored; `initialize` names the editor")
    )
    return parser


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    # Importing makes some hundred thousand objects that never die; to search them for garbage is wasted.
    gc.disable()
    preload_protocol()
    from ..lsp.stdio import serve

    gc.freeze()
    # Lower than a command's, so that the garbage of a day's typing stays near a megabyte.
    gc.set_threshold(10_000, 20, 100)
    gc.enable()
    serve()
