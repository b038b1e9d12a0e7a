"""Operators on items that are JSON."""

from ...replies.json_text import compact, from_json
from ...text import quoted, well_formed
from ..values import StepError, each_of, integer_in
from .declaration import Example, Operator, OperatorParameter


def _field(item: str, path: str) -> str:
    try:
        value = from_json(item)
    except ValueError:
        raise StepError(
            f"`get` needs JSON, but got {quoted(item)}. If a model wrote it, give that step `reply`."
        ) from None
    for part in path.split("."):
        index = integer_in(part)
        if isinstance(value, dict) and part in value:
            value = value[part]
        elif isinstance(value, list) and index is not None and 0 <= index < len(value):
            value = value[index]
        else:
            raise StepError(f"`get` found no field `{path}` in {quoted(item)}. Check the path.")
    return well_formed(value if isinstance(value, str) else compact(value))


RECORD_OPERATORS = (
    Operator(
        "get",
        "transform",
        "A field of each item's JSON, such as `user.name` or `tags.0`. A string comes without quotes, and "
        "anything else as JSON. A missing field is an error.",
        Example('{"user": {"name": "Ada"}}', "get:user.name", "Ada"),
        lambda value, arguments: each_of(value, lambda item: _field(item, arguments.first)),
        (OperatorParameter("PATH", "path"),),
        is_ours=True,
    ),
)
