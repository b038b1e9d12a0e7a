"""Finds fenced code blocks as CommonMark does, and removes one that a model has put around a result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .text import WHITE_SPACE, trim

_OPENER = re.compile(
    r"^ {0,3}(?:(?P<ticks>`{3,})(?=[^`\n]*\n)|(?P<tildes>~{3,}))(?P<info>[^\n]*)\n", re.MULTILINE
)


class CodeBlock(NamedTuple):
    label: str
    text: str
    start: int
    end: int
    is_closed: bool


def code_blocks(text: str) -> Iterator[CodeBlock]:
    """Yields the fenced blocks at the top level. A block without a closing fence runs to the end."""
    at = 0
    while opener := _OPENER.search(text, at):
        fence = opener["ticks"] or opener["tildes"]
        # Models often put the last fence at the end of the last line of code.
        closers = rf"^ {{0,3}}{fence}{fence[0]}*+[ \t]*\r?$|(?<!{fence[0]}){fence}\Z"
        closer = re.compile(closers, re.MULTILINE).search(text, opener.end())
        label = next(iter(opener["info"].lower().split()), "")
        code, at = (
            text[opener.end() : closer.start() if closer else None],
            closer.end() if closer else len(text),
        )
        yield CodeBlock(label, code.rstrip(WHITE_SPACE), opener.start(), at, closer is not None)


def code_block(text: str, may_be_open: bool = False) -> CodeBlock | None:
    """Returns the block, if the whole text is one."""
    text = trim(text)
    block = next(code_blocks(text), None) if text.startswith(("```", "~~~")) else None
    is_whole = block and (block.start, block.end) == (0, len(text)) and (block.is_closed or may_be_open)
    return block if is_whole else None


def is_prose_around_code(text: str) -> bool:
    # A line of tildes alone may underline a heading.
    blocks = (
        block
        for block in code_blocks(text)
        if block.is_closed or "```" in text[block.start : block.start + 6]
    )
    return any(blocks) and not is_fenced(text)


def is_fenced(text: str) -> bool:
    return code_block(text) is not None


def unfenced(text: str) -> str:
    block = code_block(text)
    return block.text if block else text


def exact_text(result: str) -> str | None:
    """Returns the lines of a result that is one fence labelled `text`, with their outer spaces."""
    block = code_block(result)
    if block is None or block.label != "text":
        return None
    rest = trim(result).partition("\n")[2][len(block.text) :]
    return block.text and block.text + rest[: len(rest) - len(rest.lstrip(" \t"))]


def printed(result: str) -> str:
    return exact_text(result) or trim(unfenced(result))
