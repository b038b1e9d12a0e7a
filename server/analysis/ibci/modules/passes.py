"""Analyses one file in passes: syntax and imports, declarations, and then types."""

import re
from collections.abc import Sequence

from ...diagnostics import Diagnostic
from ...lazy import cached_property
from ...messages import tr
from ..catalogue.builtins import BUILTINS, SEQUENCE_FUNCTIONS
from ..checking.declarations import declare_top_level, top_level_names
from ..checking.environment import OPEN, memoized
from ..checking.long_classes import check_long_class, declare_long_class
from ..checking.long_functions import check_long_function
from ..checking.statements import check_chunk
from ..codes import IbciCode
from ..syntax import nodes as n
from ..syntax.chunks import Chunk, chunks_of
from ..types import ClassOf, ModuleType, Symbol
from .imports import Load, resolve_import
from .module import Module
from .placed import Placed

_CLASS_NAME = re.compile(r"class[ \t]+(\w+)")
KEYWORD_TYPES = ("None", "fn", "auto")


class ModulePasses:
    """Fills in a module. Each pass reuses the results of the chunks that an edit did not affect."""

    def __init__(self, module: Module, load: Load) -> None:
        self._module = module
        self._load = load
        self._imported: dict[str, tuple[int, n.Name | None, Symbol]] = {}

    def parse(self, earlier: Sequence[Chunk]) -> None:
        """Parses the file. It resolves each import at once, because imported names decide what is a cast."""
        module, is_at_top = self._module, True
        body: list[Placed] = []
        for offset, chunk in chunks_of(module.text, self._is_type, earlier):
            if chunk.indent:
                module.placed.append(placed := Placed(offset, chunk, module.top_level[-1]))
                body.append(placed)
                continue
            module.placed.append(placed := Placed(offset, chunk))
            module.top_level.append(placed)
            if chunk.is_header:
                placed.body = body = []
            for statement in chunk.statements:
                if isinstance(statement, n.Import | n.FromImport):
                    self._import(offset, chunk, statement, is_at_top)
                elif not chunk.problems:
                    is_at_top = False

    def declare(self, predefined: Sequence[Symbol]) -> None:
        module, environment = self._module, self._module.environment
        entries = environment.entries
        names = [top_level_names(placed.chunk, module.key) for placed in module.top_level]
        for one in reversed(names):
            entries.update(one.bound)
        for symbol in (*predefined, *(symbol for _, _, symbol in self._imported.values())):
            entries["lost" if symbol.name == OPEN else "name", symbol.name] = symbol
            module.initial_names.add(symbol.name)
        for one in reversed(names):
            entries.update(one.declared)
        entries.update({("lost", name): True for placed in module.placed for name in placed.chunk.lost_names})
        for placed, one in zip(module.top_level, names, strict=True):
            if one.declarations:
                memoized(placed.chunk, "declarations", environment, declare_top_level)
            if placed.body and isinstance(node := placed.long_definition, n.Class):
                declare_long_class(node, placed.chunk, [part.chunk for part in placed.body], environment)

    def check(self) -> None:
        module = self._module
        for placed in module.top_level:
            if placed.body and placed.long_definition:
                self._check_long_definition(placed, placed.long_definition)
            else:
                placed.facts = memoized(placed.chunk, "facts", module.environment, check_chunk)
        for placed in module.placed:
            if placed.chunk.problems or placed.facts.diagnostics:
                module.report(placed.offset, [*placed.chunk.problems, *placed.facts.diagnostics])
        self._check_clashes()
        module.diagnostics = sorted(dict.fromkeys(module.diagnostics), key=lambda one: one.span)

    def _check_long_definition(self, header: Placed, node: n.Func | n.Class) -> None:
        module, body = self._module, [placed.chunk for placed in header.body]
        if isinstance(node, n.Class):
            checked = check_long_class(node, header.chunk, body, module.environment)
        else:
            checked = check_long_function(node, header.chunk, body, module.environment)
        header.facts = checked.header
        for placed, facts in zip(header.body, checked.body, strict=True):
            placed.facts = facts
        for chunk, diagnostics in checked.conflicts:
            module.report(module.by_chunk[chunk].offset, diagnostics)

    def _import(self, offset: int, chunk: Chunk, statement: n.Import | n.FromImport, is_at_top: bool) -> None:
        resolved = self._module.imports[statement] = resolve_import(self._module, statement, self._load)
        found = resolved.diagnostics
        if not is_at_top:
            message = tr("Imports come before all other statements. Move this to the top.")
            found = [Diagnostic(IbciCode.DEP_003, statement.span, message, "error")]
        for name, symbol in resolved.bindings:
            _, _, earlier = self._imported.get(symbol.name, (0, None, symbol))
            if name and earlier.type != symbol.type:
                message = tr(
                    "An earlier import already names `{name}`. Rename one with `as`.", name=symbol.name
                )
                found.append(Diagnostic(IbciCode.SEM_009, name.span, message, "warning"))
            self._imported[symbol.name] = offset, name, symbol
        self._module.report(offset, [] if chunk.problems else found)

    def _check_clashes(self) -> None:
        for word, (offset, name, _) in self._imported.items():
            is_built_in = word in BUILTINS and word not in SEQUENCE_FUNCTIONS
            if name and (("first declaration", word) in self._module.environment.entries or is_built_in):
                message = tr(
                    "`{name}` is also built in. Rename the import with `as`."
                    if is_built_in
                    else "`{name}` is also declared in this file. Rename the import with `as`.",
                    name=word,
                )
                self._module.report(offset, [Diagnostic(IbciCode.SEM_009, name.span, message, "warning")])

    @cached_property
    def _class_names(self) -> set[str]:
        text = self._module.text
        found = _CLASS_NAME.finditer(text)
        return {
            one[1] for one in found if not text[text.rfind("\n", 0, one.start()) + 1 : one.start()].strip()
        }

    def _is_type(self, dotted: str) -> bool:
        first, *rest = dotted.split(".")
        if not rest and (first in KEYWORD_TYPES or first in self._class_names):
            return True
        symbol = self._imported[first][2] if first in self._imported else BUILTINS.get(first)
        for name in rest:
            symbol = (
                self._module.program.exports(symbol.type.key).get(name)
                if symbol and isinstance(symbol.type, ModuleType)
                else None
            )
        return symbol is not None and isinstance(symbol.type, ClassOf)
