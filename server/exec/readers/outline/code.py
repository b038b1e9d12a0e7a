"""The outline of a program, from its tree-sitter syntax tree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import takewhile
from typing import TYPE_CHECKING

from .declarations import Declaration, DeclarationFinder
from .language import Language, is_comment
from .remarks import comment_text, markers_in, tags_in

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node


# These nodes may come before the header of a script.
_PREAMBLE = ("hash_bang_line", "shebang", "shebang_line", "script_tag", "echo_off")


def outline_code(text: str, language: Language, full: bool) -> dict[str, object]:
    from tree_sitter import Parser

    source = text.encode(errors="replace")
    # Some grammars need a newline at the end of the last line.
    tree = Parser(_grammar(language.module, language.entry)).parse(language.mask(source) + b"\n")
    root = tree.root_node
    finder = DeclarationFinder(source, language)
    declarations = finder.among(root.children)
    docstring = language.docstring(root)

    outline: dict[str, object] = {"header_comments": _texts(_header(root, docstring, declarations))}
    if full:
        nodes = list(_comments_and_errors(root))
        passages = [(_line(node), _text(node)) for node in nodes if is_comment(node)]
        broken_lines = sorted({_line(node) for node in nodes if not is_comment(node)})
        outline["imports"] = [found.signature for found in declarations if found.field == "imports"]
        outline["tags"] = tags_in(passages, "@")
        outline["markers"] = markers_in(passages)
        outline["warnings"] = [f"line {line}: could not be parsed" for line in broken_lines]
    for field in language.fields:
        if field != "imports":
            outline[field] = [_described(found, full) for found in declarations if found.field == field]
    return outline


@cache
def _grammar(module: str, entry: str) -> tree_sitter.Language:
    import tree_sitter

    return tree_sitter.Language(getattr(import_module(module), entry)())


def _header(root: Node, docstring: Node | None, declarations: list[Declaration]) -> list[Node]:
    """Returns the comments at the top of the file that do not belong to a declaration."""
    top = takewhile(lambda node: is_comment(node) or node.type in _PREAMBLE, root.children)
    claimed = declarations[0].comments if declarations and declarations[0].field != "imports" else []
    comments = [node for node in top if is_comment(node) and node not in claimed]
    return [*comments, docstring] if docstring else comments


def _described(declaration: Declaration, full: bool) -> dict[str, object]:
    described: dict[str, object] = {
        "signature": declaration.signature,
        "comments": _texts(declaration.comments),
    }
    if declaration.owner is not None:
        described["owner"] = declaration.owner
    if full:
        described["body"] = declaration.body
    if declaration.members is not None:
        described["members"] = [_described(member, full) for member in declaration.members]
    return described


def _comments_and_errors(root: Node) -> Iterator[Node]:
    """Yields comments and errors in source order.

    It does not use recursion, because a long chain of operators makes a deep tree.
    """
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if is_comment(node) or node.is_error or node.is_missing:
            yield node
        if not is_comment(node):
            waiting.extend(reversed(node.children))


def _texts(comments: list[Node]) -> list[str]:
    texts = (_text(comment).strip() for comment in comments)
    return [text for text in texts if text and not text.startswith("#!")]


def _text(comment: Node) -> str:
    return comment_text((comment.text or b"").decode(errors="replace"))


def _line(node: Node) -> int:
    return node.start_point[0] + 1
