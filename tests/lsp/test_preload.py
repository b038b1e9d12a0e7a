import subprocess
import sys

_COMPARISONS = """
from intently.lsp.preload import preload_protocol
preload_protocol()
from lsprotocol.types import Command, Position, Range, TextEdit
edit = lambda line: TextEdit(Range(Position(line, 0), Position(line, 1)), "a")
print(edit(1) == edit(1), edit(1) == edit(2), edit(1) == Command("a", "b"), Position(0, 1) < Position(1, 0))
"""


def test_the_protocols_objects_still_compare_by_value():
    # In a process of its own, as this one has imported lsprotocol already.
    printed = subprocess.check_output([sys.executable, "-c", _COMPARISONS], text=True)
    assert printed.split() == ["True", "False", "False", "True"]
