"""Fills a command's template so that every value reaches it as data.

A value that no shell could misread is written in place, in quotes. Any other value is first assigned to a
variable. So it cannot become code, even if we misjudge the quotes around its placeholder.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from shlex import quote

from ...messages import tr
from ...text import quoted, trim
from ..syntax.template import Placeholder, Template
from ..values import StepError, Unknown, integer_in
from .quoting import SLOT, QuoteContext, Quoting, contexts_in

_INERT = re.compile(r"[\w ./,:@%+=-]*")
_ENDS_IN_VARIABLE = re.compile(r"\$\w+\Z")
_IN_PLACE: dict[Quoting, str] = {"bare": "'{}'", "single": "{}", "double": "{}", "document": "{}"}
_BY_VARIABLE: dict[Quoting, str] = {
    "bare": '"${{{}}}"',
    "single": "'\"${{{}}}\"'",
    "double": "${{{}}}",
    "document": "${{{}}}",
}


@lru_cache(maxsize=256)
def placeholder_contexts(template: Template) -> dict[Placeholder, QuoteContext]:
    command = "".join(part if isinstance(part, str) else SLOT for part in template.parts)
    return dict(zip(template.placeholders, contexts_in(command), strict=True))


def _operand(name: str, value: str | Unknown) -> str:
    if isinstance(value, Unknown):
        return value.text
    if integer_in(trim(value)) is None:
        raise StepError(
            tr(
                "`{{{name}}}` is used in arithmetic, so it must be a whole number, not {value}.",
                name=name,
                value=quoted(value),
            )
        )
    return trim(value)


def fill_command(template: Template, values: Mapping[str, str | Unknown]) -> str:
    contexts = placeholder_contexts(template)
    variables: dict[str, str] = {}
    script = [""]
    for part in template.parts:
        if isinstance(part, str):
            script.append(part)
            continue
        context, value = contexts[part], values[part.name]
        text = value.text if isinstance(value, Unknown) else value
        if context.danger:
            raise StepError(
                tr("`{{{name}}}` is not safe here: {danger}", name=part.name, danger=context.danger)
            )
        if context.quoting == "comment":
            script.append(f"{{{part.name}}}")
        elif context.quoting == "arithmetic":
            script.append(_operand(part.name, value))
        elif "\0" in text:
            raise StepError(
                tr("`{{{name}}}` holds a NUL character, which a command cannot take.", name=part.name)
            )
        elif isinstance(value, Unknown) or _may_stand_in_place(text, context, script[-1]):
            script.append(_IN_PLACE[context.quoting].format(text))
        else:
            variable = variables.setdefault(text, f"intently_{len(variables) + 1}")
            script.append(_BY_VARIABLE[context.quoting].format(variable))
    return "".join([*(f"{variable}={quote(text)}\n" for text, variable in variables.items()), *script])


def _may_stand_in_place(text: str, context: QuoteContext, before: str) -> bool:
    # In a here-document, a plain word could be the delimiter. After `$name`, it would become part of the
    # name.
    could_merge = context.quoting == "double" and (not before or _ENDS_IN_VARIABLE.search(before))
    return context.quoting != "document" and not could_merge and _INERT.fullmatch(text) is not None
