"""The commands. Each is a module with `command_line` and `main`, and most hide a pipeline of their name."""

from argparse import Action, ArgumentParser
from collections.abc import Mapping
from typing import NoReturn

from ..analysis.errors import UsageError
from ..analysis.messages import tr
from . import streams

COMMANDS = {
    "run": tr("Run a pipeline or a program, given its name or its file"),
    "preview": tr("Print every prompt that a pipeline or a program would send, and send nothing"),
    "check": tr("Report the mistakes in pipelines, programs and configs"),
    "trace": tr("Show what the last run sent and got"),
    "test": tr("Replay recorded runs, or try them on a real model"),
    "eval": tr("Judge workflows and models on labelled examples"),
    "serve": tr("Start the language server on standard input and output"),
    "debug": tr("Start the debug adapter on standard input and output"),
    "mcp": tr("Offer workflows as tools to a coding agent"),
    "init": tr("Write a commented config"),
    "doctor": tr("Say which nodes and models answer, and what to fix"),
    "status": tr("Show counts, versions and folders"),
    "clean": tr("Delete downloads and the clones of groups"),
    "stop": tr("End the runs that were started from a command line"),
    "completion": tr("Print a completion script for bash, zsh or fish"),
}
YIELDING = {"eval": "--data", "mcp": "--stdio", "debug": "--stdio"}
"""Users may have had workflows of these names before the commands came, so such a workflow still runs.

Each has an option here that always selects the command.
"""


class CommandParser(ArgumentParser):
    def __init__(self, command: str, epilog: str | None = None) -> None:
        super().__init__(
            tr("intently {command}", command=command),
            description=f"{COMMANDS[command]}.",
            epilog=epilog,
            allow_abbrev=False,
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
        raise UsageError(
            tr(
                "{message}{message2}. See `{prog} --help`.",
                message=message[0].upper(),
                message2=message[1:],
                prog=self.prog,
            )
        )
