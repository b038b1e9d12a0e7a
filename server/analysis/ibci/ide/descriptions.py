"""Markdown about names, for hover, completion and signature help."""

from ...markdown import fenced, paragraphs, sentence
from ...messages import tr
from ..modules.module import Module
from ..types import VOID, ClassOf, Function, Instance, ModuleType, Symbol

_KIND_NAMES = {"parameter": tr("parameter"), "field": tr("field"), "loop variable": tr("loop variable")}


def signature_text(name: str, function: Function) -> str:
    result = "" if function.result == VOID else f" -> {function.result}"
    return f"{name}({', '.join(map(str, function.parameters))}{'…' if function.is_open else ''}){result}"


def declaration_of(module: Module, symbol: Symbol) -> str:
    type_ = symbol.type
    if isinstance(type_, Function) and symbol.kind in ("function", "method"):
        return f"{'llm' if type_.kind == 'llm' else 'func'} {signature_text(symbol.name, type_)}"
    if isinstance(type_, ClassOf) and isinstance(type_.instance, Instance):
        parent = module.view.parent(type_.instance)
        return f"{type_}({parent})" if parent else str(type_)
    if isinstance(type_, ClassOf):
        return str(type_.instance)
    return f"import {type_.name}" if isinstance(type_, ModuleType) else f"{type_} {symbol.name}"


def comment_above(module: Module, offset: int) -> str:
    text, lines = module.text, list[str]()
    end = text.rfind("\n", 0, offset)
    while end > 0 and (line := text[(start := text.rfind("\n", 0, end)) + 1 : end].strip()).startswith("#"):
        lines.insert(0, line.lstrip("#"))
        end = start
    return sentence(" ".join(line for line in lines if any(map(str.isalnum, line))))


def documentation_of(module: Module, symbol: Symbol) -> str:
    """A declaration's documentation is the comment above it."""
    is_ours = symbol.origin is None and symbol.kind == "variable" and not symbol.doc
    origin = (
        (module.key, symbol.name) if is_ours and module.view.own(symbol.name) == symbol else symbol.origin
    )
    if found := module.program.definition(origin) if origin else None:
        return comment_above(found.module, found.placed.offset + found.node.start)
    return symbol.doc


def describe(module: Module, symbol: Symbol, documentation: str | None = None) -> str:
    kind = "  # " + _KIND_NAMES[symbol.kind] if symbol.kind in _KIND_NAMES else ""
    text = documentation_of(module, symbol) if documentation is None else documentation
    return paragraphs(fenced(declaration_of(module, symbol) + kind, "ibci"), text)
