"""Reads a plugin's `_spec.py` without running it."""

import ast
from dataclasses import dataclass
from functools import lru_cache

from ..catalogue.builtins import TYPE_DOCS
from ..types import ANY, VOID, Builtin, Function, Parameter, Symbol, Type


@dataclass(frozen=True)
class PluginSpec:
    name: str | None
    doc: str
    members: dict[str, Symbol] | None
    """Returns None if the value cannot be known without running the file."""


def _type(name: object) -> Type:
    head = str(name).partition("[")[0]
    if head == "None":
        return VOID
    return Builtin(head) if head in TYPE_DOCS else ANY


def _returned(tree: ast.Module, name: str) -> ast.expr | None:
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == name:
            body = function.body[1:] if ast.get_docstring(function) else function.body
            return body[0].value if body and isinstance(body[0], ast.Return) else None
    return None


def _entries(node: ast.expr | None) -> dict[str, ast.expr]:
    if not isinstance(node, ast.Dict) or not all(isinstance(key, ast.Constant) for key in node.keys):
        raise ValueError("not a literal dict")
    return {
        str(key.value): value
        for key, value in zip(node.keys, node.values, strict=True)
        if isinstance(key, ast.Constant)
    }


def _function(tree: ast.Module, name: str, entry: ast.expr) -> Symbol:
    """An entry is a dict, or a Python function that is typed from its annotations."""
    if isinstance(entry, ast.Dict):
        fields = ast.literal_eval(entry)
        parameters = tuple(Parameter("", _type(type_)) for type_ in fields.get("param_types", ()))
        result, doc = _type(fields.get("return_type", "void")), str(fields.get("description", ""))
        return Symbol(name, "function", Function("builtin", parameters, result, is_silent=True), doc)
    for function in tree.body:
        if (
            isinstance(function, ast.FunctionDef)
            and isinstance(entry, ast.Name)
            and function.name == entry.id
        ):
            arguments = [argument for argument in function.args.args if argument.arg != "self"]
            parameters = tuple(
                Parameter(argument.arg, _annotated(argument.annotation)) for argument in arguments
            )
            typed = Function("builtin", parameters, _annotated(function.returns), is_silent=True)
            return Symbol(name, "function", typed, ast.get_docstring(function) or "")
    return Symbol(name, "function", Function("builtin", (), Builtin("?"), is_open=True, is_silent=True))


def _annotated(annotation: ast.expr | None) -> Type:
    return _type(ast.unparse(annotation).strip("'")) if annotation else ANY


@lru_cache(maxsize=64)
def read_spec(source: str) -> PluginSpec:
    name, doc = None, ""
    try:
        tree = ast.parse(source)
        if isinstance(metadata := _returned(tree, "__ibcext_metadata__"), ast.Dict):
            fields = {
                key: value.value
                for key, value in _entries(metadata).items()
                if isinstance(value, ast.Constant)
            }
            name, doc = str(fields["name"]) if "name" in fields else None, str(fields.get("description", ""))
        vtable = _entries(_returned(tree, "__ibcext_vtable__"))
        functions, variables = (
            _entries(vtable[key]) if key in vtable else {} for key in ("functions", "variables")
        )
        members = {key: _function(tree, key, entry) for key, entry in functions.items()}
        members |= {
            key: Symbol(key, "variable", _type(ast.literal_eval(value))) for key, value in variables.items()
        }
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return PluginSpec(name, doc, None)
    return PluginSpec(name, doc, members)
