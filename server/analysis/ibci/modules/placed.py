"""A chunk at its place in one version of a file."""

from __future__ import annotations

from collections.abc import Sequence

from ...cancellation import check_cancelled
from ...lazy import cached_property
from ..checking.context import Facts
from ..checking.long_functions import local_names
from ..checking.scopes import Scope, Variable
from ..syntax import nodes as n
from ..syntax.chunks import Chunk


class Placed:
    """A chunk with its offset and its checker results. Its nodes count their offsets from `offset`."""

    facts: Facts
    body: Sequence[Placed] = ()
    """The chunks of the body, if this is the header of a long definition."""

    def __init__(self, offset: int, chunk: Chunk, header: Placed | None = None) -> None:
        self.offset = offset
        self.chunk = chunk
        self.header = header
        """The header of the long definition whose body this chunk is in."""

    @property
    def long_definition(self) -> n.Func | n.Class | None:
        """The long class or function that this chunk is the header or a part of."""
        chunk = (self.header or self).chunk
        node = chunk.statements[0] if chunk.is_header else None
        return node if isinstance(node, n.Func | n.Class) else None

    def body_of(self, node: n.Func | n.Class) -> list[tuple[Placed, list[n.Statement]]]:
        """Returns the body of a definition in this chunk, as statements grouped by the chunk they are in."""
        if self.body:
            return [(placed, placed.chunk.statements) for placed in self.body]
        return [(self, node.body)]

    def home_of(self, owner: n.Node | None) -> Placed:
        """Returns the chunk that holds a definition which encloses code of this chunk."""
        return self.header if self.header and owner is self.long_definition else self

    @property
    def scopes(self) -> list[Scope]:
        """The scopes that this chunk opens or is in, from the outermost to the innermost."""
        return [*self.header.facts.scopes, *self.facts.scopes] if self.header else self.facts.scopes

    def declaration_offset(self, variable: Variable) -> int:
        """Returns the offset in the file at which a local variable is first named."""
        home = self.home_of(variable.owner)
        if home.body:
            return home._local_offsets.get(variable.symbol.name, home.offset)
        # A method's `self` may have no declaration. It is then visible from the start of the method.
        return self.offset + max(variable.visible_from, variable.owner.start if variable.owner else 0)

    @cached_property
    def _local_offsets(self) -> dict[str, int]:
        function = self.long_definition
        parameters = function.parameters if isinstance(function, n.Func) else []
        declared = {typed.name.text: self.offset + typed.name.start for typed in parameters}
        in_handlers: dict[str, int] = {}
        bound: dict[str, int] = {}
        for placed in self.body:
            names = local_names(placed.chunk)
            for offsets, entries in ((declared, names.declared), (in_handlers, names.declared_in_handlers)):
                for entry in entries.values():
                    if isinstance(entry, n.Name):
                        offsets.setdefault(entry.text, placed.offset + entry.start)
            for name in names.bound:
                bound.setdefault(name.text, placed.offset + name.start)
        return bound | in_handlers | declared

    def end_of(self, node: n.Node) -> int:
        """Returns the offset in the file at which a node ends, without the white space at its end."""
        if self.body and node is self.long_definition:
            last = next((placed for placed in reversed(self.body) if placed.chunk.statements), None)
            if last:
                return last.end_of(last.chunk.statements[-1])
        return self.offset + node.start + len(node.span.of(self.chunk.text).rstrip())

    def nodes_at(self, offset: int) -> list[n.Node]:
        """Returns the nodes around an offset in the chunk, from the outermost to the innermost.

        If two nodes meet at the offset, the later one is chosen.
        """
        path: list[n.Node] = []
        candidates: list[n.Node] = [*self.chunk.statements]
        while around := [node for node in candidates if node.start <= offset <= node.end]:
            check_cancelled()
            path.append(
                max(
                    around,
                    key=lambda node: (node.end > offset, isinstance(node, n.Name | n.Attribute), node.start),
                )
            )
            candidates = list(path[-1].children())
        return [self.long_definition, *path] if self.header and self.long_definition and path else path
