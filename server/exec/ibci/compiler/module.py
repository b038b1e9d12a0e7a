"""Compiles a whole module. The code defines `main`, which runs the top level."""

import ast
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import Lock
from types import CodeType

from ....analysis.errors import IntentlyError
from ....analysis.ibci.modules.fragments import Fragment
from ....analysis.ibci.modules.module import Module
from ....analysis.ibci.syntax import nodes as n
from ....analysis.messages import tr
from .building import assign, delete, dict_of, function, load, same, tree, variable, when
from .expressions import text_of, value_of
from .hooks import note_variables, prompts_in
from .statements import block_of
from .stores import concurrent_assignment
from .unit import DebugInfo, Unit

_DEPTH_FACTOR = 4
_LIMIT_LOCK = Lock()


def _tree_of(module: Module, samples: Mapping[str, str], debug: DebugInfo | None) -> ast.Module:
    unit = Unit(module, samples, debug)
    if debug:
        debug.prompts = {node: number for number, (_, node) in enumerate(prompts_in(module))}
    for placed in module.placed:
        unit.placed = placed
        nodes = (node for statement in placed.chunk.statements for node in statement.walk())
        unit.concurrent |= {
            unit.python_name(name) for name, _ in filter(None, map(concurrent_assignment, nodes))
        }
    body = []
    for placed in module.top_level:
        unit.placed = placed
        body += block_of(unit, placed.chunk.statements)
    if debug:
        note_variables(unit, debug)
    protections = assign(
        "protections", dict_of({line: tree(handler) for line, handler in unit.protections.items()})
    )
    main = function("main", [], [*unit.frame.declarations(), *body])
    return ast.fix_missing_locations(ast.Module([*unit.prologue, protections, main], []))


@contextmanager
def _deeper_recursion() -> Iterator[None]:
    """The compiler needs more calls than the checker for each level of an expression."""
    with _LIMIT_LOCK:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(usual * _DEPTH_FACTOR)
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


def compiled(
    module: Module, samples: Mapping[str, str] | None = None, debug: DebugInfo | None = None
) -> CodeType:
    """The module must have no errors. The code's file name is its key, and its lines are the module's."""
    try:
        with _deeper_recursion():
            return compile(_tree_of(module, samples or {}, debug), module.key, "exec", dont_inherit=True)
    except (RecursionError, SyntaxError) as error:
        line = f":{error.lineno}" if isinstance(error, SyntaxError) else ""
        raise IntentlyError(
            tr(
                "{file}{line}: blocks or expressions are nested too deeply to run. "
                "Move the inner ones into a function.",
                file=module.key,
                line=line,
            )
        ) from error


def compiled_fragment(fragment: Fragment, samples: Mapping[str, str]) -> CodeType:
    """The code defines `main`, which takes the values of the fragment's local variables."""
    unit, node = Unit(fragment.module, samples), fragment.node
    unit.placed = fragment.placed
    names = [unit.local_name(fragment.owner, name) for name in fragment.local_names]
    # A name alone gives the model call that it holds, so that the debugger can show it as pending.
    if not isinstance(node, n.Name):
        unit.concurrent = {unit.python_name(name) for name in unit.facts.variables}
    with _deeper_recursion():
        value = text_of(unit, node) if isinstance(node, n.Template) else value_of(unit, node)
        unset = [when(same(variable(name), load("MISSING")), [delete(name)]) for name in names]
        main = function("main", names, [*unit.prologue, *unset, ast.Return(value)])
        whole = ast.fix_missing_locations(ast.Module([main], []))
        return compile(whole, fragment.module.key, "exec", dont_inherit=True)
