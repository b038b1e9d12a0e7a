"""The compiler's state while it compiles one module."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from ....analysis.ibci.checking.context import Facts
from ....analysis.ibci.checking.scopes import Variable
from ....analysis.ibci.modules.module import Module, ModuleGraph
from ....analysis.ibci.modules.placed import Placed
from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.types import UNKNOWN, Instance, Symbol, Type
from ..child.runtime.objects import PREFIX
from .building import Block, assign, call, variable

Located = TypeVar("Located", ast.stmt, ast.expr)


@dataclass
class Repeat:
    """The Python loop that repeats a protected statement. `break` and `continue` must leave it too."""

    jumps: set[str] = field(default_factory=set)


@dataclass
class Frame:
    """The Python function being written. Its `node` is None for the top level."""

    node: n.Node | None
    receiver: tuple[Instance, str] | None = None
    """Inside a method: its class, and the name of its `self`."""
    enclosing: list[Repeat | None] = field(default_factory=list)
    """The loops around the current statement. None stands for a loop that the program itself has."""
    protection: str | None = None
    """Inside a handler: the variable that holds the state of the protected statement."""
    global_names: set[str] = field(default_factory=set)
    outer_names: set[str] = field(default_factory=set)

    def declarations(self) -> Block:
        kinds = ((ast.Global, self.global_names), (ast.Nonlocal, self.outer_names))
        return [kind(sorted(names)) for kind, names in kinds if names]


@dataclass
class DebugInfo:
    """What the compiler notes of a module that it compiles for the debugger."""

    has_line_hooks: bool = True
    prompts: dict[n.Node, int] = field(default_factory=dict)
    """The position of each behaviour and llm function among those of the module."""
    symbols: dict[str, Symbol] = field(default_factory=dict)
    """The local variables, by their Python names."""


def has_handlers(program: ModuleGraph) -> bool:
    """The word in a comment counts too, which costs only a little speed."""
    texts = [module.text for module in program.modules.values()]
    return any(word in text for text in texts for word in ("llmexcept", "llmretry"))


class Unit:
    placed: Placed
    """The chunk that is being compiled."""

    def __init__(self, module: Module, samples: Mapping[str, str], debug: DebugInfo | None = None) -> None:
        self.module = module
        self.debug = debug
        self.samples = samples
        self.has_handlers = has_handlers(module.program)
        self.frame = Frame(None)
        self.prologue: Block = []
        self.protections: dict[str, str] = {}
        self.concurrent: set[str] = set()
        """The variables that may hold a model call that is still running."""
        self.maybe_missing: frozenset[str] = frozenset()
        """The parameters of the lambdas around the expression being compiled."""
        self._owners: dict[n.Node, int] = {}
        self._tables: dict[tuple[str, int], str] = {}
        self._numbers = count()

    @property
    def facts(self) -> Facts:
        return self.placed.facts

    def body_of(self, node: n.Func | n.Class) -> Iterator[list[n.Statement]]:
        """Yields a definition's body chunk by chunk, and makes each chunk the current one meanwhile."""
        header = self.placed
        for self.placed, statements in header.body_of(node):
            yield statements
        self.placed = header

    def line(self, node: n.Node) -> int:
        return self.module.line_of(self.placed.offset + node.start)

    def located(self, node: n.Node, compiled: Located) -> Located:
        if not hasattr(compiled, "lineno") or isinstance(compiled, ast.FunctionDef):
            compiled.lineno = compiled.end_lineno = self.line(node)
            compiled.col_offset = compiled.end_col_offset = 0
        return compiled

    def type_of(self, node: n.Node) -> Type:
        return self.facts.types.get(node, UNKNOWN)

    def variable_of(self, name: n.Name) -> Variable | None:
        return self.facts.variables.get(name)

    def local_name(self, owner: n.Node, text: str) -> str:
        """The name includes its function's number, so that Python resolves it as the checker did."""
        return f"l{self._owners.setdefault(owner, len(self._owners))}_{text}"

    def python_name(self, name: n.Name) -> str:
        found = self.variable_of(name)
        return self.local_name(found.owner, name.text) if found and found.owner else PREFIX + name.text

    def stored_name(self, name: n.Name) -> str:
        found, stored = self.variable_of(name), self.python_name(name)
        if not found or found.owner is None:
            self.frame.global_names.add(stored)
        elif found.owner is not self.frame.node:
            self.frame.outer_names.add(stored)
        return stored

    def temporary(self) -> str:
        return f"t{next(self._numbers)}"

    def method_table(self, name: str, argument_count: int) -> ast.expr:
        key = name, argument_count
        if key not in self._tables:
            self._tables[key] = self.temporary()
            self.prologue.append(assign(self._tables[key], call("method_table", *key)))
        return variable(self._tables[key])

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[Frame]:
        outer, self.frame = self.frame, frame
        try:
            yield frame
        finally:
            self.frame = outer
