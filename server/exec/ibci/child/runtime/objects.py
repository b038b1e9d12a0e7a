"""Classes, their instances, and modules.

Every name that a program writes gets `PREFIX` in the compiled code, and no Python name has it.
So a program cannot reach Python's own objects by name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from types import MethodType
from typing import Any, ClassVar, Self

from .....analysis.ibci.catalogue.builtins import OPERATOR_METHODS
from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from .....analysis.text import counted
from ...faults import Fault

PREFIX = "m_"
Default = Callable[[], object] | None


class Shared:
    """A value that is never copied. A copy of its container refers to the same object."""

    name: str

    def __deepcopy__(self, _: object) -> Self:
        return self


class _Marker(Shared):
    def __init__(self, name: str) -> None:
        self.name = name

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.name


UNCERTAIN = _Marker("uncertain")
MISSING = _Marker("missing")
"""Stands for an argument that was not given."""


def truth(value: object) -> bool:
    return type(value) is tuple or bool(value)


class Instance:
    its_class: ClassVar[Class]

    def method(self, name: str) -> Any:
        return getattr(self, PREFIX + name, None)

    def call_method(self, name: str, *arguments: object) -> Any:
        method = self.method(name)
        if method is None:
            raise Fault(
                tr(
                    "`{class_name}` has no `{method}`. Give the class that method.",
                    class_name=self.its_class.name,
                    method=name,
                )
            )
        return method(*arguments)

    def fields(self) -> dict[str, object]:
        return {
            name.removeprefix(PREFIX): value for name, value in vars(self).items() if name.startswith(PREFIX)
        }

    def m___init__(self, *_: object) -> None:
        """The constructor that a class inherits if it does not define one."""

    def __repr__(self) -> str:
        method = self.method("__to_prompt__")
        return printed(method()) if method else f"<Instance of {self.its_class.name}>"

    def __bool__(self) -> bool:
        method = self.method("to_bool")
        return truth(method()) if method else True

    def __eq__(self, other: object) -> Any:
        method = self.method("__eq__")
        return method(other) if method else self is other

    def __ne__(self, other: object) -> Any:
        method = self.method("__ne__")
        return method(other) if method else not truth(self == other)

    __hash__ = object.__hash__

    def __len__(self) -> Any:
        return self.call_method("len")

    def __iter__(self) -> Iterator[object]:
        items = self.call_method("__iter__")
        if not isinstance(items, list | tuple):
            raise Fault(tr("`{name}.__iter__` must return a list.", name=self.its_class.name))
        return iter(items)


def _delegating(name: str) -> Callable[..., object]:
    return lambda self, *arguments: self.call_method(name, *arguments)


for _name in (
    *OPERATOR_METHODS.values(),
    "__neg__",
    "__invert__",
    "__contains__",
    "__getitem__",
    "__setitem__",
    "__call__",
):
    if _name not in vars(Instance):
        setattr(Instance, _name, _delegating(_name))


def _automatic_constructor(class_name: str, fields: list[str]) -> Callable[..., None]:
    def construct(instance: Instance, *arguments: object) -> None:
        if len(arguments) != len(fields):
            raise Fault(
                tr(
                    "`{class_name}` takes {arguments} ({names}), but got {count}.",
                    class_name=class_name,
                    arguments=counted(len(fields), "argument"),
                    names=", ".join(names),
                    count=len(arguments),
                )
            )
        for field, value in zip(fields, arguments, strict=True):
            if value is MISSING:
                raise Fault(
                    tr(
                        "`{name}` needs the argument `{parameter}`.",
                        name=class_name,
                        parameter=field.removeprefix(PREFIX),
                    )
                )
            setattr(instance, field, value)

    names = [field.removeprefix(PREFIX) for field in fields]
    vars(construct)["parameter_names"] = ["self", *names]
    return construct


class Class(Shared):
    """A class of the program. `fields` and `methods` hold those that it defines, by prefixed name."""

    def __init__(
        self, name: str, parent: Class | None, fields: Mapping[str, Default], methods: Mapping[str, object]
    ) -> None:
        self.name = name
        self.parent = parent
        self.defaults: dict[str, Default] = {**(parent.defaults if parent else {}), **fields}
        unset = [field for field, default in fields.items() if default is None]
        automatic = {f"{PREFIX}__init__": _automatic_constructor(name, unset)} if unset else {}
        base = parent.instances if parent else Instance
        self.instances: type[Instance] = type(name, (base,), {**automatic, **methods, "its_class": self})

    def blank(self) -> Any:
        instance = self.instances()
        for field, default in self.defaults.items():
            setattr(instance, field, default() if default else None)
        return instance

    def __call__(self, *arguments: object) -> Any:
        instance = self.blank()
        instance.m___init__(*arguments)
        return instance

    def __getattr__(self, name: str) -> Any:
        """Returns a field's default, or a method with the class as its `self`."""
        if not name.startswith(PREFIX):
            raise AttributeError(name)
        if name in self.defaults:
            default = self.defaults[name]
            value = default() if default else None
        else:
            value = MethodType(getattr(self.instances, name), self)
        setattr(self, name, value)
        return value

    def __iter__(self) -> Iterator[object]:
        if not self.descends(ENUM):
            raise Fault(tr("A loop cannot go over the class `{name}`, which is not an enum.", name=self.name))
        return iter([getattr(self, member) for member in self.defaults])

    def descends(self, ancestor: Class) -> bool:
        return issubclass(self.instances, ancestor.instances)

    def __repr__(self) -> str:
        return f"<Class {self.name}>"


class Super:
    def __init__(self, parent: Class | None, receiver: object) -> None:
        self._instances = parent.instances if parent else Instance
        self._receiver = receiver

    def __getattr__(self, name: str) -> Any:
        if not name.startswith(PREFIX):
            raise AttributeError(name)
        method = getattr(self._instances, name, None)
        return MethodType(method, self._receiver) if method else getattr(self._receiver, name)

    def __repr__(self) -> str:
        return "<super>"


class Module(Shared):
    def __init__(self, name: str, load: Callable[[dict[str, Any]], None]) -> None:
        self.name = name
        self.submodules: dict[str, Module] = {}
        self._variables: dict[str, Any] = {}
        self._load: Callable[[dict[str, Any]], None] | None = load

    @property
    def variables(self) -> dict[str, Any]:
        """The module's variables.

        The first access runs the module. In an import cycle, a second access sees the variables that are
        defined so far.
        """
        load, self._load = self._load, None
        if load:
            load(self._variables)
        return self._variables

    @property
    def variables_so_far(self) -> dict[str, Any]:
        """Unlike `variables`, this never runs the module."""
        return self._variables

    def __repr__(self) -> str:
        return f"<Module {self.name}>"


class Pending:
    """The value of a variable while its model call is still running."""

    def value(self) -> object:
        raise NotImplementedError


def settled(value: object) -> object:
    return value.value() if isinstance(value, Pending) else value


def type_name(value: object) -> str:
    if isinstance(value, Instance):
        return value.its_class.name
    if isinstance(value, Shared):
        return repr(value)
    if value is None:
        return "None"
    return "fn" if callable(value) else type(value).__name__


ENUM = Class("Enum", None, {}, {})
