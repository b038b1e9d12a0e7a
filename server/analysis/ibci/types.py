"""Static types. They hold no positions, so an unchanged declaration gives an equal type wherever it moves."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..effects import Effect


@dataclass(frozen=True)
class Builtin:
    name: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.arguments))}]" if self.arguments else self.name


@dataclass(frozen=True)
class Instance:
    module: str
    """It is empty for a built-in class."""
    path: str
    """The class's name, after the names of the functions and classes around it."""

    def __str__(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True)
class ClassOf:
    """A type used as a value."""

    instance: Builtin | Instance

    def __str__(self) -> str:
        return f"class {self.instance}"


@dataclass(frozen=True)
class ModuleType:
    key: str
    """A standard module's name, or a file's path."""
    name: str

    def __str__(self) -> str:
        return f"module {self.name}"


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    is_optional: bool = False
    repeats: bool = False
    default: str = ""
    """The default value, as the program writes it."""

    def __str__(self) -> str:
        if self.default:
            return f"{self.type} {self.name} = {self.default}"
        text = f"{self.type} {self.name}".strip() + "…" * self.repeats
        return f"[{text}]" if self.is_optional and not self.repeats else text


@dataclass(frozen=True)
class Function:
    kind: Literal["func", "llm", "lambda", "signature", "builtin"]
    parameters: tuple[Parameter, ...]
    result: Type
    origin: tuple[str, str] | None = None
    """The module and the path of its definition, if a call is sure to run that definition."""
    is_open: bool = False
    """Whether some of its parameters are unknown."""
    is_silent: bool = False
    """Whether it is known that the function calls no model and does not read the intents."""
    effect: Effect | None = field(default=None, compare=False)
    """What a built-in does besides computing its result. The runtime refuses one that declares nothing."""
    delegates_effect: bool = field(default=False, compare=False)
    """The effect is performed and recorded elsewhere: by another built-in, or by the parent process."""

    def __str__(self) -> str:
        return f"fn[({', '.join(str(parameter.type) for parameter in self.parameters)}) -> {self.result}]"


Type = Builtin | Instance | ClassOf | ModuleType | Function

INT, FLOAT, BOOL, STR, TUPLE = map(Builtin, ("int", "float", "bool", "str", "tuple"))
NONE, VOID, ANY, AUTO, FN = map(Builtin, ("None", "void", "any", "auto", "fn"))
UNKNOWN = Builtin("?")
"""The type of code that already has an error. It fits everywhere, so a mistake is reported only once."""

EXCEPTION, ENUM, INTENT_CONTEXT = (Instance("", name) for name in ("Exception", "Enum", "intent_context"))


DATA_KINDS = ("variable", "parameter", "loop variable")


@dataclass(frozen=True)
class Symbol:
    """A module's name, or a member of a class or a built-in type."""

    name: str
    kind: Literal["variable", "loop variable", "parameter", "function", "class", "module", "field", "method"]
    type: Type
    doc: str = ""
    origin: tuple[str, str] | None = None
    has_default: bool = False
    is_declared: bool = True
    """It is False for a variable that only a bare assignment, a loop or an `except` makes."""


@dataclass(frozen=True)
class ClassInfo:
    type: Instance
    parent: Instance | None
    members: tuple[Symbol, ...]
    is_open: bool = False
    """Whether a part of the class has a syntax error, so that it may have more members."""

    def member(self, name: str) -> Symbol | None:
        return next((member for member in self.members if member.name == name), None)


def name_of(type_: Type) -> str:
    """Returns a built-in type's name without its arguments, or empty text for any other type."""
    return type_.name if isinstance(type_, Builtin) else ""


def is_dynamic(type_: Type) -> bool:
    return name_of(type_) in ("any", "auto", "?")


def element_of(type_: Type) -> Type:
    """Returns the type of the items that a loop over this type gives."""
    if not isinstance(type_, Builtin) or type_ == UNKNOWN:
        return UNKNOWN if type_ == UNKNOWN else ANY
    if type_.name == "str":
        return STR
    has_one = len(type_.arguments) == 1 or (type_.name == "dict" and type_.arguments)
    return type_.arguments[0] if has_one else ANY


def value_of(type_: Builtin) -> Type:
    return type_.arguments[1] if len(type_.arguments) == 2 else ANY
