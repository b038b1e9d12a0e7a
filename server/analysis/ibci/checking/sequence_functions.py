"""The result types of `sorted`, `zip` and similar functions, which depend on the items that they get."""

from ...messages import tr
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import ANY, BOOL, FLOAT, INT, UNKNOWN, Builtin, Type, is_dynamic
from .context import CheckContext
from .operators import item_of


def _item(context: CheckContext, name: str, argument: n.Expression) -> Type:
    type_ = context.facts.types[argument]
    item = item_of(context.view, type_)
    if item is None:
        message = tr("`{name}` cannot go over a value of type `{type}`. Pass a list.", name=name, type=type_)
        context.report(IbciCode.SEM_081, argument, message)
    return item or UNKNOWN


def _list_of(item: Type) -> Type:
    return Builtin("list", () if is_dynamic(item) else (item,))


def result_of(context: CheckContext, name: str, arguments: list[n.Expression]) -> Type:
    """`arguments` is not empty."""
    if name == "zip":
        return _list_of(Builtin("tuple", tuple(_item(context, name, one) for one in arguments)))
    if name in ("min", "max") and len(arguments) > 1:
        first, *others = (context.facts.types[argument] for argument in arguments)
        return first if all(other == first for other in others) else ANY
    item = _item(context, name, arguments[0])
    match name:
        case "enumerate":
            return _list_of(Builtin("tuple", (INT, item)))
        case "sorted" | "reversed":
            return _list_of(item)
        case "all":
            return BOOL
        case "sum" if item == BOOL:
            return INT
        case "sum" if item not in (INT, FLOAT) and not is_dynamic(item):
            message = tr("`sum` adds numbers, but these items are `{item}`. Cast each one first.", item=item)
            context.report(IbciCode.SEM_081, arguments[0], message)
            return UNKNOWN
    return item
