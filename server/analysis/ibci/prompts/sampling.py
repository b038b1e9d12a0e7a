"""Names the parts of a prompt that take a sample. The preview and the compiler share these names."""

from collections.abc import Iterator

from ...cancellation import check_cancelled
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n


def sample_name(placed: Placed, part: n.Expression) -> str | None:
    """Returns `dish.name` for `$dish.name`, and None for an expression that is not written in a prompt."""
    written = part.span.of(placed.chunk.text)
    return written[1:] if written.startswith("$") and written != "$" else None


def interpolations(module: Module) -> Iterator[tuple[str, Placed, n.Expression]]:
    for placed in (placed for placed in module.placed if "$" in placed.chunk.text):
        check_cancelled()
        nodes = (node for statement in placed.chunk.statements for node in statement.walk())
        for part in (part for node in nodes if isinstance(node, n.Template) for part in node.parts):
            if not isinstance(part, str) and (name := sample_name(placed, part)):
                yield name, placed, part
