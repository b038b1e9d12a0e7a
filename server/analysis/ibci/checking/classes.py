"""Classes: their members, overrides and protocol methods."""

from dataclasses import replace

from ...cancellation import check_cancelled
from ...diagnostics import closest
from ...messages import tr
from ...text import counted
from ..catalogue.builtins import PROTOCOLS
from ..codes import IbciCode
from ..syntax import later_dialect
from ..syntax import nodes as n
from ..types import (
    ANY,
    NONE,
    VOID,
    ClassInfo,
    Function,
    Instance,
    Symbol,
    Type,
    is_dynamic,
)
from .assignability import is_assignable
from .assignments import check_fits, fixed_type
from .context import CheckContext
from .definitions import CheckBlock, check_callable, first_symbols
from .expressions import infer
from .scopes import Scope, Variable, declared_names
from .type_names import class_info_of

_MAY_DIFFER = (
    "__init__",
    "__to_prompt__",
    "__from_prompt__",
    "__outputhint_prompt__",
    "__snapshot__",
    "__restore__",
)


def check_class(context: CheckContext, node: n.Class, check_block: CheckBlock) -> None:
    info = class_info_of(context, node, context.scope.child_path(node.name.text))
    check_class_header(context, node, info)
    seen: set[str] = set()
    for statement in map(n.unprotected, node.body):
        report_repeated_members(context, node, declared_names(statement), seen)
        check_member(context, info.type, statement, check_block)


def check_class_header(context: CheckContext, node: n.Class, info: ClassInfo) -> None:
    if info.parent and node.parent and context.view.descends(info.parent, info.type):
        context.report(
            IbciCode.SEM_001, node.parent, tr("`{name}` would be its own ancestor.", name=node.name.text)
        )
    for symbol in first_symbols(context, node):
        context.declare(node.name, symbol)
    context.facts.types[node] = info.type
    context.view.define_class(info)


def report_repeated_members(
    context: CheckContext, node: n.Class, names: list[n.Name], seen: set[str]
) -> None:
    for name in names:
        if name.text in seen:
            message = tr(
                "`{name}` already has a member `{member}`. Rename one.", name=node.name.text, member=name.text
            )
            context.report(IbciCode.SEM_002, name, message)
        seen.add(name.text)


def check_member(
    context: CheckContext, owner: Instance, statement: n.Statement, check_block: CheckBlock
) -> None:
    check_cancelled()
    for name, type_ in _member_types(context, owner, statement, check_block):
        if member := context.view.own_member(owner, name.text):
            member = context.facts.symbols[name] = replace(member, type=type_)
            context.view.define_member(owner, member)


def _member_types(
    context: CheckContext, owner: Instance, statement: n.Statement, check_block: CheckBlock
) -> list[tuple[n.Name, Type]]:
    """Checks a statement of a class body, and returns the inferred type of each member that it declares."""
    if isinstance(statement, n.Definition):
        function = check_callable(
            context, statement, f"{owner.path}.{statement.name.text}", owner, check_block
        )
        if not function.is_open:
            _check_override(context, owner, statement, function)
            _check_protocol(context, statement, function)
        return [(statement.name, function)]
    if isinstance(statement, n.Declare):
        members = [
            (target.name, member.type)
            for target in statement.targets
            if (member := context.view.own_member(owner, target.name.text))
        ]
        if statement.value and len(members) == 1:
            name, declared = members[0]
            value = infer(context, statement.value, declared)
            if value != NONE:
                check_fits(context, statement.value, value, declared, f"`{name.text}`")
            return [(name, fixed_type(declared, value))]
        if statement.value:
            infer(context, statement.value)
        return members
    if isinstance(statement, n.Assign):
        infer(context, statement.value)
    elif not isinstance(statement, n.Jump | n.Broken) and not (
        isinstance(statement, n.Evaluate) and isinstance(statement.value, n.Constant)
    ):
        first_line = statement.span.of(context.chunk.text).partition("\n")[0]
        span = replace(statement.span, end=statement.start + len(first_line))
        context.report(
            IbciCode.NEVER_RUNS,
            span,
            tr("A class body holds only fields and methods, so this never runs. Move it into `__init__`."),
        )
    if not isinstance(statement, n.Assign | n.Jump):
        with context.quietly(), context.inside(Scope(statement, context.scope, owner.path, owner)):
            context.scope.variables["self"] = Variable(Symbol("self", "parameter", owner), statement)
            check_block(context, [statement])
    return []


def _check_override(context: CheckContext, owner: Instance, node: n.Definition, function: Function) -> None:
    inherited = context.view.member(context.view.parent(owner), node.name.text)
    if inherited and isinstance(inherited.type, Function) and node.name.text not in _MAY_DIFFER:
        count = len(inherited.type.parameters)
        if count != len(function.parameters) and not inherited.type.is_open:
            message = tr(
                "`{name}` overrides a method with {parameters}, and must have as many.",
                name=node.name.text,
                parameters=counted(count, "parameter"),
            )
            context.report(IbciCode.SEM_002, node.name, message)


def _check_protocol(context: CheckContext, node: n.Definition, function: Function) -> None:
    name = node.name.text
    protocol = PROTOCOLS.get(name)
    if name in later_dialect.METHODS:
        message = later_dialect.message(f"`{name}`", later_dialect.METHODS[name])
        context.report(IbciCode.LATER_DIALECT, node.name, message, "warning")
    elif protocol is None and name.startswith("_") and name not in ("__init__", "__call__"):
        meant = {"__str__": "__to_prompt__", "__len__": "len", "__bool__": "to_bool"}.get(name)
        if name.endswith("_") and (
            meant := meant or closest(name, [*PROTOCOLS, "__init__", "__call__"], cutoff=0.87)
        ):
            context.report(
                IbciCode.BAD_PROTOCOL,
                node.name,
                tr("`{name}` is never called for you. Did you mean `{meant}`?", name=name, meant=meant),
                write=meant,
            )
    elif protocol and isinstance(wanted := protocol.type, Function):
        has_result = (
            wanted.result == VOID
            or is_dynamic(function.result)
            or (function.result != VOID and is_assignable(context.view, function.result, wanted.result))
        )
        pairs = zip(wanted.parameters, function.parameters, strict=False)
        takes_them = len(wanted.parameters) == len(function.parameters) and all(
            is_dynamic(given.type) or is_assignable(context.view, given.type, own.type)
            for given, own in pairs
        )
        if not (has_result and takes_them):
            result = "" if wanted.result in (VOID, ANY) else f" -> {wanted.result}"
            form = f"func {name}({', '.join(['self', *map(str, wanted.parameters)])}){result}"
            if has_result:
                message = tr("Write it as `{form}`. {doc}", form=form, doc=protocol.doc)
            else:
                message = tr("Write it as `{form}`, and return a value. {doc}", form=form, doc=protocol.doc)
            context.report(IbciCode.BAD_PROTOCOL, node.name, message)
