"""The methods of scalars and containers. Each takes its receiver first.

The caller drops arguments past the declared ones. The runtime handles casts and `Optional`.
"""

import operator
from collections.abc import Callable
from typing import Any

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import joined, tr
from ...faults import Fault
from .arguments import as_dict, as_int, as_list, as_text
from .plain_data import kind_of

_ABSENT = object()
_MAX_SHOWN = 60
_SEPARATOR = tr("separator of split")
_OLD_TEXT = tr("text to replace")
_JOINED = tr("argument of {name}", name="join")
_INDEX = tr("index of insert")
_NEW_PAIRS = tr("argument of {name}", name="update")


def _shown(value: object) -> str:
    text = repr(value) if isinstance(value, str) else " ".join(printed(value).splitlines())
    return text if len(text) <= _MAX_SHOWN else text[:_MAX_SHOWN] + "…"


def _split(text: str, separator: object = None) -> list[str]:
    if separator == "":
        raise Fault(tr("The separator of split is empty. Pass none to split at white space."))
    return text.split(None if separator is None else as_text(separator, _SEPARATOR))


def _replace(text: str, old: object, new: object) -> str:
    return text.replace(as_text(old, _OLD_TEXT), as_text(new, "replacement"))


def _searching(search: Callable[[str, str], object], name: str) -> Callable[[str, object], object]:
    role = tr("argument of {name}", name=name)

    def method(text: str, part: object) -> object:
        return search(text, part if type(part) is str else as_text(part, role))

    return method


def _is_empty(text: str) -> bool:
    return not text or text.isspace()


def _join(separator: str, items: object) -> str:
    parts = as_list(items, _JOINED)
    try:
        return separator.join(parts)
    except TypeError:
        return separator.join([printed(part) for part in parts])


def _format(template: str, *values: object) -> str:
    first, *rest = template.split("{}")
    if len(values) < len(rest):
        raise Fault(
            tr(
                "format needs a value for each `{{}}`: it got {given} for {wanted}.",
                given=len(values),
                wanted=len(rest),
            )
        )
    return first + "".join([printed(value) + after for value, after in zip(values, rest, strict=False)])


def _to_list(count: int) -> list[int]:
    try:
        return list(range(count))
    except (OverflowError, MemoryError):
        raise Fault(tr("The number is too large for to_list. Count in a `while` loop instead.")) from None


def _insert(items: list[object], index: object, item: object) -> None:
    # An index beyond either end means that end, but Python refuses an index that is too large for C.
    items.insert(max(-len(items), min(as_int(index, _INDEX), len(items))), item)


def _pop_item(items: list[object]) -> object:
    if not items:
        raise Fault(tr("The list is empty, so pop has nothing to return. Check `len()` first."))
    return items.pop()


def _sort(items: list[Any]) -> None:
    try:
        # Sorting in place would leave the list half sorted after a failure.
        items[:] = sorted(items)
    except TypeError:
        kinds = joined(tr(" and "), sorted({kind_of(item) for item in items}))
        raise Fault(
            tr("sort cannot order the items ({kinds}). Make them all numbers or all str first.", kinds=kinds)
        ) from None


def _index(items: list[object], item: object) -> int:
    try:
        return items.index(item)
    except ValueError:
        raise Fault(
            tr("{item} is not in the list. Check with `contains` first.", item=_shown(item))
        ) from None


def _remove_item(items: list[object], item: object) -> None:
    del items[_index(items, item)]


def _bad_key(key: object) -> Fault:
    return Fault(tr("{key} cannot be a dict's key. Use a scalar, or a tuple of scalars.", key=_shown(key)))


def _get(pairs: dict[object, object], key: object, fallback: object = None) -> object:
    try:
        return pairs.get(key, fallback)
    except TypeError:
        raise _bad_key(key) from None


def _has_key(pairs: dict[object, object], key: object) -> bool:
    try:
        return key in pairs
    except TypeError:
        raise _bad_key(key) from None


def _pop_key(pairs: dict[object, object], key: object, fallback: object = _ABSENT) -> object:
    if _has_key(pairs, key):
        return pairs.pop(key)
    if fallback is _ABSENT:
        raise Fault(tr("The dict has no key {key}. Check with `contains` first.", key=_shown(key)))
    return fallback


def _remove_key(pairs: dict[object, object], key: object) -> None:
    _pop_key(pairs, key)


def _keys(pairs: dict[object, object]) -> list[object]:
    return list(pairs)


def _values(pairs: dict[object, object]) -> list[object]:
    return list(pairs.values())


def _items(pairs: dict[object, object]) -> list[list[object]]:
    return [[key, value] for key, value in pairs.items()]


def _update(pairs: dict[Any, Any], other: object) -> None:
    pairs.update(as_dict(other, _NEW_PAIRS))


METHODS: dict[type, dict[str, Callable[..., object]]] = {
    str: {
        "len": len,
        "upper": str.upper,
        "lower": str.lower,
        "strip": str.strip,
        "to_upper": str.upper,
        "to_lower": str.lower,
        "trim": str.strip,
        "split": _split,
        "replace": _replace,
        "startswith": _searching(str.startswith, "startswith"),
        "endswith": _searching(str.endswith, "endswith"),
        "contains": _searching(operator.contains, "contains"),
        "find": _searching(str.find, "find"),
        "find_last": _searching(str.rfind, "find_last"),
        "is_empty": _is_empty,
        "join": _join,
        "format": _format,
    },
    int: {"to_list": _to_list},
    float: {},
    bool: {},
    list: {
        "append": list.append,
        "insert": _insert,
        "remove": _remove_item,
        "pop": _pop_item,
        "index": _index,
        "count": list.count,
        "contains": operator.contains,
        "sort": _sort,
        "reverse": list.reverse,
        "clear": list.clear,
        "len": len,
    },
    dict: {
        "get": _get,
        "pop": _pop_key,
        "keys": _keys,
        "values": _values,
        "items": _items,
        "update": _update,
        "remove": _remove_key,
        "contains": _has_key,
        "len": len,
    },
    tuple: {"len": len},
    type(None): {},
}
