"""Resolves written types, and builds the signatures of definitions."""

import re

from ...cancellation import check_cancelled
from ...diagnostics import did_you_mean, write_instead
from ...messages import tr
from ..catalogue.builtins import BUILTINS
from ..codes import IbciCode
from ..syntax import later_dialect
from ..syntax import nodes as n
from ..types import (
    ANY,
    AUTO,
    FN,
    NONE,
    STR,
    UNKNOWN,
    Builtin,
    ClassInfo,
    ClassOf,
    Function,
    Instance,
    ModuleType,
    Parameter,
    Symbol,
    Type,
)
from .context import CheckContext
from .environment import OPEN
from .scopes import Variable, assigned_names

_TRAILING_COMMENT = re.compile(r"[ \t]*#(?![ \t]*intently:)([^\n]*)")
_KEYWORD_TYPES = {"auto": AUTO, "fn": FN, "None": NONE}
_FOREIGN = {
    "string": "str",
    "String": "str",
    "boolean": "bool",
    "double": "float",
    "var": "auto",
    "let": "auto",
    "none": "None",
    "List": "list",
    "Dict": "dict",
    "Any": "any",
}


def _named(context: CheckContext, path: list[n.Name]) -> Type:
    """Resolves a dotted name as a value."""
    first = path[0]
    variable = context.lookup(first.text)
    # A variable named `list` or `str` does not hide the type of that name.
    if (
        variable
        and not isinstance(variable.symbol.type, ClassOf | ModuleType)
        and variable.symbol.type != UNKNOWN
    ):
        variable = Variable(BUILTINS[first.text]) if first.text in BUILTINS else variable
    if variable is None:
        _report_unknown(context, first)
        return UNKNOWN
    context.note(first, variable)
    found = variable.symbol.type
    for name in path[1:]:
        member = context.view.export(found.key, name.text) if isinstance(found, ModuleType) else None
        if member is None:
            if found != UNKNOWN and not (
                isinstance(found, ModuleType) and context.view.export(found.key, OPEN)
            ):
                context.report(
                    IbciCode.SEM_001,
                    name,
                    tr("`{module}` has no class `{name}`.", module=first.text, name=name.text),
                )
            return UNKNOWN
        context.facts.symbols[name], found = member, member.type
    return found


def _report_unknown(context: CheckContext, name: n.Name) -> None:
    if name.text in later_dialect.NAMES:
        message = later_dialect.message(f"`{name.text}`", later_dialect.NAMES[name.text])
        context.report(IbciCode.LATER_DIALECT, name, message)
    elif not context.view.may_be_lost(name.text):
        known = [
            word
            for word in context.visible_names(name.text)
            if (found := context.lookup(word)) and isinstance(found.symbol.type, ClassOf)
        ]
        advice = (
            write_instead(_FOREIGN[name.text]) if name.text in _FOREIGN else did_you_mean(name.text, known)
        )
        context.report(
            IbciCode.SEM_001,
            name,
            tr("No type is named `{name}`.{advice}", name=name.text, advice=advice),
            write=advice.word,
        )


def class_named(context: CheckContext, path: list[n.Name]) -> Type:
    found = _named(context, path)
    if isinstance(found, ClassOf):
        return found.instance
    if found != UNKNOWN:
        context.report(IbciCode.SEM_001, path[-1], tr("`{name}` is a value, not a type.", name=path[-1].text))
    return UNKNOWN


def resolve(context: CheckContext, written: n.TypeName) -> Type:
    check_cancelled()
    arguments = tuple(resolve(context, argument) for argument in written.arguments)
    if written.result:
        found: Type = Function(
            "signature", tuple(Parameter("", type_) for type_ in arguments), resolve(context, written.result)
        )
    else:
        found = _KEYWORD_TYPES.get(written.text) or class_named(context, written.path)
        if arguments and isinstance(found, Builtin) and found.name in ("list", "dict", "tuple", "Optional"):
            found = Builtin(found.name, arguments)
        elif arguments and isinstance(found, Instance):
            context.report(
                IbciCode.LATER_DIALECT, written, later_dialect.message(tr("A generic class"), ""), "warning"
            )
    context.facts.types[written] = found
    return found


def parameters_of(context: CheckContext, written: list[n.Typed]) -> tuple[Parameter, ...]:
    types = (resolve(context, typed.type) if typed.type else ANY for typed in written)
    return tuple(
        Parameter(
            typed.name.text,
            ANY if type_ == AUTO else type_,
            is_optional=typed.default is not None,
            default=context.source(typed.default) if typed.default else "",
        )
        for typed, type_ in zip(written, types, strict=True)
    )


def signature_of(context: CheckContext, definition: n.Definition, path: str) -> Function:
    """The result type is `auto` until it has been inferred."""
    is_llm = isinstance(definition, n.Llm)
    result = resolve(context, definition.result) if definition.result else AUTO
    result = STR if is_llm and result == AUTO else result
    if definition.is_incomplete and not definition.result:
        result = UNKNOWN
    parameters = parameters_of(context, definition.parameters)
    origin = (context.view.module, path)
    return Function("llm" if is_llm else "func", parameters, result, origin, definition.is_incomplete)


def members_of(context: CheckContext, statement: n.Statement, path: str) -> list[Symbol]:
    check_cancelled()
    module = context.view.module
    if isinstance(statement, n.Definition):
        name = statement.name.text
        return [
            Symbol(
                name,
                "method",
                signature_of(context, statement, f"{path}.{name}"),
                origin=(module, f"{path}.{name}"),
            )
        ]
    if isinstance(statement, n.Declare):
        typed = [
            (target.name.text, resolve(context, target.type) if target.type else ANY)
            for target in statement.targets
        ]
    else:
        typed = (
            [(name.text, ANY) for name in assigned_names(statement.target)]
            if isinstance(statement, n.Assign)
            else []
        )
    has_default = isinstance(statement, n.Declare | n.Assign) and statement.value is not None
    comment = _TRAILING_COMMENT.match(context.chunk.text, statement.end)
    doc = comment[1].strip() if comment else ""
    return [
        Symbol(name, "field", type_, doc, origin=(module, f"{path}.{name}"), has_default=has_default)
        for name, type_ in typed
    ]


def class_info_of(context: CheckContext, definition: n.Class, path: str) -> ClassInfo:
    parent = class_named(context, [definition.parent]) if definition.parent else None
    if definition.parent and parent != UNKNOWN and not isinstance(parent, Instance):
        context.report(
            IbciCode.SEM_001,
            definition.parent,
            tr("`{parent}` is not a class, so it cannot be a base class.", parent=parent),
        )
    statements = (n.unprotected(statement) for statement in definition.body)
    members = tuple(member for statement in statements for member in members_of(context, statement, path))
    starts = [definition.start, *(statement.start for statement in definition.body)]
    is_damaged = any(map(context.is_broken_at, starts))
    is_open = is_damaged or (parent is not None and not isinstance(parent, Instance))
    return ClassInfo(
        Instance(context.view.module, path),
        parent if isinstance(parent, Instance) else None,
        members,
        is_open,
    )
