"""The language's exceptions, and how Python's own errors become them."""

import re
from typing import Any

from .....analysis.errors import Explanation
from .....analysis.ibci.catalogue.printing import printed
from .....analysis.message_parts import on_one_line
from .....analysis.messages import english, joined, tr
from .....analysis.text import shorten
from ...faults import Fault
from .objects import PREFIX, Class, Instance, type_name
from .python_errors import translatable

_UNSET = re.compile(r"'(?:m|l\d+)_(.+?)'")


class Raised(Exception):
    def __init__(self, value: object) -> None:
        super().__init__()
        self.value = value
        self.asked_at: tuple[str, int] | None = None
        """The place of a concurrent model call whose failure was noticed only later."""
        self.explanation: Explanation | None = None
        """It is set if a model call failed."""


class Failure(BaseException):
    """A reply did not parse in a protected statement. The program's `except` must not catch this."""

    def __init__(self, message: str, raw: str, hint: str = "") -> None:
        super().__init__(message)
        self.raw = raw
        self.hint = hint


class Exit(BaseException):
    """`isys.exit` was called. The program's `except` must not catch this."""

    def __init__(self, code: int) -> None:
        super().__init__()
        self.code = code


class Stopped(BaseException):
    """Ends an item of a batch after another item has failed."""


class Break(BaseException):
    """A `break` from inside the loop that repeats a protected statement."""


class Continue(BaseException):
    pass


def _set_message(instance: Any, message: object = "", *_: object) -> None:
    instance.m_message = message


def _subclass(name: str, parent: Class, field: str) -> Class:
    return Class(name, parent, {PREFIX + field: lambda: None}, {})


EXCEPTION = Class("Exception", None, {"m_message": str}, {"m___init__": _set_message})
LLM_ERROR = _subclass("LLMError", EXCEPTION, "raw_response")
PARSE_ERROR = _subclass("LLMParseError", LLM_ERROR, "type_name")
EXHAUSTED_ERROR = _subclass("LLMRetryExhaustedError", LLM_ERROR, "max_retry")
CALL_ERROR = _subclass("LLMCallError", LLM_ERROR, "provider_error")
EXCEPTION_CLASSES = (EXCEPTION, LLM_ERROR, PARSE_ERROR, EXHAUSTED_ERROR, CALL_ERROR)


def _own_exception(kind: Class, message: str) -> Any:
    """The program sees plain English. The report needs the message itself, which has no prefix."""
    instance = kind(english(message))
    instance.own_message = message
    return instance


def raised(kind: Class, message: str, **fields: object) -> Raised:
    instance = _own_exception(kind, on_one_line(message))
    vars(instance).update({PREFIX + name: value for name, value in fields.items()})
    return Raised(instance)


def is_exception(value: object) -> bool:
    return isinstance(value, EXCEPTION.instances)


def _text_of(error: Exception) -> str:
    match error:
        case Fault():
            return str(error)
        case NameError() if found := _UNSET.search(str(error)):
            return tr(
                "`{name}` has no value yet. Assign it, define it, or pass that argument first.",
                name=found[1],
            )
        case AttributeError() if error.name and error.name.startswith(PREFIX):
            owner = error.obj.__name__ if isinstance(error.obj, type) else type_name(error.obj)
            return tr(
                "A value of type `{kind}` has no member `{name}`.",
                kind=owner,
                name=error.name.removeprefix(PREFIX),
            )
        case AttributeError() if found := _UNSET.search(str(error)):
            return tr(
                "The member `{name}` cannot be set on this value, which is not an object.", name=found[1]
            )
        case KeyError():
            return tr("The dict has no key `{key}`. Use `get`.", key=shorten(printed(error.args[0]), 60))
        case ZeroDivisionError():
            return tr("Division by zero.")
        case RecursionError():
            return tr("Calls or values are nested too deeply. Check that the recursion ends.")
        case MemoryError():
            return tr("The program ran out of memory. Work on less at a time.")
        case OverflowError():
            return tr("A number is too large for this operation.")
    text = (
        str(error)
        .replace("NoneType", "None")
        .replace("builtin_function_or_method", "function")
        .replace("_Marker", "Uncertain")
    )
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def message_of(error: Exception) -> str:
    return translatable(_text_of(error))


def caught(error: Exception) -> object:
    """The value that an `except` sees."""
    return error.value if isinstance(error, Raised) else _own_exception(EXCEPTION, _text_of(error))


def described(value: object) -> str:
    if isinstance(value, Instance) and is_exception(value):
        message = value.fields().get("message")
        if isinstance(message, str) and message == (own := vars(value).get("own_message")):
            message = translatable(own)
        return joined(": ", [value.its_class.name, printed(message)]) if message else value.its_class.name
    return tr("The program raised {value}", value=printed(value))
