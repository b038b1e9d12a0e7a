"""Finds the declarations in a syntax tree, and cuts each into signature, comments and body."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .language import Language, is_comment

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_FIELDS = ("classes", "structs", "enums", "interfaces")
# The nodes that the grammars put between a declaration and its `=`.
_DECLARATORS = (
    "variable_declaration", "variable_declarator", "variable_assignment", "initialized_identifier",
    "initialized_identifier_list", "static_final_declaration", "static_final_declaration_list",
)  # fmt: skip


@dataclass(frozen=True)
class Declaration:
    field: str
    signature: str
    comments: list[Node]
    body: str
    owner: str | None
    members: list[Declaration] | None
    """The members of a type. It is None for any other declaration."""


class DeclarationFinder:
    def __init__(self, source: bytes, language: Language) -> None:
        self._source = source
        self._language = language
        self._fields = {kind: field for field, kinds in language.fields.items() for kind in kinds.split()}

    def text(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace").strip()

    def among(self, nodes: Sequence[Node]) -> list[Declaration]:
        return list(self._among(nodes, owner=None, keyword="", comments=[]))

    def _among(
        self, nodes: Sequence[Node], owner: str | None, keyword: str, comments: list[Node]
    ) -> Iterator[Declaration]:
        """Yields the declarations among `nodes`. `comments` are those before the nodes' container."""
        language = self._language
        prefix: Node | None = None
        taken_until = 0
        for node in nodes:
            if node.start_byte < taken_until:
                continue
            if is_comment(node):
                if prefix is None and not self._follows_code(node):
                    comments = [*self._touching(comments, node), node]
                continue
            if node.type in language.keywords and not node.is_named:
                keyword = f"{node.type} "
                continue
            if node.type in language.prefixes:
                prefix = prefix or node
                continue
            first, inner = prefix or node, self._unwrapped(node)
            if inner.type in language.owners and (body := self._body(inner)):
                yield from self._among(body.children, self._head(inner.start_byte, body), "", [])
            elif inner.type in language.containers or inner.is_error:
                yield from self._among(inner.children, owner, keyword, comments if language.keywords else [])
            elif inner.is_named and inner.type in self._fields:
                field = language.refine(inner, self._fields[inner.type])
                if field is not None:
                    before = self._touching(comments, first)
                    yield self._declaration(field, first.start_byte, inner, before, owner, keyword)
                    taken_until = max((part.end_byte for part in language.trailing_body(inner)), default=0)
            prefix, comments = None, []

    def _declaration(
        self, field: str, start: int, node: Node, comments: list[Node], owner: str | None, keyword: str
    ) -> Declaration:
        body = self._body(node)
        members = None
        if field in _TYPE_FIELDS:
            # Python's grammar puts the comments on a class's first member before the class's body.
            inside = [*_comments_before(body), *body.children] if body else []
            members = self.among(inside)
        if body is not None and (docstring := self._language.docstring(body)):
            comments = [*comments, docstring]
        signature, text = self._cut(field, start, node, body)
        return Declaration(field, keyword + signature, comments, text, owner, members)

    def _cut(self, field: str, start: int, node: Node, body: Node | None) -> tuple[str, str]:
        """Splits a declaration into its signature and its body."""
        if trailing := self._language.trailing_body(node):
            return self.text(start, node.end_byte), self.text(trailing[0].start_byte, trailing[-1].end_byte)
        signs = _assignment_signs(node) if field != "imports" else []
        if (
            body is None
            and field == "functions"
            and len(signs) == 1
            and (value := signs[0].next_named_sibling)
        ):
            body = value.child_by_field_name("body")
        if body is not None and not (field == "variables" and signs and signs[0].end_byte <= body.start_byte):
            return self._head(start, body), self.text(body.start_byte, node.end_byte).removesuffix(";")
        # A declaration of several variables is not split, because a brief outline would lose their names.
        if len(signs) == 1 and field != "functions":
            value_text = self.text(signs[0].end_byte, node.end_byte).removesuffix(";")
            name = self.text(start, signs[0].start_byte)
            # Batch's `set "a=b"` has its sign inside the quotes.
            if name.count('"') % 2 == 0:
                return name, value_text
        return self.text(start, node.end_byte).removesuffix(";"), ""

    def _head(self, start: int, body: Node) -> str:
        end = next(iter(_comments_before(body)), body).start_byte
        return self.text(start, end).removesuffix(":")

    def _body(self, node: Node) -> Node | None:
        unlabelled = (child for child in node.children if child.type in self._language.bodies)
        return node.child_by_field_name("body") or next(unlabelled, None)

    def _unwrapped(self, node: Node) -> Node:
        while node.type in self._language.wrappers:
            inner = [child for child in node.named_children if not is_comment(child)]
            if not inner:
                break
            node = inner[-1]
        return node

    def _follows_code(self, comment: Node) -> bool:
        """Whether the comment follows code on its line. Then it describes that line, not the next one."""
        before = comment.prev_sibling
        if before is None or is_comment(before):
            return False
        return b"\n" not in self._source[before.end_byte - 1 : comment.start_byte]

    def _touching(self, comments: list[Node], node: Node) -> list[Node]:
        """Returns `comments`, unless an empty line separates them from `node`."""
        if not comments:
            return []
        # Some grammars include the line end in the comment, so the gap starts at the comment's last byte.
        gap = self._source[comments[-1].end_byte - 1 : node.start_byte]
        return comments if gap.count(b"\n") < 2 else []


def _comments_before(node: Node) -> list[Node]:
    comments: list[Node] = []
    before = node.prev_sibling
    while before is not None and is_comment(before):
        comments.insert(0, before)
        before = before.prev_sibling
    return comments


def _assignment_signs(node: Node) -> list[Node]:
    """Returns the `=` of each name that `node` declares."""
    own = [child for child in node.children if child.type == "="]
    declarators = (child for child in node.children if child.type in _DECLARATORS)
    return own or [sign for declarator in declarators for sign in _assignment_signs(declarator)]
