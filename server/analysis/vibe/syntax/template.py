"""A step's template, read once: what is inserted later is never searched again."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ...text import Span


@dataclass(frozen=True)
class Placeholder:
    name: str
    span: Span
    """In the template's text, with the braces."""


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Placeholder, ...]
    undeclared: tuple[Placeholder, ...]
    """Each `{word}` that names no candidate, and so stays in the text."""

    @property
    def placeholders(self) -> list[Placeholder]:
        return [part for part in self.parts if isinstance(part, Placeholder)]


def _reduced(text: str) -> str:
    return text.replace("{{", "{").replace("}}", "}")


def parse_template(text: str, names: Collection[str], is_prompt: bool) -> Template:
    odd_names = "".join(f"|{re.escape(name)}" for name in names if name and not re.fullmatch(r"\w+", name))
    # `{{word}}` is literal, but a third pair of braces is a placeholder again, inside literal ones.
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
