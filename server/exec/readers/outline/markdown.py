"""The outline of a Markdown document."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from .remarks import markers_in, tags_in

if TYPE_CHECKING:
    from markdown_it.token import Token


_PROSE = ("inline", "html_block")


def outline_markdown(text: str, full: bool) -> dict[str, object]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    tokens = MarkdownIt("commonmark").enable("table").use(front_matter_plugin).parse(text)
    outline: dict[str, object] = {
        "frontmatter": next((token.content for token in tokens if token.type == "front_matter"), ""),
        "headings": list(_headings(tokens, text.split("\n"), full)),
        "links": [link for token in tokens for link in _links(token.children or [])],
        "code_blocks": [
            {"language": next(iter(token.info.split()), "")} | ({"body": token.content} if full else {})
            for token in tokens
            if token.type in ("fence", "code_block")
        ],
    }
    if full:
        prose = [(_lines(token)[0] + 1, token.content) for token in tokens if token.type in _PROSE]
        outline |= {"tags": tags_in(prose, "#"), "markers": markers_in(prose), "warnings": []}
    return outline


def _headings(tokens: list[Token], lines: list[str], full: bool) -> Iterator[dict[str, object]]:
    """Yields the headings. A body ends at the next heading of any level, so that no text appears twice."""
    headings = [(opening, title) for opening, title in pairwise(tokens) if opening.type == "heading_open"]
    ends = [*(_lines(opening)[0] for opening, _ in headings[1:]), len(lines)]
    for (opening, title), end in zip(headings, ends, strict=False):
        heading: dict[str, object] = {"level": int(opening.tag[1:]), "title": title.content}
        if full:
            heading["body"] = "\n".join(lines[_lines(opening)[1] : end]).strip("\n")
        yield heading


def _links(inline: list[Token]) -> Iterator[dict[str, object]]:
    for index, token in enumerate(inline):
        if token.type == "image":
            yield {"text": token.content, "url": token.attrs["src"]}
        elif token.type == "link_open":
            inside = takewhile(lambda part: part.type != "link_close", inline[index + 1 :])
            words = (" " if part.type == "softbreak" else part.content for part in inside)
            yield {"text": "".join(words), "url": token.attrs["href"]}


def _lines(token: Token) -> list[int]:
    """Returns the token's first line and the line after its last, counted from 0."""
    return token.map or [0, 0]
