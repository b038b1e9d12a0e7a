"""Finds the workflow that the words on a command line name."""

from argparse import REMAINDER, Namespace

from ..analysis.errors import IntentlyError
from ..analysis.languages import is_program
from ..analysis.messages import tr
from ..exec.flags import HelpWanted, read_invocation
from ..exec.library.entry import LibraryEntry
from ..exec.workflow import Invocation
from .commands import CommandParser
from .library import fetch_group, library_here
from .listing import print_group, print_help
from .output import Output
from .setup_flags import SETUP_FLAGS, add_setup_flags, setup_from


def add_target(parser: CommandParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help=tr("a file, a pipeline's name, or a group and a name")
    )
    parser.add_argument(
        "rest", metavar="[query] [flags]", nargs=REMAINDER, help=tr("these belong to the pipeline")
    )
    add_setup_flags(parser)
    parser.usage = f"{parser.prog} [options] TARGET [query] [flags]"


def parse_options(parser: CommandParser, words: list[str]) -> Namespace:
    # argparse would swallow a `--` that the pipeline needs, so it sees only our own words.
    end = parser.past_options(words)
    if end >= len(words) and not {"-h", "--help"} & set(words):
        parser.parse_args([*words, ""])
        parser.error(tr("name a pipeline, a program or a file"))
    target, rest = words[end : end + 1], words[end + 1 :]
    ours, rest = _program_flags(parser, rest) if any(map(is_program, target)) else ([], rest)
    options = parser.parse_args([*words[:end], *ours, *target])
    options.rest, options.own_flags = rest, parser.options
    return options


def _program_flags(parser: CommandParser, words: list[str]) -> tuple[list[str], list[str]]:
    """Splits the words into program options and other words.

    IBC-Inter's own tool accepts its options after the file, so we do too.
    """
    ours: list[str] = []
    others: list[str] = []
    for word in (remaining := iter(words)):
        if word == "--":
            others += [word, *remaining]
        elif word.partition("=")[0] in SETUP_FLAGS:
            value = next(remaining, None) if parser.takes_value(word) else None
            ours.append(word if value is None else f"{word}={value}")
        else:
            others.append(word)
    return ours, others


def _find(options: Namespace, output: Output, may_clone: bool) -> tuple[LibraryEntry | None, list[str]]:
    target, rest, library = options.target, options.rest, library_here(setup_from(options))
    if entry := library.file_named(target):
        return entry, rest
    group = library.group_named(target)
    if group is None:
        return library.find(target), rest
    if library.needs_clone(group) and not may_clone:
        raise IntentlyError(
            tr(
                "The group `{target}` is not cloned yet. `intently {target}` clones and lists it.",
                target=target,
            )
        )
    fetch_group(library, group, output)
    if not rest or rest[0] in ("-h", "--help"):
        print_group(library, group, output)
        return None, rest
    return library.find(rest[0], group), rest[1:]


def resolve_target(
    options: Namespace, output: Output, may_clone: bool
) -> tuple[LibraryEntry, Invocation] | None:
    """Returns the workflow and its arguments, or None if the words asked for help and it was printed."""
    entry, words = _find(options, output, may_clone)
    if entry is None:
        return None
    try:
        return entry, read_invocation(entry.title, entry.workflow(), words, options.own_flags)
    except HelpWanted:
        print_help(entry)
        return None
