"""Declares a module's names before any statement is checked, so that code can use a later definition."""

from dataclasses import dataclass
from typing import cast

from ...cancellation import check_cancelled
from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import ANY, AUTO, ClassOf, Instance, Symbol
from .context import CheckContext
from .definitions import first_symbols
from .environment import Key, View
from .scopes import bound_names, declared_names, names_in_handlers
from .type_names import class_info_of


@dataclass(frozen=True)
class TopLevelNames:
    """The names that a top-level statement adds to the module, judged by its syntax alone."""

    declarations: list[n.Statement]
    declared: dict[Key, object]
    """Entries for the environment. The entries of an earlier statement take priority."""
    bound: dict[Key, object]
    """Entries for names that are assigned without a declaration. Any declaration takes priority."""


def top_level_names(chunk: Chunk, module: str) -> TopLevelNames:
    check_cancelled()
    if "top-level names" not in chunk.memos:
        statements = list(n.statements_in(chunk.statements))
        in_handlers = names_in_handlers(statements)
        declared: dict[Key, object] = {}
        bound: dict[Key, object] = {}
        for statement in statements:
            check_cancelled()
            for name in declared_names(statement):
                symbol = (
                    Symbol(name.text, "class", ClassOf(Instance(module, name.text)))
                    if isinstance(statement, n.Class)
                    else Symbol(name.text, "variable", AUTO)
                )
                declared.setdefault(("name", name.text), symbol)
                (bound if name in in_handlers else declared).setdefault(
                    ("first declaration", name.text), name
                )
            for name in bound_names(statement):
                bound.setdefault(("name", name.text), Symbol(name.text, "variable", ANY, is_declared=False))
            for name in (*declared_names(statement), *bound_names(statement)):
                if name not in in_handlers:
                    declared["outside handlers", name.text] = True
        declarations = [statement for statement in statements if declared_names(statement)]
        chunk.memos["top-level names"] = TopLevelNames(declarations, declared, bound)
    return cast(TopLevelNames, chunk.memos["top-level names"])


def declare_top_level(view: View, chunk: Chunk) -> None:
    """Gives each name that the chunk declares its written type."""
    context = CheckContext(view, chunk)
    with context.quietly():
        for statement in top_level_names(chunk, view.module).declarations:
            for name, symbol in zip(
                declared_names(statement), first_symbols(context, statement), strict=True
            ):
                if view.get(("first declaration", name.text)) is name:
                    view.define(symbol)
                    if isinstance(statement, n.Class):
                        view.define_class(class_info_of(context, statement, name.text))
