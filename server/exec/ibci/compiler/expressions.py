"""Compiles expressions. It uses Python's own operators where the checked types allow that."""

import ast
from itertools import pairwise

from ....analysis.ibci.checking.reply_forms import reply_type_of
from ....analysis.ibci.flow.constants import called_builtin
from ....analysis.ibci.prompts.sampling import sample_name
from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.types import DATA_KINDS, FLOAT, Builtin, Function, Instance, Type, name_of
from ..child.runtime.objects import PREFIX
from ..wire import serialised
from .building import call, dict_of, keeping, lenient, load, negated, same, thunk, tree, tuple_of, variable
from .hooks import hooked, prompt_number
from .unit import Unit

DATA_TYPES = ("int", "float", "bool", "str", "list", "dict", "tuple")
_ARITHMETIC: dict[str, ast.operator] = {
    "+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "//": ast.FloorDiv(), "%": ast.Mod(),
    "&": ast.BitAnd(), "|": ast.BitOr(), "^": ast.BitXor(), "<<": ast.LShift(), ">>": ast.RShift(),
}  # fmt: skip
_COMPARISONS: dict[str, ast.cmpop] = {
    "==": ast.Eq(), "!=": ast.NotEq(), "<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE(),
    "in": ast.In(), "not in": ast.NotIn(),
}  # fmt: skip


def value_of(unit: Unit, node: n.Expression) -> ast.expr:
    return unit.located(node, _value_of(unit, node))


def _values(unit: Unit, nodes: list[n.Expression]) -> list[ast.expr]:
    return [value_of(unit, node) for node in nodes]


def _value_of(unit: Unit, node: n.Expression) -> ast.expr:
    match node:
        case n.Name():
            return _read(unit, node)
        case n.Constant():
            return tree(node.value)
        case n.Uncertain():
            return load("UNCERTAIN")
        case n.Behaviour():
            return model_call(unit, node, "calls.ask")
        case n.ListOf():
            return ast.List(_values(unit, node.items), ast.Load())
        case n.TupleOf():
            return tuple_of(_values(unit, node.items))
        case n.DictOf():
            return ast.Dict([*_values(unit, node.keys)], _values(unit, node.values))
        case n.Unary():
            return _unary(unit, node)
        case n.Binary():
            return arithmetic(
                value_of(unit, node.left), unit.type_of(node.left), node.operator, value_of(unit, node.right)
            )
        case n.Logical():
            return _logical(unit, node)
        case n.Compare():
            return _chain(unit, node)
        case n.Conditional():
            return ast.IfExp(test_of(unit, node.test), *_values(unit, [node.then, node.otherwise]))
        case n.Cast():
            return _cast(unit, node)
        case n.Call() if unit.type_of(node) == FLOAT and called_builtin(unit.facts, node) == ".sum":
            # The sum of an empty list is the int 0.
            return call("to_float", _call(unit, node))
        case n.Call():
            return _call(unit, node)
        case n.Attribute():
            return member_of(unit, node, value_of(unit, node.owner))
        case n.Subscript():
            return ast.Subscript(value_of(unit, node.owner), value_of(unit, node.index), ast.Load())
        case n.Slice():
            lower, upper, step = (value_of(unit, bound) if bound else None for bound in node.bounds)
            return ast.Subscript(value_of(unit, node.owner), ast.Slice(lower, upper, step), ast.Load())
        case n.Lambda():
            return _snapshot(unit, node) if node.is_snapshot else _lambda(unit, node, [])
    raise AssertionError(f"A checked program holds no {type(node).__name__}.")


def _read(unit: Unit, node: n.Name) -> ast.expr:
    symbol, name = unit.facts.symbols.get(node), unit.python_name(node)
    if (
        symbol
        and isinstance(symbol.type, Function)
        and symbol.type.origin == ("", "super")
        and unit.frame.receiver
    ):
        owner, receiver = unit.frame.receiver
        parent = ast.Attribute(class_of(owner), "parent", ast.Load())
        return ast.Lambda(lenient([]), call("Super", parent, variable(receiver)))
    value = call("settled", variable(name)) if name in unit.concurrent else variable(name)
    if name in unit.maybe_missing:
        return ast.IfExp(same(variable(name), load("MISSING")), call("not_given", node.text), value)
    return value


def _is_data(unit: Unit, node: n.Expression) -> bool:
    """Objects and tuples are the only values whose truth differs between Python and IBC-Inter."""
    if isinstance(node, n.Logical):
        return _is_data(unit, node.left) and _is_data(unit, node.right)
    name = name_of(unit.type_of(node))
    return isinstance(unit.type_of(node), Builtin) and name != "tuple" and name in DATA_TYPES


def test_of(unit: Unit, node: n.Expression) -> ast.expr:
    value = value_of(unit, node)
    return value if _is_data(unit, node) else unit.located(node, call("truth", value))


def _unary(unit: Unit, node: n.Unary) -> ast.expr:
    operand = value_of(unit, node.operand)
    if node.operator == "not":
        return negated(operand) if _is_data(unit, node.operand) else call("negation", operand)
    return ast.UnaryOp(ast.USub() if node.operator == "-" else ast.Invert(), operand)


def arithmetic(left: ast.expr, left_type: Type, symbol: str, right: ast.expr) -> ast.expr:
    if symbol == "%" and name_of(left_type) not in ("int", "float"):
        return call("remainder", left, right)
    if symbol in _ARITHMETIC:
        return ast.BinOp(left, _ARITHMETIC[symbol], right)
    return call("divide" if symbol == "/" else "power", left, right)


def _logical(unit: Unit, node: n.Logical) -> ast.expr:
    left, right = _values(unit, [node.left, node.right])
    if _is_data(unit, node.left):
        return ast.BoolOp(ast.And() if node.operator == "and" else ast.Or(), [left, right])
    held = unit.temporary()
    if_true, if_false = (right, variable(held)) if node.operator == "and" else (variable(held), right)
    return ast.IfExp(call("truth", keeping(held, left)), if_true, if_false)


def comparison(
    unit: Unit, left: ast.expr, symbol: str, right: ast.expr, right_node: n.Expression
) -> ast.expr:
    if symbol in ("is", "is not"):
        identical = call("is_", left, right)
        return identical if symbol == "is" else negated(identical)
    if symbol in ("in", "not in") or _is_data(unit, right_node):
        return ast.Compare(left, [_COMPARISONS[symbol]], [right])
    return call("compare", left, symbol, right)


def _chain(unit: Unit, node: n.Compare) -> ast.expr:
    left, links = value_of(unit, node.operands[0]), []
    for symbol, (_, operand) in zip(node.operators, pairwise(node.operands), strict=True):
        right, held = value_of(unit, operand), unit.temporary()
        links.append(
            comparison(
                unit, left, symbol, right if operand is node.operands[-1] else keeping(held, right), operand
            )
        )
        left = variable(held)
    return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)


def class_of(instance: Instance) -> ast.expr:
    return call("machine.class_at", (instance.module, instance.path))


def target_of(unit: Unit, type_: Type | None) -> ast.expr:
    """Builds the type that a reply is parsed as."""
    return call("machine.target", serialised(reply_type_of(unit.module.view, type_)))


def _cast(unit: Unit, node: n.Cast) -> ast.expr:
    value, type_ = value_of(unit, node.operand), unit.type_of(node.type)
    if isinstance(node.operand, n.Behaviour):
        return value
    if isinstance(type_, Instance):
        return value if unit.module.view.is_enum(type_) else call("cast", value, class_of(type_))
    name = name_of(type_)
    return call(f"to_{name}", value) if name in ("int", "float", "str") else call("cast", value, name)


def is_declared_member(unit: Unit, node: n.Attribute) -> bool:
    owner, view = unit.type_of(node.owner), unit.module.view
    return (
        isinstance(owner, Instance)
        and not view.is_enum(owner)
        and view.member(owner, node.name.text) is not None
    )


def member_of(unit: Unit, node: n.Attribute, owner: ast.expr) -> ast.expr:
    if is_declared_member(unit, node):
        return ast.Attribute(owner, PREFIX + node.name.text, ast.Load())
    return call("member", owner, node.name.text)


def _call(unit: Unit, node: n.Call) -> ast.expr:
    callee, arguments = node.callee, _values(unit, node.arguments)
    if node.named:
        named = dict_of({argument.name.text: value_of(unit, argument.value) for argument in node.named})
        return call("call_with_names", value_of(unit, callee), tuple_of(arguments), named)
    if not isinstance(callee, n.Attribute) or is_declared_member(unit, callee):
        return call(value_of(unit, callee), *arguments)
    receiver = unit.temporary()
    kind = call("type", keeping(receiver, value_of(unit, callee.owner)))
    method = ast.Subscript(unit.method_table(callee.name.text, len(arguments)), kind, ast.Load())
    return call(method, variable(receiver), *arguments)


def _part_of_prompt(unit: Unit, part: str | n.Expression) -> ast.expr:
    if isinstance(part, str):
        return tree(part)
    if (name := sample_name(unit.placed, part)) and name in unit.samples:
        return tree(unit.samples[name])
    return ast.FormattedValue(call("interpolated", value_of(unit, part)), -1, None)


def text_of(unit: Unit, template: n.Template) -> ast.expr:
    return ast.JoinedStr([_part_of_prompt(unit, part) for part in template.parts])


def model_call(unit: Unit, node: n.Behaviour, function: str) -> ast.expr:
    target = target_of(unit, unit.facts.targets.get(node))
    text = text_of(unit, node.template)
    return unit.located(node, call(function, text, target, node.tag, *prompt_number(unit, node)))


def given_or_default(unit: Unit, name: str, default: n.Expression) -> ast.expr:
    """A default is computed at each call, so that calls do not share a list."""
    return ast.IfExp(same(variable(name), load("MISSING")), value_of(unit, default), variable(name))


def _lambda(unit: Unit, node: n.Lambda, copied: list[str]) -> ast.expr:
    parameters = [unit.python_name(parameter.name) for parameter in node.parameters]
    outer = unit.maybe_missing
    unit.maybe_missing |= {*parameters, *copied}
    body = hooked(unit, node, value_of(unit, node.body))
    defaults = [
        keeping(name, given_or_default(unit, name, parameter.default))
        for name, parameter in zip(parameters, node.parameters, strict=True)
        if parameter.default
    ]
    if defaults:
        body = ast.Subscript(tuple_of([*defaults, body]), tree(-1), ast.Load())
    unit.maybe_missing = outer
    return ast.Lambda(lenient(parameters), body)


def _snapshot(unit: Unit, node: n.Lambda) -> ast.expr:
    inside = set(node.walk())
    free = sorted(
        {
            unit.python_name(name)
            for name in inside
            if isinstance(name, n.Name)
            and (found := unit.variable_of(name))
            and found.owner not in inside
            and found.symbol.kind in DATA_KINDS
        }
    )
    values = call("captured", *(thunk(variable(name)) for name in free))
    body = node.body.operand if isinstance(node.body, n.Cast) else node.body
    return call(
        "live.snapshot", thunk(_lambda(unit, node, free), free), values, isinstance(body, n.Behaviour)
    )
