"""The types that a model's reply can be parsed as."""

import re

from ...diagnostics import did_you_mean
from ...messages import tr
from ...text import Span
from ..catalogue.words import MOCK_DIRECTIVES
from ..codes import IbciCode
from ..syntax import later_dialect
from ..syntax import nodes as n
from ..types import Type
from .context import CheckContext
from .reply_forms import reply_type_of

_MOCK = re.compile(r"\s*MOCK:[ \t]*(\w*:?)")


def check_target(context: CheckContext, place: n.Node | Span, target: Type) -> None:
    if problem := reply_type_of(context.view, target)["problem"]:
        context.report(IbciCode.NO_PARSER, place, problem)


def check_mock(context: CheckContext, template: n.Template) -> None:
    first = template.parts[0] if template.parts else None
    found = _MOCK.match(first) if isinstance(first, str) else None
    if found is None or not found[1] or found[1] in MOCK_DIRECTIVES or found[1] == "REPAIR:":
        return
    start = context.chunk.text.find("MOCK:", template.start)
    span = Span(start, start + len(found[0].lstrip()))
    if found[1] == "STREAM:":
        context.report(
            IbciCode.LATER_DIALECT,
            span,
            later_dialect.message("`MOCK:STREAM`", tr("Use `MOCK:STR`.")),
            "warning",
        )
    elif (advice := did_you_mean(found[1], MOCK_DIRECTIVES)).word:
        context.report(
            IbciCode.BAD_MOCK,
            span,
            tr(
                "`{word}` is not a mock directive, so the prompt is only echoed.{advice}",
                word=found[1],
                advice=advice,
            ),
            write=f"MOCK:{advice.word}",
        )
