"""Compares the runtime's built-ins with the catalogue that the checker reads."""

import inspect
import itertools
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy

import pytest

from intently.analysis.ibci.catalogue import builtins
from intently.analysis.ibci.catalogue.modules import MODULE_MEMBERS
from intently.exec.ibci.child.sandbox import Sandbox
from intently.exec.ibci.child.stdlib.file_module import Files
from intently.exec.ibci.child.stdlib.json_module import Json
from intently.exec.ibci.child.stdlib.math_module import Math
from intently.exec.ibci.child.stdlib.net_module import Net
from intently.exec.ibci.child.stdlib.re_module import Re
from intently.exec.ibci.child.stdlib.schema_module import Schema
from intently.exec.ibci.child.stdlib.time_module import Time
from intently.exec.ibci.child.values.methods import METHODS
from intently.exec.ibci.child.values.plain_data import copied
from intently.exec.ibci.faults import Fault

CLASSES = {"file": Files, "json": Json, "math": Math, "net": Net, "re": Re, "schema": Schema, "time": Time}
RECEIVERS = ["a {} b", "", 3, 2.5, True, None, [], [2, "a"], {}, {"a": 1}, (1,)]
# None of these is a URL, a path that leaves the folder, or a long time to sleep.
ARGUMENTS = [
    None,
    False,
    -1,
    10**400,
    -(10**400),
    float("nan"),
    "",
    "a",
    "\0",
    "\ud800",
    [[]],
    {"a": {}},
    ([],),
]


class Instance:
    """Stands for an object of the program."""


def calls_of(declaration):
    parameters = declaration.type.parameters
    for count in range(sum(not parameter.is_optional for parameter in parameters), len(parameters) + 1):
        yield from map(deepcopy, itertools.product([*ARGUMENTS, Instance()], repeat=count))


def check_gives_data_or_fault(function, *arguments):
    with suppress(Fault):
        result = function(*arguments)
        copied(result, other=lambda value: isinstance(value, Instance) or pytest.fail(f"leaked {value!r}"))


@pytest.mark.parametrize("name", CLASSES)
def test_a_module_has_exactly_the_declared_members_and_parameters(name):
    members = {key: value for key, value in vars(CLASSES[name]).items() if not key.startswith("_")}
    assert members.keys() == MODULE_MEMBERS[name].keys()
    for key, symbol in MODULE_MEMBERS[name].items():
        if symbol.kind == "function":
            _, *parameters = inspect.signature(members[key]).parameters.values()
            optional = [parameter.default is not parameter.empty for parameter in parameters]
            assert optional == [parameter.is_optional for parameter in symbol.type.parameters], key


def declared_methods(kind):
    return builtins.METHODS["None" if kind is type(None) else kind.__name__]


@pytest.mark.parametrize("kind", METHODS)
def test_a_type_has_the_declared_methods_except_casts(kind):
    assert METHODS[kind].keys() == declared_methods(kind).keys() - {"to_bool", "to_int", "cast_to"}


@pytest.mark.parametrize("receiver", RECEIVERS, ids=repr)
def test_any_arguments_of_a_method_give_data_or_a_fault(receiver):
    for name, method in METHODS[type(receiver)].items():
        for arguments in calls_of(declared_methods(type(receiver))[name]):
            check_gives_data_or_fault(method, deepcopy(receiver), *arguments)


@pytest.mark.parametrize("name", CLASSES)
def test_any_arguments_of_a_module_give_data_or_a_fault(name, tmp_path):
    def ignore(*_):
        return None

    needs = {
        "file": (Sandbox(tmp_path, tmp_path, ignore), ignore, ignore, ignore, ignore),
        "json": (ignore,),
        "net": (pytest.fail,),
    }
    module = CLASSES[name](*needs.get(name, ()))
    for key, symbol in MODULE_MEMBERS[name].items():
        for arguments in calls_of(symbol) if symbol.kind == "function" else ():
            check_gives_data_or_fault(getattr(module, key), *arguments)


def test_what_every_run_imports_is_light():
    parts = ("values.methods", "runtime.mocks", "sandbox", "stdlib.net_module")
    script = (
        "import sys; before = set(sys.modules); "
        f"import {', '.join(f'intently.exec.ibci.child.{part}' for part in parts)}; "
        "print(*set(sys.modules) - before)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    loaded = {name.partition(".")[0] for name in output.split()}
    assert loaded - sys.stdlib_module_names == {"intently"}
    assert not loaded & {"ast", "asyncio", "dataclasses", "inspect", "ssl", "subprocess"}
