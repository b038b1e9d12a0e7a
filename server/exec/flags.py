"""The words after a target, which belong to the workflow."""

import re
import sys
from collections.abc import Container
from pathlib import Path

from ..analysis.diagnostics import did_you_mean
from ..analysis.errors import UsageError
from ..analysis.messages import tr
from ..analysis.text import quoted, well_formed
from .workflow import Invocation, Workflow, WorkflowParameter

MAX_STDIN_BYTES = 250_000_000
# Other words that start with a dash, such as a selected `- list item` or `-5`, are the query.
_FLAG = re.compile(r"--[\w-]+(?:=.*)?|-[A-Za-z].*", re.DOTALL)
_SWITCH_WORDS = {"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}


class HelpWanted(Exception):
    pass


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_STDIN_BYTES + 1)
    if len(data) > MAX_STDIN_BYTES:
        raise UsageError(
            tr(
                "Standard input is larger than {limit:,} bytes. Give less at a time.",
                limit=MAX_STDIN_BYTES,
            )
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(
            tr("Standard input is not UTF-8 text. Convert it, for example with `iconv`.")
        ) from None


class _Reader:
    def __init__(self, title: str, workflow: Workflow, words: list[str], own_flags: Container[str]) -> None:
        self._title = title
        self._own_flags = own_flags
        self._words = iter(words)
        self._by_flag = {f"--{parameter.name}": parameter for parameter in workflow.parameters}
        self._by_flag |= {
            f"-{parameter.short}": parameter for parameter in workflow.parameters if parameter.short
        }
        self.args: dict[str, str] = {}
        self.positionals: list[str] = []
        self.reads_stdin = False

    def read(self) -> None:
        for word in self._words:
            if word == "--":
                self.positionals += self._words
            elif self._is_flag(word):
                self._flag(word)
            else:
                self.reads_stdin |= word == "-"
                self.positionals.append(word)

    def _is_flag(self, word: str) -> bool:
        is_prose = not word.startswith("--") and word[:2] not in self._by_flag and len(word.split()) > 1
        return _FLAG.fullmatch(word) is not None and not is_prose

    def _flag(self, word: str) -> None:
        flag = word.partition("=")[0] if word.startswith("--") else word[:2]
        rest, parameter = word[len(flag) :], self._parameter(flag)
        if parameter.is_flag and rest.startswith("="):
            if rest[1:].lower() not in _SWITCH_WORDS:
                raise UsageError(
                    tr("`{flag}` takes `true` or `false`, not {value}.", flag=flag, value=quoted(rest[1:]))
                )
            value = _SWITCH_WORDS[rest[1:].lower()]
        elif parameter.is_flag:
            value = "true"
            if rest:
                self._flag(f"-{rest}")
        else:
            given = rest.removeprefix("=") if rest else next(self._words, None)
            if given is None:
                raise UsageError(tr("`{flag}` needs a value.", flag=flag))
            value = given
        if parameter.name in self.args:
            raise UsageError(tr("`--{name}` is given twice. Keep one.", name=parameter.name))
        self.args[parameter.name] = value

    def _parameter(self, flag: str) -> WorkflowParameter:
        if flag in self._by_flag:
            return self._by_flag[flag]
        if flag in ("-h", "--help"):
            raise HelpWanted
        if flag in self._own_flags:
            raise UsageError(
                tr(
                    "intently's own options come before the pipeline: put `{flag}` before `{title}`.",
                    flag=flag,
                    title=self._title,
                )
            )
        otherwise = tr("`--help` lists the flags. For a query that starts with a dash, put `--` before it.")
        longs = [known for known in self._by_flag if known.startswith("--")]
        raise UsageError(
            tr(
                "`{title}` has no flag `{flag}`.{advice}",
                title=self._title,
                flag=flag,
                advice=did_you_mean(flag, longs, otherwise),
            )
        )


def read_invocation(
    title: str, workflow: Workflow, words: list[str], own_flags: Container[str]
) -> Invocation:
    if any(well_formed(word) != word for word in words):
        raise UsageError(tr("An argument is not UTF-8 text. Convert it, for example with `iconv`."))
    reader = _Reader(title, workflow, words, own_flags)
    reader.read()
    positionals = reader.positionals
    if positionals and not workflow.takes_query:
        raise UsageError(
            tr(
                "`{title}` takes no query, but got {word}. `--help` lists its flags.",
                title=title,
                word=quoted(positionals[0], 60),
            )
        )
    if len(positionals) > 1:
        raise UsageError(
            tr(
                "`{title}` takes one query, but got {count} words. Put the query in quotes.",
                title=title,
                count=len(positionals),
            )
        )
    query = _standard_input() if reader.reads_stdin else next(iter(positionals), None)
    return Invocation(Path.cwd(), query, reader.args)
