"""The nodes around an offset."""

from ..syntax import nodes as n
from .module import Placed


def nodes_at(placed: Placed, offset: int) -> list[n.Node]:
    """From the outermost in. Of two that meet at the offset, the later one wins."""
    path: list[n.Node] = []
    candidates: list[n.Node] = [*placed.chunk.statements]
    while around := [node for node in candidates if node.start <= offset <= node.end]:
        path.append(
            max(
                around,
                key=lambda node: (node.end > offset, isinstance(node, n.Name | n.Attribute), node.start),
            )
        )
        candidates = list(path[-1].children())
    return path
