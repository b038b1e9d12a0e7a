"""Reads the tables of built-ins. Each line is a signature, `::`, and what it does.

`name(TYPE parameter, [TYPE optional], TYPE many...) -> TYPE` is a function, and `TYPE name` a value. `T`, `K`
and `V` stand for a container's own element, key and value types. A `!` before the name marks a function that
looks at the intents or calls a model.

A function that is not a method ends its signature with `{EFFECT}`, an id from the catalogue of effects. With
`{via EFFECT}`, it leaves the effect to another built-in or to the parent process.
"""

import re

from ...effects import EFFECTS
from ...messages import tr
from ..types import VOID, Builtin, Function, Instance, Parameter, Symbol, Type

_FUNCTION = re.compile(r"(!?)(\w+)\((.*)\)(?: -> (.+?))?(?: \{(via )?(\w+)\})?")


def _type(text: str) -> Type:
    name, _, argument = text.removesuffix("]").partition("[")
    if name == "intent_context":
        return Instance("", name)
    return Builtin(name, (_type(argument),) if argument else ())


def _parameter(text: str) -> Parameter:
    is_optional, repeats = text.startswith("["), text.endswith("...")
    type_, name = (text[1:-1] if is_optional else text.removesuffix("...")).split()
    return Parameter(name, _type(type_), is_optional or repeats, repeats)


def table(owner: str, text: str, *, of_methods: bool = False) -> dict[str, Symbol]:
    symbols = {}
    for line in re.split(r"\n(?! )", text.strip()):
        signature, doc = (" ".join(part.split()) for part in line.split("::"))
        doc = tr(doc)
        if found := _FUNCTION.fullmatch(signature):
            name, parameters = found[2], tuple(map(_parameter, filter(None, found[3].split(", "))))
            result = _type(found[4]) if found[4] else VOID
            function = Function(
                "builtin",
                parameters,
                result,
                ("", f"{owner}.{name}"),
                is_silent=not found[1],
                effect=EFFECTS[found[6]] if found[6] else None,
                delegates_effect=bool(found[5]),
            )
            symbols[name] = Symbol(name, "method" if of_methods else "function", function, doc)
        else:
            type_, name = signature.split()
            symbols[name] = Symbol(
                name, "field" if of_methods else "variable", _type(type_), doc, has_default=True
            )
    return symbols
