"""Finds how a POSIX shell will read each placeholder of a command: bare, in quotes, in a here-document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Literal

from ...message_parts import refilled
from ...messages import tr

SLOT = "\ud800"
"""Marks a placeholder. YAML text cannot contain a lone surrogate, so users cannot write it."""

Quoting = Literal["bare", "single", "double", "document", "arithmetic", "comment"]

_SHELL = re.compile(r"(?:.*/)?(?:ba|da|z|k|a)?sh|\$SHELL|\$\{SHELL\b.*\}")
_SCRIPT_FLAG = re.compile(r"-[a-z]*c[a-z]*")
_OPTION_WITH_VALUE = re.compile(r"[-+][a-z]*o")
_WRAPPERS = ("env", "exec", "sudo", "nohup", "nice", "timeout")
_NUMERIC_TESTS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
_SUBSCRIPT = re.compile(r"\w+\[([^\]]*)\]\+?=")
_DOCUMENT_OPENER = re.compile(r"<<(-?)[ \t]*((?:'[^']*'|\"[^\"]*\"|\\.|[^\s;&|<>()])+)")
_BEFORE_COMMAND = re.compile(r"if|then|elif|else|do|while|until|time|command|builtin|[!{]|\w+=.*", re.DOTALL)
_ANY_NAME = "{name}"
_SECOND_SHELL = tr(
    "a second shell would read it as code. Pass it as an argument, as in `sh -c 'echo \"$1\"' sh "
    "{placeholder}`.",
    placeholder=_ANY_NAME,
)
_READ_LATER = tr(
    "the shell would later read it as code. Assign it first, as in `value={placeholder}; trap 'rm "
    '"$value"\' EXIT`.',
    placeholder=_ANY_NAME,
)
_IN_PARAMETER = tr(
    "shells differ on quotes inside `${{…}}`. Assign it first, as in `value={placeholder}`, and use "
    '`"$value"`.',
    placeholder=_ANY_NAME,
)


@dataclass
class QuoteContext:
    quoting: Quoting
    danger: str | None = None
    """Why a value cannot be kept as data here, and what to do."""
    is_script: bool = False
    """Whether the whole value is the script that `eval` or `sh -c` runs."""


def danger_for(danger: str, name: str) -> str:
    """Puts the placeholder's own name into the advice. The scanner does not know the names."""
    return refilled(danger, placeholder=f"{{{name}}}")


def _is_option(word: str) -> bool:
    return word.startswith(("-", "+"))


@dataclass
class _Command:
    """The simple command that is being read."""

    words: list[str] = field(default_factory=list)
    open_cases: int = 0
    open_parentheses: int = 0
    is_in_test: bool = False
    """Whether the scanner is between `[[` and `]]`."""
    operands: list[QuoteContext] = field(default_factory=list)
    """The placeholders of the last word. The next word may make the shell read them as numbers."""

    @property
    def last_word(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def _shell_arguments(self) -> Iterator[list[str]]:
        """For each word that names a shell, yields the words after it, without the value of each `-o`."""
        for index, word in enumerate(self.words):
            if _SHELL.fullmatch(word):
                pairs = pairwise(self.words[index:])
                yield [later for earlier, later in pairs if not _OPTION_WITH_VALUE.fullmatch(earlier)]

    @property
    def takes_script(self) -> bool:
        """Whether the next word is read as code."""
        return self.words[:1] == ["eval"] or any(
            any(map(_SCRIPT_FLAG.fullmatch, arguments)) and all(map(_is_option, arguments))
            for arguments in self._shell_arguments
        )

    @property
    def takes_later_script(self) -> bool:
        """Whether the next word is code that this shell stores and runs later, as `trap` does."""
        return self.words[:1] == ["alias"] or self.words in (["trap"], ["trap", "--"])

    @property
    def runs_its_input(self) -> bool:
        arguments = next(self._shell_arguments, None)
        if arguments is None or not (self.words[0] in _WRAPPERS or _SHELL.fullmatch(self.words[0])):
            return False
        options = list(takewhile(_is_option, arguments))
        return not any(map(_SCRIPT_FLAG.fullmatch, options)) and (options == arguments or "-s" in options)

    def add(self, word: str) -> None:
        self.is_in_test = (self.is_in_test or word == "[[") and word != "]]"
        if not self.words:
            self.open_cases += (word == "case") - (word == "esac" and self.open_cases > 0)
        if self.words or not _BEFORE_COMMAND.fullmatch(word):
            self.words.append(word)


@dataclass(frozen=True)
class _Document:
    delimiter: str
    strips_tabs: bool
    is_quoted: bool
    feeds_shell: bool


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.contexts: list[QuoteContext] = []
        self._documents: list[_Document] = []

    def _take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        self.at += len(expected) if found else 0
        return found

    def _skip_to(self, end: int, quoting: Quoting, danger: str | None = None) -> None:
        self.contexts += [QuoteContext(quoting, danger) for _ in range(self.text.count(SLOT, self.at, end))]
        self.at = min(end, len(self.text))

    def _find(self, wanted: str) -> int:
        found = self.text.find(wanted, self.at)
        return found if found >= 0 else len(self.text)

    def _end_of_escaped(self, closer: str) -> int:
        found = re.compile(rf"(?:\\.|[^\\{closer}])*", re.DOTALL).match(self.text, self.at)
        return found.end() if found else self.at

    def _mark_unsafe(self, first: int, danger: str) -> None:
        for context in self.contexts[first:]:
            context.danger = context.danger or danger

    def commands(self, is_nested: bool = False) -> None:
        command = _Command()
        while self.at < len(self.text):
            character = self.text[self.at]
            if character == "#":
                self._skip_to(self._find("\n"), "comment")
            elif self._take("\\\n"):
                pass
            elif self._take("<<<"):
                self._here_string(command)
            elif opener := _DOCUMENT_OPENER.match(self.text, self.at):
                self._open_document(opener, command)
            elif not command.words and self._take("(("):
                self._arithmetic("(", ")", depth=2)
            elif character in " \t<>":
                self.at += 1
            elif character in "\n;&|()":
                self.at += 1
                command.words.clear()
                if character == "\n":
                    self._read_documents()
                elif character == "(":
                    command.open_parentheses += 1
                elif character == ")" and command.open_parentheses:
                    command.open_parentheses -= 1
                elif character == ")" and is_nested and not command.open_cases:
                    return
            else:
                self._word(command)

    def _here_string(self, command: _Command) -> None:
        first = len(self.contexts)
        while self._take(" "):
            pass
        self._read_word()
        if command.runs_its_input:
            self._mark_unsafe(first, _SECOND_SHELL)

    def _read_word(self) -> str:
        start = self.at
        while self.at < len(self.text) and self.text[self.at] not in " \t\n;&|()<>":
            if self._take("$'"):
                self._skip_to(
                    self._end_of_escaped("'") + 1, "single", tr("shells differ on `$'…'`. Use plain quotes.")
                )
            elif self._take("'"):
                self._skip_to(self._find("'") + 1, "single")
            elif self._take('"'):
                self._until('"', "double")
            else:
                self._expansion_or_character("bare")
        return self.text[start : self.at]

    def _word(self, command: _Command) -> None:
        first = len(self.contexts)
        word = re.sub("['\"]", "", written := self._read_word())
        continues_eval = command.words[:1] == ["eval"] and len(command.words) > 1
        if SLOT in word and command.takes_script:
            if word == SLOT and not continues_eval:
                self.contexts[first].is_script = True
            else:
                self._mark_unsafe(first, _SECOND_SHELL)
        elif command.takes_later_script:
            self._mark_unsafe(first, _READ_LATER)
        self._mark_operands(command, word, self.contexts[first:])
        # A quoted `case` is not a keyword, but a quoted `sh` or `eval` still works as usual.
        command.add(written if word in ("case", "esac") else word)

    def _mark_operands(self, command: _Command, word: str, contexts: list[QuoteContext]) -> None:
        """Marks the operands that bash evaluates as arithmetic, which can run commands. `sh` may be bash."""
        own = [] if "$(" in word or "`" in word else contexts
        previous, command.operands = command.operands, own
        operands = []
        if command.is_in_test and word in _NUMERIC_TESTS:
            operands = previous
        elif command.words[:1] == ["let"] or (command.is_in_test and command.last_word in _NUMERIC_TESTS):
            operands = own
        elif not command.words and (subscript := _SUBSCRIPT.match(word)):
            operands = own[: subscript[1].count(SLOT)]
        for context in operands:
            context.quoting = "arithmetic"

    def _until(self, closer: str | None, quoting: Quoting) -> None:
        while self.at < len(self.text) and not (closer and self._take(closer)):
            self._expansion_or_character(quoting)

    def _expansion_or_character(self, quoting: Quoting) -> None:
        first = len(self.contexts)
        if self._take("\\"):
            self._skip_to(
                self.at + 1, quoting, tr("the backslash would escape what follows. Remove or double it.")
            )
        elif self._take("$(("):
            self._arithmetic("(", ")", depth=2)
        elif self._take("$["):
            self._arithmetic("[", "]", depth=1)
        elif self._take("$("):
            self.commands(is_nested=True)
        elif self._take("${"):
            self._parameter(quoting)
            self._mark_unsafe(first, _IN_PARAMETER)
        elif self._take("$$"):
            pass
        elif self.text.startswith(f"${SLOT}", self.at):
            self._skip_to(
                self.at + 2, quoting, tr("after `$` it would name a variable. Remove or escape the `$`.")
            )
        elif self._take("`"):
            self._backticks()
        else:
            self._skip_to(self.at + 1, quoting)

    def _parameter(self, quoting: Quoting) -> None:
        while self.at < len(self.text) and not self._take("}"):
            if self._take('"'):
                self._until('"', "double")
            elif quoting == "bare" and self._take("'"):
                self._skip_to(self._find("'") + 1, "single")
            else:
                self._expansion_or_character(quoting)

    def _arithmetic(self, opener: str, closer: str, depth: int) -> None:
        while self.at < len(self.text) and depth:
            depth += (self.text[self.at] == opener) - (self.text[self.at] == closer)
            self._expansion_or_character("arithmetic")

    def _backticks(self) -> None:
        end, first = self._end_of_escaped("`"), len(self.contexts)
        body = self.text[self.at : end]
        self.contexts += contexts_in(body)
        self.at = end + 1
        if re.search(r"\\[\\`$\"]", body):
            self._mark_unsafe(first, tr("backslashes inside backticks are read twice. Write `$(…)`."))

    def _open_document(self, opener: re.Match[str], command: _Command) -> None:
        self._skip_to(
            opener.end(), "bare", tr("it would decide where the here-document ends. Use a fixed word.")
        )
        delimiter = re.sub(r"['\"\\]", "", opener[2])
        is_quoted = delimiter != opener[2]
        self._documents.append(_Document(delimiter, bool(opener[1]), is_quoted, command.runs_its_input))

    def _read_documents(self) -> None:
        documents, self._documents = self._documents, []
        for document in documents:
            indent = r"\t*" if document.strips_tabs else ""
            last_line = re.compile(rf"^{indent}{re.escape(document.delimiter)}$", re.M).search(
                self.text, self.at
            )
            end, after = last_line.span() if last_line else (len(self.text), len(self.text))
            first = len(self.contexts)
            if document.is_quoted:
                danger = tr(
                    "a quoted here-document takes no variables. "
                    "Write `<<{delimiter}` without quotes, or pipe from `printf '%s\\n' {placeholder}`.",
                    delimiter=document.delimiter,
                    placeholder=_ANY_NAME,
                )
                self._skip_to(end, "document", danger)
            else:
                body = _Scanner(self.text[self.at : end])
                body._until(None, "document")
                self.contexts += body.contexts
                self.at = end
            if document.feeds_shell:
                self._mark_unsafe(first, _SECOND_SHELL)
            self._skip_to(after, "comment")


def contexts_in(command: str) -> list[QuoteContext]:
    """Returns the quoting context of each `SLOT`, in order."""
    scanner = _Scanner(command)
    try:
        scanner.commands()
    except RecursionError:
        return [
            QuoteContext("bare", tr("the command is nested too deeply.")) for _ in range(command.count(SLOT))
        ]
    return scanner.contexts
