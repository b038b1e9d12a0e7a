"""`intently init`."""

from ..analysis.errors import IntentlyError
from ..analysis.messages import tr
from ..exec.system.config_template import create_config
from ..exec.system.paths import exists
from ..exec.system.settings import actions_folder, config_path
from . import streams
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    return CommandParser(
        "init", epilog=tr("VIBE_CONFIG names another file. An existing file is never changed.")
    )


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    path = config_path()
    if exists(path):
        raise IntentlyError(tr("{path} exists, and was not changed. `intently doctor` tests it.", path=path))
    create_config(path)
    streams.write(tr("Wrote {path}\nYour pipelines go in {folder}", path=path, folder=actions_folder()))
    return 0
