"""The commands. Each is a module with `command_line` and `main`, and most hide a pipeline of their name."""

from argparse import Action, ArgumentParser
from collections.abc import Mapping
from typing import NoReturn

from ..analysis.errors import UsageError
from . import streams

COMMANDS = {
    "run": "Run a pipeline or a program, given its name or its file",
    "preview": "Print every prompt that a pipeline or a program would send, and send nothing",
    "check": "Report the mistakes in pipelines, programs and configs",
    "trace": "Show what the last run sent and got",
    "test": "Replay recorded runs, or try them on a real model",
    "eval": "Judge workflows and models on labelled examples",
    "serve": "Start the language server on standard input and output",
    "debug": "Start the debug adapter on standard input and output",
    "mcp": "Offer workflows as tools to a coding agent",
    "init": "Write a commented config",
    "doctor": "Say which nodes and models answer, and what to fix",
    "status": "Show counts, versions and folders",
    "clean": "Delete downloads and the clones of groups",
    "stop": "End the runs that were started from a command line",
    "completion": "Print a completion script for bash, zsh or fish",
}
YIELDING = {"eval": "--data", "mcp": "--stdio", "debug": "--stdio"}
"""Users may have had workflows of these names before the commands came, so such a workflow still runs.

Each has an option here that always selects the command.
"""


class CommandParser(ArgumentParser):
    def __init__(self, command: str, epilog: str | None = None) -> None:
        super().__init__(
            f"intently {command}", description=f"{COMMANDS[command]}.", epilog=epilog, allow_abbrev=False
        )

    @property
    def options(self) -> Mapping[str, Action]:
        return self._option_string_actions

    def takes_value(self, word: str) -> bool:
        return word in self.options and self.options[word].nargs != 0

    def past_options(self, words: list[str]) -> int:
        """The index of the first word that is neither an option nor its value. It may lie past the end."""
        end = 0
        while end < len(words) and words[end].startswith("-"):
            end += 2 if self.takes_value(words[end]) else 1
        return end

    def print_help(self, file: object = None) -> None:
        streams.write_exactly(self.format_help(), end="")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")
