"""Finds markers and tags in comments and prose."""

import re
from collections.abc import Iterable

_MARKER = re.compile(r"\b(?:TODO|FIXME|HACK|XXX|BUG)\b.*")
_DOCSTRING = re.compile(r"""[rRuU]?("{3}|'{3}|["'])(.*)\1""", re.DOTALL)
_BLOCK_EDGES = re.compile(r"\A/\*[*!]?(?!/)|\*/\Z|^[ \t]*\*(?= |$)", re.MULTILINE)
_LINE_START = re.compile(r"^[ \t]*(?://[/!]?|#(?!!)|::|@?rem\b)", re.MULTILINE | re.IGNORECASE)


def comment_text(written: str) -> str:
    """Returns a comment or docstring without its delimiters and indentation. Every line is kept."""
    if docstring := _DOCSTRING.fullmatch(written):
        text = docstring[2]
    else:
        text = (_BLOCK_EDGES if written.startswith("/*") else _LINE_START).sub("", written)
    return "\n".join(line.strip() for line in text.split("\n"))


def markers_in(passages: Iterable[tuple[int, str]]) -> list[dict[str, object]]:
    """Finds markers such as TODO. Each passage comes with the number of its first line."""
    return [
        {"line": number, "text": marker[0].removesuffix("-->").strip()}
        for first_line, text in passages
        for number, line in enumerate(text.split("\n"), first_line)
        if (marker := _MARKER.search(line))
    ]


def tags_in(passages: Iterable[tuple[int, str]], sign: str) -> list[str]:
    """The distinct words that start with `sign`."""
    tag = re.compile(rf"(?<!\S){re.escape(sign)}[^\W\d][\w-]*")
    return list(dict.fromkeys(word for _, text in passages for word in tag.findall(text)))
