"""Checks a long function one statement at a time, so that an edit checks only the statements that it affects.

The function's variables are kept in an environment, like a module's names. That records which statement reads
which variable.
"""

from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic
from ..codes import IbciCode
from ..syntax import nodes as n
from ..syntax.chunks import Chunk
from ..types import AUTO, UNKNOWN, VOID, Symbol, Type
from .context import CheckContext, Facts, LongDefinitionFacts
from .definitions import first_symbols, inferred_result, report_missing_return
from .endings import ends_every_path
from .environment import Environment, Key, View, memoized
from .expressions import declare_parameters
from .scopes import Scope, Variable, bound_names, declared_names, names_in_handlers
from .statements import check_body, reporting_deep_nesting
from .type_names import class_info_of, signature_of

_CURRENT_FUNCTION = ("current function", "")
_LOCAL_NAMES = ("local names", "")
_LOCAL_KINDS = ("local", "first local declaration", "local outside handlers", _CURRENT_FUNCTION[0])


class _Function(NamedTuple):
    node: n.Func
    result: Type | None
    global_names: frozenset[str]


@dataclass(frozen=True)
class LocalNames:
    """The names that one statement adds to its function, judged by its syntax alone."""

    declarations: list[n.Statement]
    declared: dict[Key, object]
    """Entries for the environment. The entries of an earlier statement take priority."""
    declared_in_handlers: dict[Key, object]
    """Entries that apply only if the function does not declare the name outside a handler."""
    bound: list[n.Name]
    global_names: list[str]
    has_class: bool
    ends_every_path: bool


def local_names(chunk: Chunk) -> LocalNames:
    found: LocalNames | None = chunk.memos.get("local names")
    if found:
        return found
    statements = list(n.statements_in(chunk.statements))
    in_handlers = names_in_handlers(statements)
    declared: dict[Key, object] = {}
    declared_in_handlers: dict[Key, object] = {}
    for statement in statements:
        check_cancelled()
        for name in declared_names(statement):
            entries = declared_in_handlers if name in in_handlers else declared
            entries.setdefault(("first local declaration", name.text), name)
        for name in (*declared_names(statement), *bound_names(statement)):
            if name not in in_handlers:
                declared["local outside handlers", name.text] = True
    found = chunk.memos["local names"] = LocalNames(
        [statement for statement in statements if declared_names(statement)],
        declared,
        declared_in_handlers,
        [name for statement in statements for name in bound_names(statement)],
        [
            name.text
            for statement in statements
            if isinstance(statement, n.Global)
            for name in statement.names
        ],
        any(isinstance(statement, n.Class) for statement in statements),
        ends_every_path(chunk.statements),
    )
    return found


class _SharedVariables(MutableMapping[str, Variable]):
    def __init__(self, view: View, owner: n.Func) -> None:
        self.view = view
        self._owner = owner

    def __getitem__(self, name: str) -> Variable:
        if symbol := self.view.get(("local", name)):
            return Variable(symbol, self._owner)
        raise KeyError(name)

    def __setitem__(self, name: str, variable: Variable) -> None:
        if self.view.get(("local", name)) != variable.symbol:
            self.view.writes["local", name] = variable.symbol

    def __delitem__(self, name: str) -> None:
        raise TypeError("A variable cannot be removed from its scope.")

    def __iter__(self) -> Iterator[str]:
        written = (str(name) for kind, name in self.view.writes if kind == "local")
        return iter(dict.fromkeys([*self.view.get(_LOCAL_NAMES), *written]))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _SharedScope(Scope):
    """The scope of a long function, as one of its statements sees it."""

    def _get(self, kind: str, variable: Variable) -> Any:
        return cast(_SharedVariables, self.variables).view.get((kind, variable.symbol.name))

    def first_declaration(self, variable: Variable) -> n.Name | None:
        return cast(n.Name | None, self._get("first local declaration", variable))

    def is_declared_in_handler(self, variable: Variable) -> bool:
        return not self._get("local outside handlers", variable)


def _context_in_function(view: View, chunk: Chunk) -> CheckContext:
    context = CheckContext(view, chunk)
    node, result, global_names = view.get(_CURRENT_FUNCTION)
    variables = _SharedVariables(view, node)
    context.scope = _SharedScope(node, context.scope, node.name.text, None, result, variables, global_names)
    return context


def _declare_locals(view: View, chunk: Chunk) -> None:
    context = _context_in_function(view, chunk)
    scope = context.scope
    with context.quietly():
        for statement in local_names(chunk).declarations:
            for name, symbol in zip(
                declared_names(statement), first_symbols(context, statement), strict=True
            ):
                is_first = view.get(("first local declaration", name.text)) is name
                if is_first and name.text not in scope.global_names:
                    view.writes["local", name.text] = symbol
            if isinstance(statement, n.Class):
                view.define_class(class_info_of(context, statement, scope.child_path(statement.name.text)))


def _check_statement(view: View, chunk: Chunk) -> tuple[Facts, Scope]:
    context = _context_in_function(view, chunk)
    scope = context.scope
    with reporting_deep_nesting(context):
        check_body(context, chunk.statements)
    # The result is cached, and must not keep this version's environment alive.
    scope.variables = {}
    return context.facts, scope


def _local_environment(
    function: _Function, scope: Scope, names: list[LocalNames], outer: Environment
) -> Environment:
    entries: dict[Key, object] = {_CURRENT_FUNCTION: function}
    for one in reversed(names):
        if one.declared_in_handlers:
            entries.update(one.declared_in_handlers)
    for one in reversed(names):
        if one.declared:
            entries.update(one.declared)
    for name, parameter in scope.variables.items():
        entries["local", name] = parameter.symbol
        entries["first local declaration", name] = parameter.declared_at
        entries["local outside handlers", name] = True

    def elsewhere(key: Key) -> object:
        if key == _LOCAL_NAMES:
            return tuple(name for kind, name in entries if kind == "local")
        return outer.get(key)

    return Environment(outer.module, entries, elsewhere, _LOCAL_KINDS)


def _result_of(
    view: View, body: list[Chunk], scopes: list[Scope], conflicts: list[tuple[Chunk, list[Diagnostic]]]
) -> Type:
    def report(code: IbciCode, value: n.Node, message: str) -> None:
        for chunk, scope in zip(body, scopes, strict=True):
            if any(statement.value is value for statement, _ in scope.returns):
                reporter = CheckContext(view, chunk)
                reporter.report(code, value, message)
                conflicts.append((chunk, reporter.facts.diagnostics))

    return inferred_result(view, [one for scope in scopes for one in scope.returns], report)


def _reuse_parameter_symbols(header: Chunk, scope: Scope) -> None:
    """Most statements read a parameter, and identical symbols compare much faster than equal ones."""
    earlier: dict[Symbol, Symbol] = header.memos.get("parameters", {})
    for variable in scope.variables.values():
        variable.symbol = earlier.get(variable.symbol, variable.symbol)
    header.memos["parameters"] = {one.symbol: one.symbol for one in scope.variables.values()}


def check_long_function(
    node: n.Func, header: Chunk, body: list[Chunk], environment: Environment
) -> LongDefinitionFacts:
    view = View(environment)
    context, path = CheckContext(view, header), node.name.text
    function = signature_of(context, node, path)
    scope = Scope(node, context.scope, path, None, None if function.result == AUTO else function.result)
    with context.inside(scope):
        declare_parameters(context, node.parameters, function)
    _reuse_parameter_symbols(header, scope)
    names = [local_names(chunk) for chunk in body]
    global_names = frozenset(name for one in names for name in one.global_names)
    inner = _local_environment(_Function(node, scope.result, global_names), scope, names, environment)
    declaring = [(chunk, one.has_class) for chunk, one in zip(body, names, strict=True) if one.declarations]
    # Classes come first, because the other declarations may use them as types.
    for chunk, _ in sorted(declaring, key=lambda pair: not pair[1]):
        memoized(chunk, "local declarations", inner, _declare_locals)
    checked = [memoized(chunk, "local facts", inner, _check_statement) for chunk in body]
    for key, value in inner.entries.items():
        if key[0] == "local" and isinstance(value, Symbol):
            check_cancelled()
            scope.variables.setdefault(value.name, Variable(value, node))
        elif key[0] not in _LOCAL_KINDS:
            environment.entries[key] = value

    facts = LongDefinitionFacts(context.facts, [one for one, _ in checked], [])
    scopes = [one for _, one in checked]
    is_broken = bool(header.problems) or any(chunk.problems for chunk in body)
    if not is_broken and not any(one.ends_every_path for one in names):
        report_missing_return(context, node, function)
    result = function.result
    if result == AUTO:
        result = _result_of(view, body, scopes, facts.conflicts)
        result = UNKNOWN if result == VOID and is_broken else result
    is_silent = not any(one.reaches_model for one in scopes)
    function = context.facts.types[node] = replace(function, result=result, is_silent=is_silent)
    if path:
        context.declare(node.name, Symbol(path, "function", function, origin=function.origin))
    view.commit()
    return facts
