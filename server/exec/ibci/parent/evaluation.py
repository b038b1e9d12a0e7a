"""Compiles what the user types in the debugger, and fetches the values from the program's process."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ....analysis.errors import IntentlyError
from ....analysis.ibci.flow.constants import called_builtin
from ....analysis.ibci.modules.fragments import Fragment, checked_expression, checked_fragment
from ....analysis.ibci.modules.module import Module
from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.syntax.chunks import Chunk
from ....analysis.ibci.types import ANY, Instance, Symbol
from ....analysis.messages import tr
from ...debug.views import Children, Variable
from ..compiler.module import compiled_fragment
from ..compiler.unit import DebugInfo
from ..wire import Expression, Queries, ScopeInfo, ShownValue, Subject
from .queries import QueryChannel

_KEPT_EXPRESSIONS = 256
_READING = (
    n.Name,
    n.Constant,
    n.Uncertain,
    n.Unary,
    n.Logical,
    n.Compare,
    n.Conditional,
    n.Subscript,
    n.Slice,
)
_GROWING_OPERATORS = ("*", "**", "<<")


def _only_reads(fragment: Fragment) -> bool:
    def reads(node: n.Node) -> bool:
        if isinstance(node, n.Attribute):
            # Reading a member of a class or a module may compute it for the first time.
            return isinstance(fragment.placed.facts.types.get(node.owner), Instance)
        if isinstance(node, n.Call):
            return called_builtin(fragment.placed.facts, node) == ".len"
        if isinstance(node, n.Binary):
            return node.operator not in _GROWING_OPERATORS
        return isinstance(node, _READING)

    return all(map(reads, fragment.node.walk()))


class Evaluator:
    def __init__(
        self, channel: QueryChannel, modules: Mapping[str, Module], debug: Mapping[str, DebugInfo]
    ) -> None:
        self._channel = channel
        self._modules = modules
        self._debug = debug
        # A breakpoint's condition is evaluated at each hit.
        self._expression = lru_cache(_KEPT_EXPRESSIONS)(self._compiled)

    def _symbols(self, file: str, names: Sequence[str]) -> dict[str, Symbol]:
        known, words = self._debug[file].symbols, {name: name.partition("_")[2] for name in names}
        return {word: known.get(name) or Symbol(word, "variable", ANY) for name, word in words.items()}

    def _compiled(self, text: str, file: str, names: tuple[str, ...]) -> Expression:
        fragment = checked_expression(self._modules[file], text, self._symbols(file, names))
        if any(isinstance(node, n.Behaviour) for node in fragment.node.walk()):
            raise IntentlyError(tr("This would call a model, and the debugger only looks."))
        return Expression(code=compiled_fragment(fragment, {}), only_reads=_only_reads(fragment))

    def members(self, subject: Subject) -> Children:
        async def children(part: slice) -> Sequence[Variable]:
            found = await self._channel.ask(Queries.members, subject, part.start, part.stop)
            return [
                self._variable(one, subject | {"path": (*subject["path"], index)})
                for index, one in enumerate(found, part.start or 0)
            ]

        return children

    def _variable(self, shown: ShownValue, subject: Subject) -> Variable:
        children, item_count = (
            self.members(subject) if shown["size"] else None,
            shown["size"] * shown["is_paged"],
        )
        return Variable(
            shown["name"],
            shown["value"],
            shown["type"],
            children,
            item_count,
            shown["text"],
            shown["is_true"],
        )

    async def _value(self, expression: Expression, scope: ScopeInfo) -> Variable:
        subject = Subject(scope=scope["number"], root=expression, path=())
        return self._variable(await self._channel.ask(Queries.value, subject), subject)

    async def evaluate(self, text: str, scope: ScopeInfo) -> Variable:
        return await self._value(self._expression(text, scope["file"], tuple(scope["names"])), scope)

    async def filled_in(
        self, template: n.Template, chunk: Chunk, scope: ScopeInfo, samples: Mapping[str, str]
    ) -> str:
        """Returns a prompt's text, with the values that the scope has now."""
        if all(isinstance(part, str) for part in template.parts):
            return "".join(map(str, template.parts))
        file = scope["file"]
        fragment = checked_fragment(self._modules[file], chunk, template, self._symbols(file, scope["names"]))
        expression = Expression(code=compiled_fragment(fragment, samples), only_reads=False)
        return (await self._value(expression, scope)).text or ""
