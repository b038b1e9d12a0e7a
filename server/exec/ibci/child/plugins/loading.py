"""Loads Python plugins. A plugin can give the program only plain data and faults."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .....analysis.messages import tr
from ....system.paths import is_file, shown
from ...faults import Fault
from ..values.plain_data import NotPlain, copied
from .importing import import_afresh
from .packages import MISSING_PACKAGE_ADVICE

_ABSENT = object()
_PLAIN_DATA = tr("Only scalars, lists, tuples and dicts can pass to or from a plugin")


def load_plugin(folder: Path) -> dict[str, object]:
    """The members that the folder's `_spec.py` lists."""
    folder = folder.absolute()
    with _faults_of(folder, tr("The plugin {path} cannot be loaded", path=shown(folder))):
        for name in ("_spec.py", "__init__.py"):
            if not is_file(folder / name):
                raise Fault(tr("it has no {name}. Add one", name=name))
        package = import_afresh(folder / "__init__.py")
        spec = import_module("._spec", package.__name__)
        plugin = str(_table_from(spec, "__ibcext_metadata__").get("name", folder.name))
        vtable = _table_from(spec, "__ibcext_vtable__")
        implementation = _implementation_of(package)
        if implementation is _ABSENT:
            raise Fault(tr("its __init__.py must define create_implementation() or `implementation`"))
        members: dict[str, object] = {}
        for name, entry in _dict(vtable.get("functions", {}), "`functions`").items():
            function, count = _listed(implementation, name), _parameter_count(name, entry)
            if not _accepts(function, count):
                raise Fault(
                    tr(
                        "`{name}` must be a function of {count} or more parameters, as _spec.py says",
                        name=name,
                        count=count,
                    )
                )
            members[name] = _guarded(function, f"{plugin}.{name}", count, folder)
        for name in _dict(vtable.get("variables", {}), "`variables`"):
            members[name] = _plain(_listed(implementation, name), tr("`{name}` holds", name=name))
        return members


def load_plugin_file(path: Path) -> dict[str, object]:
    """The public functions and plain values of the file's implementation, or else of the file itself."""
    path = path.absolute()
    with _faults_of(path, tr("The plugin {path} cannot be loaded", path=shown(path))):
        if not is_file(path):
            raise Fault(tr("there is no such file. Check the path"))
        members: dict[str, object] = {}
        for name, value in _public_members(import_afresh(path)).items():
            if callable(value):
                members[name] = _guarded(value, f"{path.stem}.{name}", _most_arguments(value), path)
            else:
                with suppress(NotPlain):
                    members[name] = copied(value)
        return members


def _implementation_of(module: ModuleType) -> object:
    if hasattr(module, "create_implementation"):
        return module.create_implementation()
    return getattr(module, "implementation", _ABSENT)


def _public_members(module: ModuleType) -> dict[str, object]:
    implementation = _implementation_of(module)
    if implementation is not _ABSENT:
        return {name: getattr(implementation, name) for name in dir(implementation) if name[:1] != "_"}
    return {
        name: value
        for name, value in vars(module).items()
        if name[:1] != "_" and (not callable(value) or _is_function_of(module, value))
    }


def _is_function_of(module: ModuleType, value: object) -> bool:
    function = getattr(value, "__wrapped__", value)
    return isinstance(function, FunctionType) and function.__module__ == module.__name__


def _table_from(spec: ModuleType, function: str) -> dict[Any, Any]:
    if not hasattr(spec, function):
        raise Fault(tr("its _spec.py must define {function}()", function=function))
    return _dict(getattr(spec, function)(), tr("the result of {function}()", function=function))


def _dict(value: object, role: str) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise Fault(tr("{role} in _spec.py must be a dict", role=role))
    return value


def _listed(implementation: object, name: str) -> Any:
    member = getattr(implementation, name, _ABSENT)
    if member is _ABSENT:
        raise Fault(
            tr(
                "_spec.py lists `{name}`, which the implementation lacks. Add it, or drop the entry",
                name=name,
            )
        )
    return member


def _parameter_count(name: str, entry: object) -> int | None:
    """Returns the number of declared parameters, or None if there is no limit."""
    if callable(entry):
        return _most_arguments(entry)
    types = _dict(entry, tr("the entry of `{name}`", name=name)).get("param_types", ())
    if not isinstance(types, list | tuple):
        raise Fault(tr("`param_types` of `{name}` in _spec.py must be a list", name=name))
    return len(types)


def _most_arguments(function: Callable[..., object]) -> int | None:
    """Returns how many arguments the function accepts.

    It returns None if there is no limit, or if the function is written in C and has no signature.
    """
    import inspect

    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    kinds = [parameter.kind for parameter in parameters if parameter.name != "self"]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return None
    return sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)


def _accepts(function: object, count: int | None) -> bool:
    if not callable(function):
        return False
    most = _most_arguments(function)
    return most is None or most >= (count or 0)


def _guarded(
    function: Callable[..., object], name: str, count: int | None, home: Path
) -> Callable[..., object]:
    """Wraps a plugin's function. Like any function of the language, it ignores arguments past `count`."""

    failed, returned = tr("{name} failed", name=name), tr("it returned")

    def call(*arguments: object) -> object:
        with _faults_of(home, failed):
            try:
                copies: Any = copied(arguments[:count])
            except NotPlain:
                raise Fault(tr("it was given an object. {rule}", rule=_PLAIN_DATA)) from None
            return _plain(function(*copies), returned)

    return call


def _plain(value: object, lead_in: str) -> object:
    try:
        return copied(value)
    except NotPlain as error:
        raise Fault(
            tr(
                "{lead_in} a Python {kind}. {rule}",
                lead_in=lead_in,
                kind=type(error.value).__name__,
                rule=_PLAIN_DATA,
            )
        ) from None


@contextmanager
def _faults_of(home: Path, lead_in: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Fault(tr("{lead_in}: {fault}.", lead_in=lead_in, fault=fault)) from None
    except (Exception, SystemExit) as error:
        raise Fault(tr("{lead_in}: {error}", lead_in=lead_in, error=_described(error, home))) from None


def _described(error: BaseException, home: Path) -> str:
    """Describes the error in one line, with the last place of its traceback in the plugin's files."""
    from traceback import walk_tb

    places: list[tuple[str, int | None]] = [
        (frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        message = error.msg
    own = [f" ({shown(Path(file))}:{line})" for file, line in places if Path(file).is_relative_to(home)]
    summary = " ".join(f"{type(error).__name__}: {message}".split()).removesuffix(":")
    advice = ""
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        is_sibling = is_file(home / f"{error.name}.py")
        advice = (
            tr(". Write `from . import {name}`.", name=error.name)
            if is_sibling
            else tr(". {advice}", advice=MISSING_PACKAGE_ADVICE)
        )
    return summary + (own[-1] if own else "") + advice
