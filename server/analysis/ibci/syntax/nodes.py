"""The syntax tree. Offsets count from the start of the node's chunk, so a chunk can move in its file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from ...cancellation import check_cancelled
from ...text import Span

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    return dataclass(eq=False, repr=False)(cls)


@node
class Node:
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def children(self) -> Iterator[Node]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, list):
                yield from (item for item in value if isinstance(item, Node))

    def walk(self) -> Iterator[Node]:
        """Yields parents before their children, in source order."""
        stack: list[Node] = [self]
        while stack:
            check_cancelled()
            yield (current := stack.pop())
            stack += reversed(list(current.children()))


class Expression(Node):
    pass


class Statement(Node):
    pass


@node
class Name(Expression):
    text: str


@node
class TypeName(Node):
    path: list[Name]
    arguments: list[TypeName]
    result: TypeName | None = None
    """Set for `fn[(…) -> R]`, whose parameters are the arguments."""

    @property
    def text(self) -> str:
        return ".".join(name.text for name in self.path)


@node
class Typed(Node):
    type: TypeName | None
    """It is None for a loop variable without a written type."""
    name: Name
    default: Expression | None = None
    """Only a parameter can have one."""


@node
class Constant(Expression):
    value: int | float | str | bool | None


class Uncertain(Expression):
    pass


class Missing(Expression):
    pass


@node
class Template(Node):
    """Prompt text, with its interpolations."""

    parts: list[str | Expression]


@node
class Behaviour(Expression):
    tag: str
    template: Template


@node
class ListOf(Expression):
    items: list[Expression]


@node
class TupleOf(Expression):
    items: list[Expression]


@node
class DictOf(Expression):
    keys: list[Expression]
    values: list[Expression]


@node
class Unary(Expression):
    operator: str
    operand: Expression


@node
class Binary(Expression):
    left: Expression
    operator: str
    right: Expression


@node
class Logical(Expression):
    left: Expression
    operator: str
    right: Expression


@node
class Compare(Expression):
    operands: list[Expression]
    operators: list[str]


@node
class Conditional(Expression):
    test: Expression
    then: Expression
    otherwise: Expression


@node
class Cast(Expression):
    type: TypeName
    operand: Expression


@node
class NamedArgument(Node):
    name: Name
    value: Expression


@node
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    """The arguments that have no name."""
    named: list[NamedArgument]
    opener: int
    separators: list[int]

    @property
    def values(self) -> list[Expression]:
        """The values of all arguments, in the order in which they are computed."""
        return [*self.arguments, *(argument.value for argument in self.named)]


@node
class Attribute(Expression):
    owner: Expression
    name: Name


@node
class Subscript(Expression):
    owner: Expression
    index: Expression


@node
class Slice(Expression):
    owner: Expression
    bounds: list[Expression | None]


@node
class Lambda(Expression):
    is_snapshot: bool
    parameters: list[Typed]
    result: TypeName | None
    body: Expression


@node
class Alias(Node):
    path: list[Name]
    rename: Name | None


@node
class Import(Statement):
    aliases: list[Alias]


@node
class FromImport(Statement):
    dots: int
    module: list[Name]
    aliases: list[Alias]
    """It is empty for `import *`."""


@node
class Declare(Statement):
    targets: list[Typed]
    unpacks: bool
    value: Expression | None


@node
class Assign(Statement):
    target: Expression
    value: Expression


@node
class Update(Statement):
    target: Expression
    operator: str
    value: Expression


@node
class Evaluate(Statement):
    value: Expression


@node
class Return(Statement):
    value: Expression | None


@node
class Raise(Statement):
    value: Expression | None


@node
class Jump(Statement):
    keyword: str
    """`pass`, `break` or `continue`."""


@node
class Global(Statement):
    names: list[Name]


@node
class Retry(Statement):
    hint: Expression | None


@node
class Intent(Statement):
    operator: Literal["@", "@!", "@+", "@-"]
    tag: str | None
    template: Template

    @property
    def is_one_shot(self) -> bool:
        return self.operator in ("@", "@!")


@node
class Definition(Statement):
    name: Name
    parameters: list[Typed]
    result: TypeName | None
    is_incomplete: bool = field(default=False, kw_only=True)
    """Whether its header has a syntax error, so that some parameters may be missing."""


@node
class Func(Definition):
    body: list[Statement]


@node
class Section(Node):
    marker: Literal["system", "user", "retry"]
    template: Template


@node
class Llm(Definition):
    sections: list[Section]

    def section(self, marker: str) -> Section | None:
        return next((section for section in reversed(self.sections) if section.marker == marker), None)


@node
class Class(Statement):
    name: Name
    parent: Name | None
    body: list[Statement]


@node
class For(Statement):
    targets: list[Typed]
    """It is empty for a loop that runs while a condition is true."""
    unpacks: bool
    subject: Expression
    filter: Expression | None
    body: list[Statement]


@node
class Clause(Statement):
    """A keyword with its block. Only a `while` clause is a complete statement."""

    keyword: str
    value: Expression | None
    name: Name | None
    body: list[Statement]

    @property
    def keyword_span(self) -> Span:
        return Span(self.start, self.start + len(self.keyword))


@node
class If(Statement):
    clauses: list[Clause]


@node
class Try(Statement):
    clauses: list[Clause]


@node
class Switch(Statement):
    subject: Expression
    clauses: list[Clause]


@node
class Protected(Statement):
    statement: Statement
    handler: Clause


@node
class Broken(Statement):
    """Lines that belong to no statement. They are still checked, for completion and hover."""

    body: list[Statement]


def unprotected(statement: Statement) -> Statement:
    """Returns the statement without its `llmexcept` handler."""
    return statement.statement if isinstance(statement, Protected) else statement


def blocks_of(statement: Statement) -> list[list[Statement]]:
    """The nested blocks that share the statement's scope."""
    if isinstance(statement, For | Clause | Broken):
        return [statement.body]
    if isinstance(statement, If | Try | Switch):
        return [[*statement.clauses]]
    return [[statement.statement, statement.handler]] if isinstance(statement, Protected) else []


def statements_in(block: list[Statement]) -> Iterator[Statement]:
    """Lists the statements that share the block's scope, in source order."""
    for statement in block:
        check_cancelled()
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner)
