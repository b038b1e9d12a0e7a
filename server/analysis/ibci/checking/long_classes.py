"""Checks a long class one member at a time, so that an edit checks only the members that it affects."""

from dataclasses import replace
from typing import NamedTuple

from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import ClassInfo, Symbol
from .classes import check_class_header, check_member, report_repeated_members
from .context import CheckContext, Facts, LongDefinitionFacts
from .environment import Environment, View, memoized
from .scopes import declared_names
from .statements import check_body, reporting_deep_nesting
from .type_names import class_info_of, members_of

_CURRENT_CLASS = ("current class", "")


class _Members(NamedTuple):
    """What one chunk adds to its class."""

    symbols: list[Symbol]
    names: list[n.Name]
    is_broken: bool


def _read_members(view: View, chunk: Chunk) -> _Members:
    context, path = CheckContext(view, chunk), view.get(_CURRENT_CLASS).path
    statements = [n.unprotected(statement) for statement in chunk.statements]
    with context.quietly():
        symbols = [symbol for statement in statements for symbol in members_of(context, statement, path)]
    names = [name for statement in statements for name in declared_names(statement)]
    return _Members(symbols, names, any(context.is_broken_at(statement.start) for statement in statements))


def _check_members(view: View, chunk: Chunk) -> Facts:
    context, owner = CheckContext(view, chunk), view.get(_CURRENT_CLASS)
    with reporting_deep_nesting(context):
        for statement in map(n.unprotected, chunk.statements):
            members_of(context, statement, owner.path)  # This reports the errors in the written types.
            check_member(context, owner, statement, check_body)
    return context.facts


def _read_class(
    context: CheckContext, node: n.Class, body: list[Chunk], environment: Environment
) -> tuple[ClassInfo, list[_Members]]:
    info = class_info_of(context, node, node.name.text)
    environment.entries[_CURRENT_CLASS] = info.type
    parts = [memoized(chunk, "members", environment, _read_members) for chunk in body]
    members = tuple(symbol for part in parts for symbol in part.symbols)
    return replace(
        info, members=members, is_open=info.is_open or any(part.is_broken for part in parts)
    ), parts


def declare_long_class(node: n.Class, header: Chunk, body: list[Chunk], environment: Environment) -> None:
    if environment.get(("first declaration", node.name.text)) is node.name:
        view = View(environment)
        info, _ = _read_class(CheckContext(view, header), node, body, environment)
        view.define_class(info)
        view.commit()


def check_long_class(
    node: n.Class, header: Chunk, body: list[Chunk], environment: Environment
) -> LongDefinitionFacts:
    view = View(environment)
    context = CheckContext(view, header)
    info, parts = _read_class(context, node, body, environment)
    check_class_header(context, node, info)
    view.commit()
    facts = [memoized(chunk, "member facts", environment, _check_members) for chunk in body]
    result = LongDefinitionFacts(context.facts, facts, [])
    if len(view.own_member_names(info.type)) < len(info.members):
        seen: set[str] = set()
        for chunk, part in zip(body, parts, strict=True):
            reporter = CheckContext(view, chunk)
            report_repeated_members(reporter, node, part.names, seen)
            result.conflicts.append((chunk, reporter.facts.diagnostics))
    return result
