"""What a reply is parsed as: a built-in type's name, or a class."""

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import AuthoredParts, hint_for
from ..values.replies import Unparsable, parsed
from .exceptions import caught, described
from .objects import ENUM, PREFIX, Class

Target = str | Class


class Refused(Unparsable):
    """A class's own parser rejected the reply, and gave a hint for the next attempt."""


def name_of(target: Target) -> str:
    return target if isinstance(target, str) else target.name


def is_scalar(target: Target) -> bool:
    return target in ("int", "float", "bool") if isinstance(target, str) else target.descends(ENUM)


def _member_names(enum: Class) -> list[str]:
    return [field.removeprefix(PREFIX) for field in enum.defaults]


def format_of(target: Target) -> AuthoredParts:
    """Says which format the model is asked for."""
    if isinstance(target, str):
        return {"format": target} if hint_for(target) else {}
    if own := getattr(target, f"{PREFIX}__outputhint_prompt__", None):
        return own_format(printed(own()))
    return {"choices": _member_names(target)} if target.descends(ENUM) else {}


def own_format(hint: str) -> AuthoredParts:
    return {"hint": hint} if hint else {}


def value_of(text: str, target: Target) -> object:
    """Raises Unparsable."""
    if isinstance(target, str):
        return parsed(text, target)
    if hasattr(target, f"{PREFIX}__from_prompt__"):
        return _by_own_parser(text, target)
    if not target.descends(ENUM):
        return parsed(text, "str")
    names, said = _member_names(target), text.strip()
    found = (
        said if said in names else next((name for name in names if name.casefold() == said.casefold()), None)
    )
    if found is None:
        raise Unparsable(f"The reply is none of {', '.join(names)}.")
    return getattr(target, PREFIX + found)


def _by_own_parser(text: str, target: Class) -> object:
    try:
        value = target.m___from_prompt__(text)
    except Exception as error:
        raise Unparsable(f"`{target.name}.__from_prompt__` failed: {described(caught(error))}") from None
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], bool):
        is_accepted, value = value
        if not is_accepted:
            raise Refused("" if value is None else printed(value))
    return value if isinstance(value, target.instances) or target.descends(ENUM) else _wrapped(value, target)


def _wrapped(value: object, target: Class) -> object:
    # A class with no constructor would ignore the argument, and lose the value.
    if any(f"{PREFIX}__init__" in vars(kind) for kind in target.instances.__mro__[:-2]):
        try:
            return target(value)
        except Exception:
            pass
    instance = target.blank()
    for field in list(target.defaults)[:1]:
        setattr(instance, field, value)
    return instance
