"""Parses a step's template. Inserted values are never searched for placeholders."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ...text import Span


@dataclass(frozen=True)
class Placeholder:
    name: str
    span: Span
    """The span in the template's text, including the braces."""


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Placeholder, ...]
    undeclared: tuple[Placeholder, ...]
    """Each `{word}` that is not a candidate's name, and so stays in the text."""

    @property
    def placeholders(self) -> list[Placeholder]:
        return [part for part in self.parts if isinstance(part, Placeholder)]


def _reduced(text: str) -> str:
    return text.replace("{{", "{").replace("}}", "}")


def parse_template(text: str, names: Collection[str], is_prompt: bool) -> Template:
    odd_names = "".join(f"|{re.escape(name)}" for name in names if name and not re.fullmatch(r"\w+", name))
    # `{{word}}` is literal text, but `{{{word}}}` is a placeholder inside literal braces.
    literal = r"(?<!\{)\{\{\w+\}\}|" if is_prompt else ""
    parts: list[str | Placeholder] = []
    undeclared = []
    start = 0
    for found in re.finditer(rf"{literal}\{{(\w+{odd_names})\}}", text):
        if found[1] in names:
            parts += [text[start : found.start()], Placeholder(found[1], Span(*found.span()))]
            start = found.end()
        elif found[1]:
            undeclared.append(Placeholder(found[1], Span(*found.span())))
    parts.append(text[start:])
    reduced = (_reduced(part) if is_prompt and isinstance(part, str) else part for part in parts)
    return Template(tuple(filter(None, reduced)), tuple(undeclared))
