"""Functions, classes and imports."""

import ast
from collections.abc import Callable
from itertools import chain

from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.types import INTENT_CONTEXT, Function, Instance, ModuleType, is_dynamic
from ..child.runtime.objects import PREFIX
from .building import (
    Block,
    assign,
    call,
    delete,
    dict_of,
    finishing,
    function,
    load,
    run,
    same,
    thunk,
    tree,
    variable,
    when,
)
from .expressions import given_or_default, target_of, text_of, value_of
from .hooks import line_hook, prompt_number
from .unit import Frame, Unit

CompileBlock = Callable[[Unit, list[n.Statement]], Block]


def _model_call(unit: Unit, node: n.Llm) -> Block:
    sections = (node.section(marker) for marker in ("system", "user", "retry"))
    texts = (text_of(unit, section.template) if section else tree("") for section in sections)
    target = target_of(unit, unit.type_of(node.result) if node.result else None)
    asking = call("calls.call_function", *texts, target, *prompt_number(unit, node))
    return [*line_hook(unit, node), ast.Return(asking)]


def _may_be_context(unit: Unit, parameter: n.Typed) -> bool:
    type_ = unit.type_of(parameter.type) if parameter.type else None
    return type_ is None or type_ == INTENT_CONTEXT or is_dynamic(type_)


def _function(
    unit: Unit, node: n.Definition, owner: Instance | None, block: CompileBlock
) -> tuple[str, ast.stmt]:
    """Returns the function's Python name, which call chains show, and its definition."""
    parameters = [each for each in node.parameters if not (owner and each.name.text == "self")]
    names = [unit.local_name(node, each.name.text) for each in parameters]
    receiver = [unit.local_name(node, "self")] if owner else []
    with unit.inside(Frame(node, (owner, receiver[0]) if owner else unit.frame.receiver)) as frame:
        arguments = [
            assign(name, given_or_default(unit, name, each.default))
            if each.default
            else when(same(variable(name), load("MISSING")), [delete(name)])
            for name, each in zip(names, parameters, strict=True)
        ]
        if isinstance(node, n.Llm):
            body = _model_call(unit, node)
        else:
            body = (
                [step for part in unit.body_of(node) for step in block(unit, part)]
                if isinstance(node, n.Func)
                else []
            )
    contexts = [
        variable(name) for name, each in zip(names, parameters, strict=True) if _may_be_context(unit, each)
    ]
    callers = unit.temporary()
    start = [
        assign(callers, load("live.context")),
        *([run("live.adopt", *contexts)] if contexts else []),
    ]
    restore = assign(ast.Attribute(load("live"), "context", ast.Store()), variable(callers))
    type_ = unit.type_of(node)
    title = f"func {type_.origin[1] if isinstance(type_, Function) and type_.origin else node.name.text}"
    whole = [*frame.declarations(), *start, finishing([*arguments, *body], [restore])]
    return title, unit.located(node, function(title, receiver + names, whole))


def define_function(unit: Unit, node: n.Definition, block: CompileBlock) -> Block:
    title, definition = _function(unit, node, None, block)
    return [definition, assign(unit.stored_name(node.name), variable(title))]


def _fields(unit: Unit, member: n.Statement) -> dict[str, ast.expr]:
    """Returns each field with the code that computes its default for a new object."""
    match member:
        case n.Declare(value=None):
            return {target.name.text: tree(None) for target in member.targets}
        case n.Declare(value=n.Expression() as value, unpacks=True):
            return {
                target.name.text: thunk(ast.Subscript(value_of(unit, value), tree(index), ast.Load()))
                for index, target in enumerate(member.targets)
            }
        case (
            n.Declare(targets=[n.Typed(name=name)], value=n.Expression() as value)
            | n.Assign(target=n.Name() as name, value=value)
        ):
            return {name.text: thunk(value_of(unit, value))}
    return {}


def define_class(unit: Unit, node: n.Class, block: CompileBlock) -> Block:
    type_ = unit.type_of(node)
    assert isinstance(type_, Instance)
    definitions: Block = []
    fields: dict[str, ast.expr] = {}
    methods: dict[str, ast.expr] = {}
    for statement in chain.from_iterable(unit.body_of(node)):
        member = n.unprotected(statement)
        fields |= {PREFIX + name: default for name, default in _fields(unit, member).items()}
        if isinstance(member, n.Definition):
            title, definition = _function(unit, member, type_, block)
            definitions.append(definition)
            methods[PREFIX + member.name.text] = variable(title)
    parent = value_of(unit, node.parent) if node.parent else None
    made = call("machine.define_class", (type_.module, type_.path), parent, dict_of(fields), dict_of(methods))
    return [*definitions, assign(unit.stored_name(node.name), made)]


def import_names(unit: Unit, node: n.Import | n.FromImport) -> Block:
    resolved = unit.module.imports[node]
    block = [run("machine.run_module", key) for key in resolved.loads]
    source = ""
    if isinstance(node, n.FromImport):
        named = resolved.named[node.module[-1]].type if node.module else None
        source = named.key if isinstance(named, ModuleType) else resolved.loads[0]
        if not node.aliases:
            return [*block, run("machine.import_all", source, call("globals"))]
    for alias, (name, symbol) in zip(node.aliases, resolved.bindings, strict=True):
        assert name
        if isinstance(symbol.type, ModuleType):
            value = call("machine.module", symbol.type.key)
        else:
            value = call("member", call("machine.module", source), alias.path[-1].text)
        block.append(assign(unit.stored_name(name), value))
    return block
