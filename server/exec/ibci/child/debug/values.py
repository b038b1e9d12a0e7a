"""Shows values as the language writes them. It calls none of the program's methods."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from types import FunctionType

from .....analysis.messages import tr
from .....analysis.text import counted, shorten
from ...wire import ShownValue
from ..looking import IsPending, NeedsCopy, Refused
from ..runtime.model_calls import ModelCall
from ..runtime.objects import MISSING, PREFIX, UNCERTAIN, Class, Instance, Module, type_name
from ..runtime.operations import BuiltinType
from ..runtime.reports import function_name
from .looks import CAN_COPY

_MAX_TEXT = 10_000
_MAX_SUMMARY = 200
_MAX_INNER_TEXT = 60
_MAX_DIGITS = 4000
_MAX_UNPAGED_KEYS = 100
Member = tuple[str, object]


class Note:
    """Stands in for the value of a concurrent assignment that has none."""

    def __init__(self, text: str, kind: str) -> None:
        self.text = text
        self.kind = kind


class Variables(list[Member]):
    """The members of a scope."""


def data_in(variables: Mapping[str, object]) -> Variables:
    """Lists a module's variables, without its functions, classes and imports."""

    def is_definition(value: object) -> bool:
        is_function = isinstance(value, FunctionType) and function_name(value.__code__)
        return bool(is_function) or isinstance(value, Class | BuiltinType | Module)

    named = [(name, value) for name, value in list(variables.items()) if name.startswith(PREFIX)]
    return Variables((name.removeprefix(PREFIX), value) for name, value in named if not is_definition(value))


def locals_in(variables: Mapping[str, object]) -> Variables:
    given = [(name, value) for name, value in variables.items() if value is not MISSING]
    return Variables((name.partition("_")[2], value) for name, value in given)


def peeked(value: object) -> object:
    """Returns the result of a model call, without waiting for it."""
    if not isinstance(value, ModelCall):
        return value
    try:
        value.finish()
    except NeedsCopy:
        if CAN_COPY:
            raise
        return Note(tr("pending"), value.target.name)
    except IsPending:
        return Note(tr("pending"), value.target.name)
    except Refused:
        return Note(tr("answered, but not read yet"), value.target.name)
    return (
        value.result
        if value.problem is None
        else Note(tr("failed: {problem}", problem=value.problem), value.target.name)
    )


def _scalar(value: object, limit: int) -> str:
    if isinstance(value, str):
        return json.dumps(shorten(value, limit), ensure_ascii=False)
    if isinstance(value, int) and (digits := int(value.bit_length() * math.log10(2))) > _MAX_DIGITS:
        return tr("a number of about {digits:,} digits", digits=digits)
    if isinstance(value, Note):
        return value.text
    if value is UNCERTAIN:
        return "Uncertain"
    if callable(value) and not isinstance(value, Class | BuiltinType):
        name = function_name(code) if (code := getattr(value, "__code__", None)) else ""
        return f"<function {name}>" if name else "<function>"
    return shorten(str(value), limit)


def _pieces(value: object, around: tuple[int, ...]) -> Iterator[str]:
    """The text comes piece by piece, so that a huge value costs only as much as is shown of it."""
    if not isinstance(value, list | tuple | dict | Instance):
        yield _scalar(value, _MAX_INNER_TEXT if around else _MAX_TEXT)
        return
    if id(value) in around:
        yield "..."
        return
    around = (*around, id(value))
    labelled: Iterable[Member]
    if isinstance(value, Instance):
        opener, closer = f"{value.its_class.name}(", ")"
        labelled = ((f"{name}=", field) for name, field in value.fields().items())
    elif isinstance(value, dict):
        opener, closer = "{", "}"
        labelled = ((f"{_summary(key, around)}: ", item) for key, item in value.items())
    else:
        opener, closer = ("[", "]") if isinstance(value, list) else ("(", ")")
        labelled = (("", item) for item in value)
    yield opener
    for index, (label, item) in enumerate(labelled):
        yield f", {label}" if index else label
        yield from _pieces(item, around)
    yield closer


def _summary(value: object, around: tuple[int, ...] = ()) -> str:
    text = ""
    for piece in _pieces(value, around):
        if len(text) > _MAX_SUMMARY:
            size = " (" + counted(len(value), "item") + ")" if isinstance(value, list | tuple | dict) else ""
            return text + "…" + size
        text += piece
    return text


def _type_of(value: object) -> str:
    if isinstance(value, Note):
        return value.kind
    if isinstance(value, Class | BuiltinType):
        return "class"
    if isinstance(value, Module):
        return "module"
    return "Uncertain" if value is UNCERTAIN else type_name(value)


def members_of(value: object, start: int | None = None, stop: int | None = None) -> list[Member]:
    if isinstance(value, Variables):
        return value[start:stop]
    if isinstance(value, list | tuple):
        return [(str(index), value[index]) for index in range(len(value))[start:stop]]
    if isinstance(value, dict):
        return [(_summary(key), item) for key, item in islice(value.items(), start, stop)]
    if isinstance(value, Instance):
        return list(value.fields().items())[start:stop]
    return data_in(value.variables_so_far)[start:stop] if isinstance(value, Module) else []


def shown(name: str, value: object) -> ShownValue:
    is_sequence = isinstance(value, list | tuple)
    size = len(value) if isinstance(value, list | tuple | dict) else len(members_of(value))
    return ShownValue(
        name=name,
        value=_summary(value),
        type=_type_of(value),
        size=size,
        is_paged=is_sequence or (isinstance(value, dict) and size > _MAX_UNPAGED_KEYS),
        text=None,
        is_true=False,
    )
