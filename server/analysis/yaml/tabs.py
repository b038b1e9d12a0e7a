"""Tabs on an empty line or before a comment. YAML 1.2 allows them there, and libyaml does not."""

import re
from bisect import bisect_right
from contextlib import suppress

import yaml

from ..text import Span

_IDLE_TABS = re.compile(r"(?<![^\r\n])( *)\t[ \t]*(?=(#)|[\r\n]|\Z)")
_FIRST_INDENT = re.compile(r"[\r\n]( *)[^ \t\r\n]")


def _spaces(tabs: re.Match[str]) -> str:
    return " " * len(tabs[0])


def _block_scalars(text: str) -> list[Span]:
    """Returns the spans of the block scalars that come before the first syntax error."""
    scanner, found = yaml.CBaseLoader(text), []
    with suppress(yaml.YAMLError):
        while token := scanner.get_token():
            if isinstance(token, yaml.ScalarToken) and token.style in ("|", ">"):
                found.append(Span(token.start_mark.index, token.end_mark.index))
    return found


def without_idle_tabs(text: str) -> str:
    """Replaces the tabs that libyaml would wrongly refuse.

    Offsets do not change. A tab stays if it is, or may be meant as, part of a block scalar.
    """
    if "\t" not in text or not _IDLE_TABS.search(text):
        return text
    with suppress(yaml.YAMLError):
        yaml.CBaseLoader(text).raw_parse()
        return text
    blocks = _block_scalars(_IDLE_TABS.sub(_spaces, text))
    starts = [block.start for block in blocks]
    first_lines = (_FIRST_INDENT.search(text, block.start, block.end) for block in blocks)
    indents = [len(line[1]) if line else 0 for line in first_lines]

    def mended(tabs: re.Match[str]) -> str:
        at = bisect_right(starts, tabs.start()) - 1
        is_in_block = at >= 0 and blocks[at].touches(tabs.start())
        return tabs[0] if is_in_block and (tabs[2] or len(tabs[1]) >= indents[at]) else _spaces(tabs)

    return _IDLE_TABS.sub(mended, text)
