"""`intently mcp`."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from ..analysis.messages import set_translations, tr
from ..exec.models.budget import Budget
from ..exec.system.paths import shown
from ..exec.system.settings import actions_folder
from . import streams
from .batch_flags import add_budget_flags
from .commands import CommandParser
from .output import Output


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            streams.write(self.format(record), to="stderr")


def command_line() -> CommandParser:
    parser = CommandParser(
        "mcp", epilog=tr("An MCP client starts this for you. The limits hold for each call.")
    )
    parser.add_argument(
        "targets",
        metavar="NAME",
        nargs="*",
        help=tr("a workflow's name or file; by default, all of your own"),
    )
    parser.add_argument(
        "--stdio", action="store_true", help=tr("start the server even if a workflow is named `mcp`")
    )
    add_budget_flags(parser)
    return parser


def main(words: list[str], output: Output) -> int:
    output.mode = "plain"  # In `json` mode, messages would go to stdout, which belongs to the protocol.
    options = command_line().parse_intermixed_args(words)
    # The SDK is slow to import, and help and completion do not need it.
    from ..mcp.server import ToolServer
    from ..mcp.tools import Toolbox

    toolbox = Toolbox(options.targets, Path.cwd())
    entries = toolbox.entries().values()
    for entry in entries:
        if entry.errors:
            output.warn(
                tr("{path} is left out: {message}", path=shown(entry.path), message=entry.errors[0].message)
            )
    if not entries:
        output.warn(
            tr(
                "There are no tools. Put workflows in {folder}, or name some.",
                folder=shown(actions_folder()),
            )
        )
    set_translations(None)  # From here on, a model reads what we say.
    logging.basicConfig(level=logging.ERROR, handlers=[_LogHandler()])
    asyncio.run(ToolServer(toolbox, lambda: Budget(options.max_calls, options.max_cost)).serve())
    return 0
