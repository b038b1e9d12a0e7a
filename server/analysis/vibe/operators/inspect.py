"""Operators that give `true` or `false`: the only ones that a guard may hold."""

import operator
from collections.abc import Callable

from ...effects import READ
from ...messages import tr
from ..regex import compile_regex
from ..values import Value, as_text, integer_in, number_in
from .declaration import Arguments, Example, Operator, OperatorParameter

_NOT = ("not", tr("Inverts the verdict."))
_RELATIONS = {"gt": operator.gt, "lt": operator.lt, "gte": operator.ge, "lte": operator.le}


def verdicts(value: Value, arguments: Arguments, test: Callable[[str], bool]) -> Value:
    def verdict(item: str) -> str:
        return "true" if test(item) != arguments.has_suffix else "false"

    return tuple(map(verdict, value)) if isinstance(value, tuple) and value else verdict(as_text(value))


def _compare(value: Value, arguments: Arguments) -> Value:
    relation, limit = _RELATIONS[arguments.first], float(arguments.values[1])

    def holds(item: str) -> bool:
        number = number_in(item)
        return number is not None and relation(number, limit)

    return verdicts(value, arguments, holds)


def _is_url(item: str) -> bool:
    from pydantic_core import SchemaValidator, core_schema

    return SchemaValidator(core_schema.url_schema()).isinstance_python(item)


def _is_json(item: str) -> bool:
    from pydantic_core import from_json

    try:
        from_json(item, allow_inf_nan=False)
    except ValueError:
        return False
    return True


_KINDS: dict[str, tuple[str, Callable[[str], bool] | None]] = {
    "empty": (tr("Has no characters at all. White space counts as content."), lambda item: not item),
    "bool": (tr("Is `true` or `false`."), lambda item: item in ("true", "false")),
    "num": (
        tr("Is a number, such as `-1.5` or `2e3`, with no white space."),
        lambda item: number_in(item) is not None,
    ),
    "int": (tr("Is a 64-bit integer, with no white space."), lambda item: integer_in(item) is not None),
    "url": (tr("Is an absolute URL of any scheme."), _is_url),
    "path": (tr("Names something that exists, as written: no `~`, no trimming."), None),
    "json": (tr("Is a strict JSON value."), _is_json),
}


def _is(value: Value, arguments: Arguments) -> Value | None:
    test = _KINDS[arguments.first][1]
    return verdicts(value, arguments, test) if test else None


INSPECT_OPERATORS = (
    Operator(
        "contains",
        "inspect",
        tr("Whether the text contains `TEXT`. Case matters."),
        Example("disk full", "contains:full", "true"),
        lambda value, arguments: verdicts(value, arguments, lambda item: arguments.first in item),
        (OperatorParameter("TEXT"),),
        suffix=_NOT,
    ),
    Operator(
        "equals",
        "inspect",
        tr("Whether the text is exactly `TEXT`. Case matters, and nothing is trimmed."),
        Example("draft", "equals:final:not", "true"),
        lambda value, arguments: verdicts(value, arguments, lambda item: item == arguments.first),
        (OperatorParameter("TEXT"),),
        suffix=_NOT,
    ),
    Operator(
        "matches",
        "inspect",
        tr("Whether `REGEX` matches anywhere. Put a pattern with `|` in braces, and write `{2}` as `{{2}}`."),
        Example("no", "matches:{^(yes|no)$}", "true"),
        lambda value, arguments: verdicts(value, arguments, compile_regex(arguments.first)),
        (OperatorParameter("REGEX", "regex"),),
        suffix=_NOT,
    ),
    Operator(
        "compare",
        "inspect",
        tr("Whether the text is a number in that relation to `N`. Any other text gives `false`."),
        Example("12", "compare:gte:10", "true"),
        _compare,
        (
            OperatorParameter(
                "RELATION",
                "choice",
                {
                    "gt": tr("Greater than."),
                    "lt": tr("Less than."),
                    "gte": tr("At least."),
                    "lte": tr("At most."),
                },
            ),
            OperatorParameter("N", "number"),
        ),
        suffix=_NOT,
    ),
    Operator(
        "is",
        "inspect",
        tr("Whether the text is of a kind."),
        Example("some text", "is:empty:not", "true"),
        _is,
        (OperatorParameter("KIND", "choice", {kind: doc for kind, (doc, _) in _KINDS.items()}),),
        suffix=_NOT,
        effect=READ,
    ),
)
