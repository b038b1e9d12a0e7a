"""`intently clean`."""

import shutil

from ..analysis.messages import tr
from ..exec.library.clones import clones_root
from ..exec.readers.folders import downloads_folder
from ..exec.system.paths import exists
from ..exec.system.settings import cache_folder
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    parser = CommandParser("clean", epilog=tr("A git group is cloned again at its next use."))
    parser.add_argument(
        "--models", action="store_true", help=tr("also delete the models of the `local` provider")
    )
    return parser


def main(words: list[str], output: Output) -> int:
    options = command_line().parse_args(words)
    folders = [
        downloads_folder(),
        clones_root().parent,
        *([cache_folder() / "models"] if options.models else []),
    ]
    present = [folder for folder in folders if exists(folder)]
    for folder in present:
        shutil.rmtree(folder)
        output.note(tr("Deleted {folder}", folder=folder))
    if not present:
        output.note(tr("There is nothing to delete."))
    return 0
