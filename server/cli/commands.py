"""The commands. Each is a module with `command_line` and `main`, and most hide a pipeline of their name."""

import argparse
from argparse import Action, ArgumentParser, HelpFormatter
from collections.abc import Mapping
from typing import NoReturn

from ..analysis.errors import UsageError
from ..analysis.messages import localized, tr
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


_ARGPARSE_ERRORS = (
    tr("argument %(argument_name)s: %(message)s"),
    tr("unrecognized arguments: %s"),
    tr("the following arguments are required: %s"),
    tr("not allowed with argument %s"),
    tr("ignored explicit argument %r"),
    tr("expected one argument"),
    tr("invalid %(type)s value: %(value)r"),
    tr("invalid choice: %(value)r (choose from %(choices)s)"),
)
_ARGPARSE_HELP = (tr("positional arguments"), tr("options"), tr("show this help message and exit"))


def _argparse_text(text: str) -> str:
    """Help is translated only when it is printed, so that a quiet run reads no catalogue."""
    ours = next((one for one in (*_ARGPARSE_ERRORS, *_ARGPARSE_HELP) if one == text), text)
    return ours if ours in _ARGPARSE_HELP else localized(ours)


# argparse passes its own words through this function, but Python comes with no catalogue for them.
vars(argparse)["_"] = _argparse_text


class _Formatter(HelpFormatter):
    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and localized(heading))

    def add_text(self, text: str | None) -> None:
        super().add_text(text and localized(text))

    def _get_help_string(self, action: Action) -> str | None:
        return action.help and localized(action.help)


class BadValue(argparse.ArgumentTypeError):
    """The value of an option does not fit. argparse would keep only the English of the message."""

    def __init__(self, message: str) -> None:
        super().__init__(localized(message))


class CommandParser(ArgumentParser):
    def __init__(self, command: str, epilog: str | None = None) -> None:
        super().__init__(
            f"intently {command}",
            description=tr("{sentence}.", sentence=COMMANDS[command]),
            epilog=epilog,
            formatter_class=_Formatter,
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
        # argparse counts on the length of the English word, so we replace it afterwards.
        streams.write_exactly(self.format_help().replace("usage: ", localized(tr("usage: ")), 1), end="")

    def error(self, message: str) -> NoReturn:
        problem = localized(message)
        raise UsageError(
            tr(
                "{problem}. See `{command} --help`.",
                problem=problem[0].upper() + problem[1:],
                command=self.prog,
            )
        )
