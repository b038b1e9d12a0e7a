"""Hover: a model call shows its prompt, and a name its type and documentation."""

import re

from ...interface import Hover
from ...markdown import code, paragraphs, sections
from ...prompts import as_markdown
from ...text import Span, line_around
from ..catalogue.builtins import PROTOCOLS
from ..catalogue.words import INTENT_OPERATORS, KEYWORD_DOCS
from ..modules.module import Module
from ..modules.placed import Placed
from ..prompts.previews import Previewer
from ..syntax import nodes as n
from ..types import DATA_KINDS
from .descriptions import comment_above, describe


def _about_name(module: Module, placed: Placed, path: list[n.Node], name: n.Name) -> str:
    resolved = module.imports.get(path[0]) if isinstance(path[0], n.Statement) else None
    symbol = resolved.named.get(name) if resolved else placed.facts.symbols.get(name)
    if symbol is None:
        return ""
    variable = placed.facts.variables.get(name)
    if variable and variable.owner and symbol.kind in DATA_KINDS:
        comment = (
            comment_above(module, placed.declaration_offset(variable)) if symbol.kind == "variable" else ""
        )
        return describe(module, symbol, comment)
    protocol = PROTOCOLS.get(symbol.name) if symbol.kind == "method" else None
    return paragraphs(describe(module, symbol), protocol.doc if protocol else "")


def _model_call(path: list[n.Node]) -> n.Node | None:
    """The hover of a call appears on its name, not on its arguments."""
    for index in reversed(range(len(path))):
        node, inner = path[index], path[index + 1 :]
        if isinstance(node, n.Behaviour | n.Llm):
            return node
        if isinstance(node, n.Call):
            name = node.callee.name if isinstance(node.callee, n.Attribute) else node.callee
            return node if not inner or inner[-1] is name else None
    return None


def _about_word(placed: Placed, path: list[n.Node], offset: int) -> tuple[Span, str] | None:
    if isinstance(intent := path[-1], n.Template):
        intent = path[-2]
    if isinstance(intent, n.Intent):
        return intent.span, paragraphs(code(intent.operator), INTENT_OPERATORS[intent.operator])
    if isinstance(path[-1], n.Constant):
        return None
    start = placed.chunk.text.rfind("\n", 0, offset) + 1
    for word in re.compile(r"#|\w+").finditer(placed.chunk.text, start, offset + 20):
        if word[0] == "#" or word.start() > offset:
            break
        if word.end() >= offset and word[0] in KEYWORD_DOCS:
            return Span(*word.span()), paragraphs(code(word[0]), KEYWORD_DOCS[word[0]])
    return None


def hover_at(module: Module, previewer: Previewer, offset: int) -> Hover | None:
    placed = module.placed_at(offset)
    path = placed.nodes_at(offset - placed.offset) if placed else []
    if placed is None or not path:
        return None
    offset -= placed.offset
    name = path[-1] if isinstance(path[-1], n.Name) else None
    about = _about_name(module, placed, path, name) if name else ""
    site = _model_call(path)
    preview = previewer.of(placed, site) if site else None
    shown = site.span.shifted(placed.offset) if preview and site else None
    if preview and site:
        whole = line_around(placed.chunk.text, offset)
        line = Span(max(whole.start, site.start), min(whole.end, site.end))
        span, markdown = name.span if name else line, sections(about, as_markdown(preview))
    elif name and about:
        span, markdown = name.span, about
    elif word := _about_word(placed, path, offset):
        span, markdown = word
    else:
        return None
    return Hover(span.shifted(placed.offset), markdown, shown)
