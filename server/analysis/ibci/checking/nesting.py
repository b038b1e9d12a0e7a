"""Finds blocks that are nested too deeply to run.

A program runs as Python code, and Python allows 20 open loops and `try` blocks in one function. The levels
that are counted here are the ones that the compiler opens.
"""

from collections.abc import Iterator

from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from ..syntax import nodes as n
from .context import CheckContext

_MAX_LEVELS = 20
_FUNCTION_LEVELS = 1
_ATTEMPT_LEVELS = 2


def _leaves_its_loop(statement: n.Statement) -> bool:
    if isinstance(statement, n.Jump):
        return statement.keyword != "pass"
    if _is_loop(statement):
        return False
    return any(_leaves_its_loop(inner) for block in n.blocks_of(statement) for inner in block)


def _is_loop(statement: n.Statement) -> bool:
    return isinstance(statement, n.For) or (isinstance(statement, n.Clause) and statement.keyword == "while")


def _inner_blocks(statement: n.Statement, level: int) -> Iterator[tuple[list[n.Statement], int]]:
    match statement:
        case n.Func() | n.Class():
            yield statement.body, _FUNCTION_LEVELS
        case n.Try():
            level += statement.clauses[-1].keyword == "finally"
            for clause in statement.clauses:
                yield clause.body, level + {"try": 1, "except": 2}.get(clause.keyword, 0)
        case n.Protected(statement=inner):
            level += _leaves_its_loop(statement)
            yield [inner], level + _ATTEMPT_LEVELS
            # A loop's condition has attempts of its own, inside the loop.
            if _is_loop(inner) and not (isinstance(inner, n.For) and inner.targets and not inner.filter):
                yield [], level + 2 * _ATTEMPT_LEVELS + 1
                yield statement.handler.body, level + _ATTEMPT_LEVELS + 2
            yield statement.handler.body, level + 1
        case _:
            for block in n.blocks_of(statement):
                yield block, level + _is_loop(statement)


def _too_deep(block: list[n.Statement], level: int) -> n.Statement | None:
    one_shots = 0
    for statement in block:
        for inner, inner_level in _inner_blocks(statement, level + one_shots):
            if found := statement if inner_level > _MAX_LEVELS else _too_deep(inner, inner_level):
                return found
        one_shots = int(isinstance(statement, n.Intent) and statement.is_one_shot)
        if level + one_shots > _MAX_LEVELS:
            return statement
    return None


def check_nesting(context: CheckContext) -> None:
    chunk = context.chunk
    if found := _too_deep(chunk.statements, _FUNCTION_LEVELS if chunk.indent else 0):
        message = tr(
            "Loops, `try` blocks and handlers are nested too deeply here. Move this into a function."
        )
        context.report(IbciCode.PAR_002, Span(found.start, found.start + 1), message)
