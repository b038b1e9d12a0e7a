"""A module's structure: its outline, folds, prompt texts and links."""

from collections.abc import Callable, Iterator

from ...features import DocumentLink, Kind, OutlineSymbol
from ...text import Span, file_name
from ..checking.scopes import declared_names
from ..flow.constants import called_builtin
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import Function, ModuleType
from .descriptions import signature_text

Locate = Callable[[Placed, Span], Span]
"""Converts a span in a chunk to a span in the file."""

_FOLDED = (
    n.Definition, n.Class, n.Section, n.For, n.Clause, n.Switch,
    n.Behaviour, n.ListOf, n.DictOf, n.TupleOf, n.Call, n.Constant,
)  # fmt: skip


def _trimmed(placed: Placed, node: n.Node) -> Span:
    return Span(node.start, placed.end_of(node) - placed.offset)


def headings(
    placed: Placed, block: list[n.Statement], locate: Locate, owner: n.Node | None = None
) -> Iterator[OutlineSymbol]:
    """A function's variables are left out."""
    in_class = isinstance(owner, n.Class)
    for statement in n.statements_in(block):
        for name in declared_names(statement):
            symbol = placed.facts.symbols.get(name)
            kind: Kind = "property" if in_class else "variable"
            detail = str(symbol.type) if symbol else ""
            if isinstance(statement, n.Class):
                kind, detail = "class", ""
            elif isinstance(statement, n.Definition):
                kind, function = "method" if in_class else "function", placed.facts.types.get(statement)
                keyword = "llm " if isinstance(statement, n.Llm) else ""
                detail = signature_text(keyword, function) if isinstance(function, Function) else ""
            elif isinstance(owner, n.Func):
                continue
            body = placed.body_of(statement) if isinstance(statement, n.Class | n.Func) else []
            inner = tuple(one for part, block in body for one in headings(part, block, locate, statement))
            yield OutlineSymbol(
                name.text,
                kind,
                locate(placed, name.span),
                locate(placed, _trimmed(placed, statement)),
                detail,
                inner,
            )


def folds(module: Module, locate: Locate) -> list[Span]:
    return [
        locate(placed, _trimmed(placed, node)) for placed, node in module.walk() if isinstance(node, _FOLDED)
    ]


def texts(module: Module, locate: Locate) -> Iterator[Span]:
    for placed, node in module.walk():
        if isinstance(node, n.Llm):
            end = _trimmed(placed, node).end
            if (header_end := placed.chunk.text.find("\n", node.start, end)) >= 0:
                yield locate(placed, Span(header_end, end))
        elif isinstance(node, n.Behaviour | n.Intent | n.Constant):
            yield locate(placed, _trimmed(placed, node))


def prompt_pieces(placed: Placed, template: n.Template) -> Iterator[Span]:
    """The text around the interpolations."""
    start = template.start
    for part in (part for part in template.parts if not isinstance(part, str)):
        yield Span(start, max(placed.chunk.text.rfind("$", start, part.start + 1), start))
        start = part.end
    yield Span(start, template.end)


def links(module: Module, locate: Locate) -> Iterator[DocumentLink]:
    for placed, node in module.walk():
        if isinstance(node, n.Statement) and (resolved := module.imports.get(node)):
            for name, symbol in resolved.named.items():
                key = symbol.type.key if isinstance(symbol.type, ModuleType) else ""
                if key in module.program.modules or key in module.program.plugins:
                    yield DocumentLink(locate(placed, name.span), key)
        elif (
            isinstance(node, n.Call) and node.arguments and isinstance(first := node.arguments[0], n.Constant)
        ):
            owner = called_builtin(placed.facts, node).partition(".")[0]
            if isinstance(first.value, str) and owner in ("file", "csv", "ihost", "net"):
                folder = "" if owner == "net" else module.key.removesuffix(file_name(module.key))
                yield DocumentLink(locate(placed, first.span), folder + first.value)
