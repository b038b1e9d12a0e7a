"""Completion. It analyses the text with a letter inserted at the cursor, so that a name is always there."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...cancellation import check_cancelled
from ...interface import Completion, CompletionKind
from ...messages import tr
from ...text import Span
from ..catalogue.builtins import BUILTINS, PROTOCOLS
from ..catalogue.modules import ADDED_MODULES, MODULES
from ..catalogue.words import INTENT_OPERATORS, KEYWORD_DOCS, MOCK_DIRECTIVES, SECTION_MARKERS
from ..checking.arguments import bound_arguments, positions_by_name
from ..checking.environment import OPEN
from ..checking.members import function_of, member_names, member_of
from ..checking.scopes import bound_names, declared_names
from ..flow.constants import called_builtin
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..syntax.lexer import KEYWORDS
from ..types import ANY, DATA_KINDS, VOID, ClassOf, Function, ModuleType, Symbol
from .descriptions import declaration_of, documentation_of
from .snippets import METHOD_BODIES, STATEMENTS

MARK = "\u01c2"
_OPERAND_WORDS = ("True", "False", "None", "not", "lambda", "snapshot")
_INFIX_WORDS = ("and", "or", "in", "is", "not", "if", "else", "as")
_STATEMENT_WORDS = sorted(KEYWORDS - {*SECTION_MARKERS, *_INFIX_WORDS, "self"} | {"if", "else", "not"})
_KINDS: dict[str, CompletionKind] = {
    "function": "function",
    "method": "method",
    "field": "field",
    "class": "class",
    "module": "module",
}
_IMPORT = re.compile(
    r"import\s+(?:[^#]*,\s*)?(?P<path>[\w.]*)|from\s+(?P<source>[\w.]*)(?P<names>\s+import\s+(?:[^#]*,\s*)?\w*)?"
)


def _names_set_by(statement: n.Statement) -> list[n.Name]:
    if isinstance(statement, n.Import | n.FromImport):
        return [name for alias in statement.aliases for name in (alias.rename, *alias.path) if name]
    return [*declared_names(statement), *bound_names(statement)]


class _Completer:
    def __init__(self, module: Module, placed: Placed, offset: int) -> None:
        self._module = module
        self._placed = placed
        self._offset = offset
        self._path = placed.nodes_at(offset - placed.offset)
        text = module.text
        self._before = text[text.rfind("\n", 0, offset) + 1 : offset]
        typed, rest = re.search(r"\w*\Z", self._before[-200:]), re.compile(r"\w*").match(text, offset + 1)
        assert typed and rest
        self._typed = typed[0]
        # The span refers to the text without the mark. In a prompt, the name ends at the cursor.
        in_prose = any(isinstance(node, n.Template) for node in self._path)
        self._word = Span(offset - len(typed[0]), offset if in_prose else rest.end() - 1)
        self._lead = self._before[: len(self._before) - len(self._typed)]

    def _words(
        self, words: dict[str, str], kind: CompletionKind, start: int | None = None
    ) -> Iterator[Completion]:
        span = self._word if start is None else Span(start, self._word.end)
        return (Completion(word, kind, span, word, doc) for word, doc in words.items())

    def _symbols(self, symbols: list[Symbol]) -> Iterator[Completion]:
        for symbol in symbols:
            check_cancelled()
            if MARK not in symbol.name and symbol.name not in ("", OPEN):
                detail, documentation = (
                    declaration_of(self._module, symbol),
                    documentation_of(self._module, symbol),
                )
                yield Completion(
                    symbol.name,
                    _KINDS.get(symbol.kind, "variable"),
                    self._word,
                    symbol.name,
                    documentation,
                    detail,
                )

    def _visible(self) -> list[Symbol]:
        around = [*self._path, self._placed.long_definition if self._placed.header else None]
        scopes = [scope for scope in reversed(self._placed.scopes) if scope.node in around]
        local = [
            variable.symbol
            for scope in scopes
            for variable in scope.variables.values()
            if self._placed.declaration_offset(variable) <= self._offset
        ]
        found: dict[str, Symbol] = {}
        for symbol in (*local, *self._module.symbols().values(), *BUILTINS.values(), *MODULES.values()):
            found.setdefault(symbol.name, symbol)
        unset = self._unset_names()
        return [one for one in found.values() if one.name not in unset or one.kind == "parameter"]

    def _unset_names(self) -> set[str]:
        """Returns the variables that get their first value from the expression at the cursor."""
        for statement, part in pairwise(self._path):
            if isinstance(statement, n.Declare) and part is statement.value:
                return {name.text for name in declared_names(statement)}
            if (isinstance(statement, n.Assign) and part is statement.value) or (
                isinstance(statement, n.For) and part is statement.subject
            ):
                names = {name.text for name in bound_names(statement)}
                return {name for name in names if not self._is_set_outside(name, statement)}
        return set()

    def _is_set_outside(self, name: str, statement: n.Statement) -> bool:
        """Whether an import or another statement gives the name a value."""
        return any(
            found.text == name
            for placed in self._module.placed
            if name in placed.chunk.text
            for other in n.statements_in(placed.chunk.statements)
            if other is not statement
            for found in _names_set_by(other)
        )

    def _members(self, owner: n.Expression, only_values: bool) -> Iterator[Completion]:
        type_, view = self._placed.facts.types.get(owner, ANY), self._module.view
        names = (
            self._module.program.exports(type_.key)
            if isinstance(type_, ModuleType)
            else member_names(view, type_)
        )
        members = [
            member for name in names if not name.startswith("__") and (member := member_of(view, type_, name))
        ]
        return self._symbols(
            [member for member in members if not (only_values and isinstance(member.type, Function))]
        )

    def completions(self) -> Iterator[Completion]:
        path = self._path
        leaf, parent = (path[-1] if path else None), (path[-2] if len(path) > 1 else None)
        if any(isinstance(node, n.Template | n.Intent) for node in path) or self._is_in_llm_body():
            return self._in_prompt(leaf, parent)
        if found := _IMPORT.fullmatch(self._before):
            return self._in_import(found)
        if isinstance(leaf, n.Constant):
            return self._in_string(leaf, parent)
        if isinstance(leaf, n.Name) and isinstance(parent, n.Attribute) and leaf is parent.name:
            return self._members(parent.owner, only_values=False)
        if isinstance(parent, n.TypeName) or (isinstance(parent, n.Class) and leaf is parent.parent):
            return self._types(parent)
        if isinstance(parent, n.Definition) and leaf is parent.name:
            return self._method_names() if len(path) > 2 and isinstance(path[-3], n.Class) else iter(())
        return self._in_code(leaf, parent)

    def _is_in_llm_body(self) -> bool:
        llm = next((node for node in self._path if isinstance(node, n.Llm)), None)
        return llm is not None and "\n" in self._module.text[self._placed.offset + llm.start : self._offset]

    def _in_prompt(self, leaf: n.Node | None, parent: n.Node | None) -> Iterator[Completion]:
        lead = self._lead.strip()
        if isinstance(parent, n.Attribute) and leaf is parent.name:
            yield from self._members(parent.owner, only_values=True)
        elif isinstance(leaf, n.Name):
            yield from self._symbols([symbol for symbol in self._visible() if symbol.kind in DATA_KINDS])
        elif self._lead.endswith(("MOCK:", "MOCK:REPAIR:")):
            yield from self._words(MOCK_DIRECTIVES, "value")
        elif self._is_in_llm_body() and not lead:
            yield from self._words(SECTION_MARKERS, "keyword")
        elif re.fullmatch(r"@-\s*#", lead):
            tags = (
                node.tag
                for _, node in self._module.walk()
                if isinstance(node, n.Intent) and node.operator == "@+"
            )
            yield from self._words({tag: tr("The tag of an `@+`.") for tag in tags if tag}, "value")
        elif (
            lead.endswith("@") and not self._typed and any(isinstance(node, n.Intent) for node in self._path)
        ):
            yield from self._openers(self._offset - 1)
        is_first_word = re.search(r"@[^\W\d_]*~\s*\Z", self._lead) or (self._is_in_llm_body() and not lead)
        if is_first_word and self._typed and "MOCK".startswith(self._typed):
            yield from self._words({f"MOCK:{word}": doc for word, doc in MOCK_DIRECTIVES.items()}, "value")

    def _openers(self, start: int) -> Iterator[Completion]:
        span = Span(start, self._offset)
        yield Completion(
            "@~ … ~",
            "snippet",
            span,
            "@~  ~",
            tr("A behaviour: one model call."),
            snippet="@~ $0 ~",
            filter_text="@~",
        )
        if self._lead.strip() in ("", "@"):
            yield from (
                Completion(word, "keyword", span, f"{word} ", doc) for word, doc in INTENT_OPERATORS.items()
            )

    def _in_import(self, found: re.Match[str]) -> Iterator[Completion]:
        program, written = self._module.program, found["path"] or found["source"] or ""
        dots = len(written) - len(written.lstrip("."))
        parts = tuple(filter(None, written.split(".") if found["names"] else written.split(".")[:-1]))
        if found["names"]:
            is_standard = written in MODULES and written not in ADDED_MODULES
            source = None if is_standard else program.project.find(self._module.key, dots, parts)
            # The folder of a standard module's name may hold only data.
            source = None if source and source.kind == "package" and written in MODULES else source
            yield from self._symbols(list(program.exports(source.key if source else written).values()))
        elif not dots and not parts:
            yield from self._symbols(list(MODULES.values()))
        yield from self._words(
            dict.fromkeys(program.project.names_in(self._module.key, dots, parts), ""), "module"
        )

    def _in_string(self, string: n.Constant, call: n.Node | None) -> Iterator[Completion]:
        if (
            isinstance(call, n.Call)
            and call.arguments[:1] == [string]
            and called_builtin(self._placed.facts, call) == "pipeline.run"
        ):
            names = dict.fromkeys(self._module.program.project.pipeline_names(), "")
            yield from self._words(names, "value", self._placed.offset + string.start + 1)

    def _types(self, written: n.Node | None) -> Iterator[Completion]:
        symbols = self._visible()
        if isinstance(written, n.TypeName) and len(written.path) > 1:
            owner = self._placed.facts.symbols.get(written.path[-2])
            key = owner.type.key if owner and isinstance(owner.type, ModuleType) else ""
            return self._symbols(
                [
                    symbol
                    for symbol in self._module.program.exports(key).values()
                    if isinstance(symbol.type, ClassOf)
                ]
            )
        types = self._symbols([symbol for symbol in symbols if isinstance(symbol.type, ClassOf)])
        return iter(
            [
                *types,
                *self._words(
                    {word: KEYWORD_DOCS.get(word, "") for word in ("auto", "fn", "None")}, "keyword"
                ),
            ]
        )

    def _method_names(self) -> Iterator[Completion]:
        is_bare = not self._module.text.startswith("(", self._word.end + 1)
        for name, protocol in PROTOCOLS.items():
            assert isinstance(protocol.type, Function)
            result = "" if protocol.type.result in (VOID, ANY) else f" -> {protocol.type.result}"
            snippet = f"{name}({', '.join(['self', *map(str, protocol.type.parameters)])}){result}:\n\t$0"
            yield Completion(
                name, "method", self._word, name, protocol.doc, snippet=snippet if is_bare else None
            )
        for name, rest in METHOD_BODIES.items():
            yield Completion(name, "method", self._word, name, snippet=name + rest if is_bare else None)

    def _parameter_names(self, call: n.Call, suffix: str) -> Iterator[Completion]:
        """Offers the parameters that no other argument of the call gives."""
        function = function_of(self._module.view, self._placed.facts.types.get(call.callee, ANY))
        if function is None:
            return
        given = bound_arguments(call, function)
        for name, position in positions_by_name(function).items():
            if position not in given or given[position] is self._path[-1]:
                detail = str(function.parameters[position])
                yield Completion(f"{name}=", "variable", self._word, name + suffix, "", detail)

    def _in_code(self, leaf: n.Node | None, parent: n.Node | None) -> Iterator[Completion]:
        is_name = isinstance(leaf, n.Name) and MARK in leaf.text
        if is_name and isinstance(parent, n.Typed | n.Class | n.Clause) and leaf is parent.name:
            return
        if isinstance(parent, n.Alias) and leaf is parent.rename:
            return
        if not is_name and (
            re.search(r"#", re.sub(r"\"[^\"]*\"|'[^']*'", "", self._before)) or self._typed[:1].isdigit()
        ):
            return
        at_start = not self._lead.strip() and (not is_name or isinstance(parent, n.Statement))
        if not is_name and not at_start and re.search(r"[\w)\]}\"'~]\s+\Z", self._lead):
            yield from self._words(dict.fromkeys(_INFIX_WORDS, ""), "keyword")
            return
        if isinstance(parent, n.NamedArgument) and leaf is parent.name:
            call = self._path[-3]
            assert isinstance(call, n.Call)
            yield from self._parameter_names(call, "")
            return
        if isinstance(parent, n.Call) and leaf is not parent.callee:
            yield from self._parameter_names(parent, "=")
        yield from self._symbols(self._visible())
        words = _STATEMENT_WORDS if at_start else _OPERAND_WORDS
        yield from self._words({word: KEYWORD_DOCS.get(word, "") for word in words}, "keyword")
        if at_start:
            for label, snippet in STATEMENTS.items():
                yield Completion(f"{label} …", "snippet", self._word, "", snippet=snippet, filter_text=label)
        if not self._typed:
            yield from self._openers(self._offset)


def completions_at(module: Module, offset: int) -> list[Completion]:
    """`module` has `MARK` at the offset. The returned spans refer to the text without it."""
    placed = module.placed_at(offset)
    return list(_Completer(module, placed, offset).completions()) if placed else []
