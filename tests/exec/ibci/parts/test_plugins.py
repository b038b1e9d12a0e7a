import pytest

from intently.exec.ibci.child.plugins.loading import load_plugin, load_plugin_file
from intently.exec.ibci.faults import Fault

SPEC = """
def __ibcext_metadata__():
    return {{"name": "units"}}

def typed(miles: float) -> float: ...

def __ibcext_vtable__():
    return {}
"""
ONE_FUNCTION = '{"functions": {"f": {"param_types": ["any"]}}}'


def implementation(*members):
    return "class Units:\n" + "".join(f"    {member}\n" for member in members) + "implementation = Units()\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(source, vtable=ONE_FUNCTION):
        (tmp_path / "__init__.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
        (tmp_path / "_spec.py").write_text(SPEC.format(vtable))
        return load_plugin(tmp_path)

    return write_and_load


@pytest.mark.parametrize("entry", ['{"param_types": ["float"]}', "typed"])
def test_only_listed_members_and_parameters_are_reachable(load, entry):
    source = implementation(
        "MILE = 1.6", "def to_km(self, n, rate=2): return n * rate", "def hidden(self): ..."
    )
    members = load(source, f'{{"functions": {{"to_km": {entry}}}, "variables": {{"MILE": "float"}}}}')
    assert list(members) == ["to_km", "MILE"]
    assert (members["to_km"](3, 100), members["MILE"]) == (6, 1.6)


def test_each_load_is_fresh_and_leaves_no_cache(load, tmp_path):
    (tmp_path / "state.py").write_text("seen = []")
    source = (
        "class Units:\n    def f(self, x):\n        from .state import seen\n"
        "        seen.append(x)\n        return seen\n"
        "def create_implementation(): return Units()"
    )
    first, second = load(source)["f"], load(source)["f"]
    assert [first(1), first(2), second(3)] == [[1], [1, 2], [3]]
    assert not (tmp_path / "__pycache__").exists()


def test_containers_cross_as_copies_that_keep_their_cycles(load):
    function = load(implementation("def f(self, x): x['a'].append(x); return x"))["f"]
    data = {"a": [(1,)]}
    result = function(data)
    assert data == {"a": [(1,)]}
    assert result["a"][0] == (1,)
    assert result["a"][1] is result


@pytest.mark.parametrize(
    ("body", "argument", "message"),
    [
        ("return [self]", 1, "it returned a Python Units"),
        ("return {len: 1}", 1, "it returned a Python builtin_function"),
        ("return 1", [object()], "it was given an object"),
        ("raise ValueError('a\\nb')", 1, r"ValueError: a b \(.*__init__.py:2\)"),
        ("raise SystemExit(3)", 1, "SystemExit: 3"),
    ],
)
def test_a_call_that_fails_is_a_fault(load, body, argument, message):
    function = load(implementation(f"def f(self, x): {body}"))["f"]
    with pytest.raises(Fault, match=f"units.f failed: {message}"):
        function(argument)


@pytest.mark.parametrize(
    ("source", "vtable", "message"),
    [
        ("", "{}", r"must define create_implementation\(\)"),
        ("\ndef (", "{}", r"SyntaxError: .*__init__.py:2"),
        ("import no_such_library", "{}", "ModuleNotFoundError"),
        (implementation("pass"), "[]", "must be a dict"),
        (implementation("pass"), ONE_FUNCTION, "lists `f`, which the implementation lacks"),
        (implementation("def f(self): ..."), ONE_FUNCTION, "1 or more parameters"),
        (implementation("f = len"), '{"functions": {"f": {"param_types": "int"}}}', "must be a list"),
        (implementation("V = {1}"), '{"variables": {"V": "any"}}', "`V` holds a Python set"),
    ],
)
def test_a_broken_plugin_is_a_fault(load, source, vtable, message):
    with pytest.raises(Fault, match=f"cannot be loaded: .*{message}"):
        load(source, vtable)


def test_missing_files_are_named(tmp_path):
    with pytest.raises(Fault, match=r"it has no _spec\.py"):
        load_plugin(tmp_path)
    with pytest.raises(Fault, match="no such file"):
        load_plugin_file(tmp_path / "units.py")


@pytest.mark.parametrize(
    "source",
    [
        "import os\nfrom os.path import join\nclass C: ...\n_own = 1\nRATE = 2\ndef twice(n): "
        "return n * RATE",
        implementation("_own = 1", "RATE = 2", "def twice(self, n): return n * 2"),
    ],
)
def test_a_plugin_file_gives_its_own_public_members(tmp_path, source):
    (tmp_path / "units.py").write_text(source)
    members = load_plugin_file(tmp_path / "units.py")
    assert list(members) == ["RATE", "twice"]
    assert members["twice"](4, "extra") == 8
