"""Operators that make, reorder and select from lists."""

from collections.abc import Callable, Iterable, Sequence

from ...messages import tr
from ..regex import compile_regex
from ..values import SEPARATORS, UNIT_SEPARATOR, StepError, Value, collapsed, cut, items_of, merged
from .declaration import Arguments, Example, Operator, OperatorParameter

_SEPARATOR = OperatorParameter("SEPARATOR", "separator", SEPARATORS, default="\n")


def _split(value: Value, arguments: Arguments) -> Value:
    if isinstance(value, tuple) and arguments.first == UNIT_SEPARATOR:
        return value
    text = collapsed(value)
    if isinstance(text, tuple):
        raise StepError(tr("`split` needs text, but got a list. Put `join` before it, or leave it out."))
    return tuple(cut(text, arguments.first)) if text else ()


def _item(value: Value, arguments: Arguments) -> Value:
    index = int(arguments.first)
    if isinstance(value, str):
        return value if index == 0 else ""
    return value[index] if -len(value) <= index < len(value) else ""


def _rearranging(
    arrange: Callable[[Sequence[str], Arguments], Iterable[str]],
) -> Callable[[Value, Arguments], Value]:
    """Makes an operator that rearranges the items of a list, or the characters of a text."""

    def apply(value: Value, arguments: Arguments) -> Value:
        arranged = arrange(value, arguments)
        return "".join(arranged) if isinstance(value, str) else tuple(arranged)

    return apply


def _keeping(value: Value, keeps: Callable[[str], bool]) -> Value:
    kept = tuple(filter(keeps, items_of(value)))
    return "".join(kept) if isinstance(value, str) else kept


def _filter(value: Value, arguments: Arguments) -> Value:
    text = arguments.first
    if arguments.prefix == "not":
        return _keeping(value, lambda item: bool(text) and text in item)
    if arguments.prefix == "eq":
        return _keeping(value, lambda item: not text or item != text)
    return _keeping(value, lambda item: not text or text not in item)


def _grep(value: Value, arguments: Arguments) -> Value:
    matches = compile_regex(arguments.first)
    return _keeping(value, lambda item: matches(item) != arguments.has_suffix)


LIST_OPERATORS = (
    Operator(
        "split",
        "transform",
        tr("Cuts text into a list, by default at line ends. Empty items are kept; empty text has no items."),
        Example("red,green", "split:,", ("red", "green")),
        _split,
        (_SEPARATOR,),
        gives="list",
    ),
    Operator(
        "join",
        "transform",
        tr("Joins a list into text, by default with line ends. Braces keep spaces and `|` in the separator."),
        Example("red,green", "split:,|join:{ | }", "red | green"),
        lambda value, arguments: value if isinstance(value, str) else merged(value, arguments.first),
        (_SEPARATOR,),
        gives="text",
    ),
    Operator(
        "item",
        "transform",
        tr("One item of a list, counted from 0, or from the end if negative. Out of range gives empty text."),
        Example("src/app/main.py", "split:/|item:-1", "main.py"),
        _item,
        (OperatorParameter("N", "index"),),
        gives="text",
    ),
    Operator(
        "take",
        "transform",
        tr("The first `N` items of a list, or characters of a text."),
        Example("3f9c2e71", "take:4", "3f9c"),
        _rearranging(lambda items, arguments: items[: int(arguments.first)]),
        (OperatorParameter("N", "count"),),
    ),
    Operator(
        "tail",
        "transform",
        tr("The last `N` items of a list, or characters of a text."),
        Example("one two three", "split:\\s|tail:2", ("two", "three")),
        _rearranging(lambda items, arguments: items[max(len(items) - int(arguments.first), 0) :]),
        (OperatorParameter("N", "count"),),
    ),
    Operator(
        "size",
        "transform",
        tr("The number of items in a list, or of UTF-8 bytes in a text."),
        Example("x,y,z", "split:,|size", "3"),
        lambda value, _: str(len(value.encode() if isinstance(value, str) else value)),
        gives="text",
    ),
    Operator(
        "sort",
        "transform",
        tr("Sorts a list by code point. On a text it sorts the characters."),
        Example("pear,fig,plum", "split:,|sort", ("fig", "pear", "plum")),
        _rearranging(lambda items, arguments: sorted(items, reverse=arguments.first == "desc")),
        (
            OperatorParameter(
                "ORDER", "choice", {"asc": tr("Ascending."), "desc": tr("Descending.")}, default="asc"
            ),
        ),
        reorders=True,
    ),
    Operator(
        "reverse",
        "transform",
        tr("Reverses the items of a list, or the characters of a text."),
        Example("old,new", "split:,|reverse", ("new", "old")),
        _rearranging(lambda items, _: items[::-1]),
        reorders=True,
    ),
    Operator(
        "uniq",
        "transform",
        tr("Removes repeated items and keeps the first. On a text it removes repeated characters."),
        Example("up,down,up", "split:,|uniq", ("up", "down")),
        _rearranging(lambda items, _: dict.fromkeys(items)),
    ),
    Operator(
        "filter",
        "transform",
        tr("**Drops** the items that contain `TEXT`. A text is kept or emptied whole."),
        Example("keep,-,this", "split:,|filter:eq:-", ("keep", "this")),
        _filter,
        (OperatorParameter("TEXT"),),
        prefixes={
            "eq": tr("Drops the items that equal the text."),
            "not": tr("**Keeps** the items that contain the text."),
        },
    ),
    Operator(
        "grep",
        "transform",
        tr(
            "Keeps the items in which `REGEX` matches. A text is kept or emptied whole: "
            "`split` it to search by line."
        ),
        Example("app.py,app.md", "split:,|grep:\\.py$", ("app.py",)),
        _grep,
        (OperatorParameter("REGEX", "regex"),),
        suffix=("not", tr("Keeps the items that do not match.")),
    ),
)
