"""What the outline needs to know about a grammar. The strings are the grammar's node types."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(frozen=True)
class Language:
    module: str
    fields: Mapping[str, str]
    """For each of the language's output fields, the nodes that go there, separated by spaces."""
    entry: str = "language"
    """The module's function that gives the grammar."""
    refine: Callable[[Node, str], str | None] = field(default=lambda node, usual: usual)
    """Chooses the field of a node when its type is not enough. It returns None to leave the node out."""
    bodies: tuple[str, ...] = ()
    """Bodies that the grammar does not label `body`."""
    wrappers: tuple[str, ...] = ()
    """Nodes around one declaration that belong to its signature, such as `export`."""
    prefixes: tuple[str, ...] = ()
    """Nodes before a declaration that belong to its signature, such as attributes."""
    keywords: tuple[str, ...] = ()
    """Words that start a group of declarations and apply to each, such as Go's `const`."""
    containers: tuple[str, ...] = ()
    """Nodes whose declarations are listed as if they were outside the node."""
    owners: tuple[str, ...] = ()
    """Containers whose name becomes the `owner` of the declarations in them."""
    trailing_body: Callable[[Node], list[Node]] = field(default=lambda node: [])
    """Returns the nodes after a declaration that form its body."""
    docstring: Callable[[Node], Node | None] = field(default=lambda body: None)
    mask: Callable[[bytes], bytes] = field(default=lambda source: source)
    """Hides what the grammar cannot parse, without changing any offset."""


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
