"""Helpers that build Python's syntax tree. No text of the program is ever parsed as Python."""

import ast
from collections.abc import Iterable, Sequence

Block = list[ast.stmt]
Value = ast.expr | str | bytes | int | float | bool | None | tuple[str, ...]
"""An expression, or a plain value that becomes a constant."""
_MAX_NESTED_ARMS = 3


def tree(value: Value) -> ast.expr:
    return value if isinstance(value, ast.expr) else ast.Constant(value)  # type: ignore[arg-type]


def load(path: str) -> ast.expr:
    """Builds a reference to a name of the runtime, such as `live.context`."""
    owner, _, name = path.rpartition(".")
    return ast.Attribute(load(owner), name, ast.Load()) if owner else variable(name)


def variable(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def call(function: str | ast.expr, *arguments: Value) -> ast.expr:
    return ast.Call(load(function) if isinstance(function, str) else function, list(map(tree, arguments)), [])


def run(function: str, *arguments: Value) -> ast.stmt:
    return ast.Expr(call(function, *arguments))


def assign(target: str | ast.expr, value: Value) -> ast.stmt:
    return ast.Assign([ast.Name(target, ast.Store()) if isinstance(target, str) else target], tree(value))


def delete(name: str) -> ast.stmt:
    return ast.Delete([ast.Name(name, ast.Del())])


def keeping(name: str, value: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), value)


def negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def same(left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [ast.Is()], [right])


def tuple_of(items: Iterable[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def dict_of(items: dict[str, ast.expr]) -> ast.expr:
    return ast.Dict([tree(key) for key in items], list(items.values()))


def filled(block: Block) -> Block:
    return block or [ast.Pass()]


def when(test: ast.expr, block: Block, otherwise: Block | None = None) -> ast.stmt:
    return ast.If(test, filled(block), otherwise or [])


def first_of(arms: Sequence[tuple[ast.expr | None, Block]]) -> Block:
    """An arm without a test always runs, if it is reached."""
    if len(arms) > _MAX_NESTED_ARMS:
        # Python nests each `elif` in the one before it, but the cases of a `match` stand side by side.
        reached = next((at + 1 for at, (test, _) in enumerate(arms) if test is None), len(arms))
        cases = [ast.match_case(ast.MatchAs(), test, filled(block)) for test, block in arms[:reached]]
        return [ast.Match(tree(None), cases)]
    rest: Block = []
    for test, block in reversed(arms):
        rest = block if test is None else [when(test, block, rest)]
    return rest


def finishing(block: Block, last: Block) -> ast.stmt:
    return ast.Try(filled(block), [], [], last)


def _exactly(names: Sequence[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def lenient(names: Sequence[str]) -> ast.arguments:
    """Builds a parameter list that accepts any number of arguments."""
    parameters = _exactly(names)
    parameters.vararg = ast.arg("_")
    parameters.defaults = [load("MISSING") for _ in names]
    return parameters


def thunk(body: ast.expr, parameters: Sequence[str] = ()) -> ast.expr:
    return ast.Lambda(_exactly(parameters), body)


def function(name: str, parameters: Sequence[str], body: Block) -> ast.stmt:
    definition = ast.parse("def _(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.args, definition.body = name, lenient(parameters), filled(body)
    return definition
