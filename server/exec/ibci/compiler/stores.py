"""Declarations, assignments and updates."""

import ast

from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.types import ANY, Builtin, Type, name_of
from ..child.runtime.objects import PREFIX
from .building import Block, assign, call, delete, keeping, load, negated, run, same, variable, when
from .expressions import DATA_TYPES, arithmetic, is_declared_member, member_of, model_call, value_of
from .unit import Unit

Place = n.Expression | n.Typed


def concurrent_assignment(node: n.Node) -> tuple[n.Name, n.Behaviour] | None:
    match node:
        case n.Declare(targets=[n.Typed(name=name)], unpacks=False, value=n.Behaviour() as value):
            return name, value
        case n.Assign(target=n.Name() as name, value=n.Behaviour() as value):
            return name, value
    return None


def _wanted(unit: Unit, place: n.Name | n.Typed) -> Type:
    if isinstance(place, n.Typed):
        return unit.type_of(place.type) if place.type else ANY
    found = unit.variable_of(place)
    return found.symbol.type if found and found.symbol.kind == "variable" else ANY


def _store_variable(unit: Unit, place: n.Name | n.Typed, value: ast.expr) -> Block:
    name, wanted = place.name if isinstance(place, n.Typed) else place, _wanted(unit, place)
    stored, kind = unit.stored_name(name), name_of(wanted)
    if not isinstance(wanted, Builtin) or kind not in DATA_TYPES:
        return [assign(stored, value)]
    held = unit.temporary()
    differs = negated(same(call("type", keeping(held, value)), load(kind)))
    return [
        when(differs, [run("check_store", variable(held), kind, name.text)]),
        assign(stored, variable(held)),
    ]


def _store_member(unit: Unit, place: n.Attribute, owner: ast.expr, value: ast.expr) -> Block:
    if is_declared_member(unit, place):
        return [assign(ast.Attribute(owner, PREFIX + place.name.text, ast.Store()), value)]
    return [run("set_member", value, owner, place.name.text)]


def _store_item(unit: Unit, owner: ast.expr, index: ast.expr, value: ast.expr) -> ast.stmt:
    if unit.has_handlers:
        return run("set_item", value, owner, index)
    return assign(ast.Subscript(owner, index, ast.Store()), value)


def store(unit: Unit, place: Place, value: ast.expr) -> Block:
    match place:
        case n.Name() | n.Typed():
            return _store_variable(unit, place, value)
        case n.TupleOf():
            return unpack(unit, [*place.items], value)
        case n.Attribute():
            return _store_member(unit, place, value_of(unit, place.owner), value)
        case n.Subscript():
            return [_store_item(unit, value_of(unit, place.owner), value_of(unit, place.index), value)]
    raise AssertionError(f"A checked program assigns no {type(place).__name__}.")


def unpack(unit: Unit, places: list[Place], value: ast.expr) -> Block:
    held = [unit.temporary() for _ in places]
    block = [assign(ast.Tuple([ast.Name(name, ast.Store()) for name in held], ast.Store()), value)]
    for place, name in zip(places, held, strict=True):
        block += store(unit, place, variable(name))
    return block


def assignment(unit: Unit, node: n.Declare | n.Assign) -> Block:
    if started := concurrent_assignment(node):
        return [assign(unit.stored_name(started[0]), model_call(unit, started[1], "calls.start"))]
    if isinstance(node, n.Assign):
        return store(unit, node.target, value_of(unit, node.value))
    if node.value is None:
        # A declaration that runs again discards its value from the previous iteration.
        names = [unit.stored_name(target.name) for target in node.targets]
        return [step for name in names for step in (assign(name, None), delete(name))]
    value = value_of(unit, node.value)
    return unpack(unit, [*node.targets], value) if node.unpacks else store(unit, node.targets[0], value)


def update(unit: Unit, node: n.Update) -> Block:
    """`x += e` makes a new value, as `x = x + e` does, but evaluates the parts of `x` once."""
    place, owner, index = node.target, unit.temporary(), unit.temporary()

    def updated(old: ast.expr) -> ast.expr:
        return arithmetic(
            old, unit.type_of(place), node.operator.removesuffix("="), value_of(unit, node.value)
        )

    if isinstance(place, n.Attribute):
        value = updated(member_of(unit, place, variable(owner)))
        return [
            assign(owner, value_of(unit, place.owner)),
            *_store_member(unit, place, variable(owner), value),
        ]
    if isinstance(place, n.Subscript):
        old = ast.Subscript(variable(owner), variable(index), ast.Load())
        return [
            assign(owner, value_of(unit, place.owner)),
            assign(index, value_of(unit, place.index)),
            _store_item(unit, variable(owner), variable(index), updated(old)),
        ]
    return store(unit, place, updated(value_of(unit, place)))
