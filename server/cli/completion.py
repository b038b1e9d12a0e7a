"""`intently completion`, and the hidden `--complete` that its scripts call with the words typed so far."""

import re
from importlib import import_module
from pathlib import Path

from ..analysis.languages import SUFFIXES
from ..analysis.messages import tr
from ..exec.library.entry import entry_at
from ..exec.library.search_roots import SearchRoot
from . import streams
from .commands import COMMANDS, CommandParser
from .library import library_here
from .output import Output

_SCRIPTS = {
    "bash": """\
_intently() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$word")
  done < <(intently --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _intently intently""",
    "zsh": """\
_intently() {
  local -a found
  found=(${(f)"$(intently --complete "${(@)words[2,CURRENT]}")"})
  compadd -a found || _files
}
compdef _intently intently""",
    "fish": """\
function _intently
  set -l typed (commandline -ct)
  intently --complete (commandline -opc)[2..] "$typed"
end
complete -c intently -a '(_intently)'""",
}
# The shell inserts a name without quotes, and a name from a workspace is not trusted.
_PLAIN_WORD = re.compile(r"[\w.-]+")


def _after_command(words: list[str]) -> list[str]:
    library = library_here()
    entries = library.unshadowed
    if not words:
        return [*(entry.name for entry in entries), *(group.name for group in library.groups)]
    if words[0].endswith(SUFFIXES):
        entries = [entry_at(Path(words[0]), SearchRoot(Path.cwd(), "file"), library.setup)]
    elif library.group_root(words[0]) and len(words) == 1:
        return [entry.name for entry in library.in_group(words[0])]
    elif library.group_root(words[0]):
        entries = [entry for entry in library.in_group(words[0]) if entry.name == words[1]]
    else:
        entries = [entry for entry in entries if entry.name == words[0]]
    return [
        "--help",
        *(f"--{parameter.name}" for entry in entries for parameter in entry.loaded.workflow.parameters),
    ]


def _candidates(words: list[str]) -> list[str]:
    if not words:
        return [*COMMANDS, *_after_command([]), "--help", "--version"]
    command, rest = words[0], words[1:]
    if command not in COMMANDS:
        return _after_command(words)
    parser: CommandParser = import_module(f".{command}", __package__).command_line()
    runs_a_target = command in ("run", "preview")
    if runs_a_target and (target := rest[parser.past_options(rest) :]):
        return _after_command(target)
    if rest and parser.takes_value(rest[-1]):
        return list(parser.options[rest[-1]].choices or ())
    if runs_a_target:
        return [*parser.options, *_after_command([])]
    return [*parser.options, *(_SCRIPTS if command == "completion" else ())]


def command_line() -> CommandParser:
    epilog = tr(
        'In ~/.bashrc or ~/.zshrc: eval "$(intently completion bash)". '
        "For fish: intently completion fish | source"
    )
    parser = CommandParser("completion", epilog)
    parser.add_argument("shell", choices=list(_SCRIPTS))
    return parser


def main(words: list[str], output: Output) -> int:
    if words[:1] == ["--complete"]:
        *before, typed = words[1:] or [""]
        for word in dict.fromkeys(_candidates(before)):
            if word.startswith(typed) and _PLAIN_WORD.fullmatch(word) and (typed or not word.startswith("-")):
                streams.write_exactly(word)
        return 0
    streams.write_exactly(_SCRIPTS[command_line().parse_args(words).shell])
    return 0
