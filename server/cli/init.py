"""`intently init`."""

from ..analysis.errors import IntentlyError
from ..exec.system.config_template import create_config
from ..exec.system.paths import exists
from ..exec.system.settings import actions_folder, config_path
from . import streams
from .commands import CommandParser
from .output import Output


def command_line() -> CommandParser:
    return CommandParser("init", epilog="VIBE_CONFIG names another file. An existing file is never changed.")


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    path = config_path()
    if exists(path):
        raise IntentlyError(f"{path} exists, and was not changed. `intently doctor` tests it.")
    create_config(path)
    streams.write(f"Wrote {path}\nYour pipelines go in {actions_folder()}")
    return 0
