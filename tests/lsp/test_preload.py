import subprocess
import sys

_COMPARISONS = """
from intently.lsp.preload import preload_protocol
preload_protocol()
from lsprotocol.types import Command, Position, Range, TextEdit
edit = lambda line: TextEdit(Range(Position(line, 0), Position(line, 1)), "a")
print(edit(1) == edit(1), edit(1) == edit(2), edit(1) == Command("a", "b"), Position(0, 1) < Position(1, 0))
"""

_FIELDS = """
import sys, attrs
if sys.argv[1] == "lazy":
    from intently.lsp.preload import preload_protocol
    preload_protocol()
from lsprotocol import converters, types
converters.get_converter()
classes = [one for one in types.ALL_TYPES_MAP.values() if isinstance(one, type)]
print(sum(isinstance(vars(one).get("__attrs_attrs__"), tuple) for one in classes))
for one in filter(attrs.has, classes):
    print(one.__name__, [(field.name, str(field.type), field.default) for field in attrs.fields(one)])
"""


def test_few_classes_are_built_at_the_start_and_each_gets_its_usual_fields():
    lazy, usual = (
        subprocess.check_output([sys.executable, "-c", _FIELDS, mode], text=True).splitlines()
        for mode in ("lazy", "usual")
    )
    assert int(lazy[0]) < int(usual[0]) / 10
    assert lazy[1:] == usual[1:]


def test_the_protocols_objects_still_compare_by_value():
    # In a process of its own, as this one has imported lsprotocol already.
    printed = subprocess.check_output([sys.executable, "-c", _COMPARISONS], text=True)
    assert printed.split() == ["True", "False", "False", "True"]
