"""Analyses one file: imports, declarations, bodies, then intents. Each pass keeps what still holds."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, cast

from ...cancellation import check_cancelled
from ...diagnostics import Diagnostic
from ...lazy import cached_property
from ...text import Span
from ..catalogue.builtins import BUILTINS
from ..checking.context import CheckContext, Facts
from ..checking.definitions import first_symbols
from ..checking.environment import OPEN, Environment, Key, View, remembered
from ..checking.scopes import bound_names, declared_names, names_in_handlers
from ..checking.statements import check_chunk
from ..checking.type_names import class_info_of
from ..codes import IbciCode
from ..flow.intent_checks import check_intents
from ..syntax import nodes as n
from ..syntax.chunks import Chunk, chunks_of
from ..types import ANY, AUTO, ClassOf, Instance, ModuleType, Symbol
from .imports import Importer

if TYPE_CHECKING:
    from .program import Program

_CLASS_NAME = re.compile(r"class[ \t]+(\w+)")
_KEYWORD_TYPES = ("None", "fn", "auto")


@dataclass
class Placed:
    offset: int
    chunk: Chunk
    facts: Facts = field(default_factory=Facts)


@dataclass(frozen=True)
class Definition:
    module: Module
    placed: Placed
    node: n.Statement


@dataclass(frozen=True)
class _Outline:
    """What a top-level statement adds to the module, by its syntax alone."""

    statements: list[n.Statement]
    """Those that declare something."""
    defaults: dict[Key, object]
    """Entries for the environment, which an earlier statement's override."""
    bound: dict[Key, object]
    """The same for names that are not declared, which any declaration overrides."""


def _outline(chunk: Chunk, module: str) -> _Outline:
    check_cancelled()
    if "outline" not in chunk.memos:
        statements = list(n.statements_in(chunk.statements))
        in_handlers = names_in_handlers(statements)
        defaults: dict[Key, object] = {("lost", name): True for name in chunk.lost_names}
        bound: dict[Key, object] = {}
        for statement in statements:
            for name in declared_names(statement):
                is_class = isinstance(statement, n.Class)
                symbol = (
                    Symbol(name.text, "class", ClassOf(Instance(module, name.text)))
                    if is_class
                    else Symbol(name.text, "variable", AUTO)
                )
                defaults.setdefault(("name", name.text), symbol)
                (bound if name in in_handlers else defaults).setdefault(
                    ("first declaration", name.text), name
                )
            for name in bound_names(statement):
                bound.setdefault(("name", name.text), Symbol(name.text, "variable", ANY, is_declared=False))
            outside = (
                name
                for name in (*declared_names(statement), *bound_names(statement))
                if name not in in_handlers
            )
            defaults |= {("outside handlers", name.text): True for name in outside}
        chunk.memos["outline"] = _Outline(
            [statement for statement in statements if declared_names(statement)], defaults, bound
        )
    return cast(_Outline, chunk.memos["outline"])


def _declare(chunk: Chunk, statements: list[n.Statement], view: View) -> None:
    context = CheckContext(view, chunk)
    with context.quietly():
        for statement in statements:
            for name, symbol in zip(
                declared_names(statement), first_symbols(context, statement), strict=True
            ):
                if view.get(("first declaration", name.text)) is name:
                    view.define(symbol)
                    if isinstance(statement, n.Class):
                        view.define_class(class_info_of(context, statement, name.text))


class Module:
    """`text` has LF line ends and no BOM."""

    def __init__(self, program: Program, key: str, text: str) -> None:
        self.program = program
        self.key = key
        self.text = text
        self.environment = Environment(key, elsewhere=program.answer)
        self.placed: list[Placed] = []
        self.diagnostics: list[Diagnostic] = []
        self.importers: dict[n.Statement, Importer] = {}
        self._imported: dict[str, tuple[int, n.Name | None, Symbol]] = {}
        self._sorted_names: tuple[int, list[str]] = (0, [])

    def analyse(self, earlier: Sequence[Chunk], predefined: Sequence[Symbol] = ()) -> None:
        entries = self.environment.entries
        self._read(earlier)
        outlines = [_outline(placed.chunk, self.key) for placed in self.placed]
        for outline in reversed(outlines):
            entries.update(outline.bound)
        for symbol in (*predefined, *(symbol for _, _, symbol in self._imported.values())):
            entries["lost" if symbol.name == OPEN else "name", symbol.name] = symbol
        for outline in reversed(outlines):
            entries.update(outline.defaults)
        for placed, outline in zip(self.placed, outlines, strict=True):
            if outline.statements:
                remembered(
                    placed.chunk,
                    "declarations",
                    self.environment,
                    partial(_declare, placed.chunk, outline.statements),
                )
        for placed in self.placed:
            placed.facts = remembered(
                placed.chunk, "facts", self.environment, partial(check_chunk, chunk=placed.chunk)
            )
            if placed.chunk.problems or placed.facts.diagnostics:
                self.report(placed.offset, [*placed.chunk.problems, *placed.facts.diagnostics])
        self._check_clashes()
        check_intents(self)
        self.diagnostics = sorted(dict.fromkeys(self.diagnostics), key=lambda diagnostic: diagnostic.span)

    def report(self, offset: int, found: Sequence[Diagnostic]) -> None:
        for one in found:
            span = Span(one.span.start + offset, one.span.end + offset)
            self.diagnostics.append(replace(one, span=span))

    def _read(self, earlier: Sequence[Chunk]) -> None:
        """Imports are resolved as they are met, since the names that they bring decide what is a cast."""
        is_at_top = True
        for offset, chunk in chunks_of(self.text, self._is_type, earlier):
            self.placed.append(Placed(offset, chunk))
            for statement in chunk.statements:
                if isinstance(statement, n.Import | n.FromImport):
                    self._import(offset, chunk, statement, is_at_top)
                elif not chunk.problems:
                    is_at_top = False

    def _import(self, offset: int, chunk: Chunk, statement: n.Import | n.FromImport, is_at_top: bool) -> None:
        importer = self.importers[statement] = Importer(self.program, self.key)
        importer.read(statement)
        found = importer.diagnostics
        if not is_at_top:
            found = [
                Diagnostic(
                    IbciCode.DEP_003,
                    statement.span,
                    "Imports come before all other statements. Move this to the top.",
                    "error",
                )
            ]
        for name, symbol in importer.bindings:
            _, _, earlier = self._imported.get(symbol.name, (0, None, symbol))
            if name and earlier.type != symbol.type:
                message = f"An earlier import already names `{symbol.name}`. Rename one with `as`."
                found.append(Diagnostic(IbciCode.SEM_009, name.span, message, "warning"))
            self._imported[symbol.name] = offset, name, symbol
        self.report(offset, [] if chunk.problems else found)

    def _check_clashes(self) -> None:
        for word, (offset, name, _) in self._imported.items():
            if name and (("first declaration", word) in self.environment.entries or word in BUILTINS):
                message = (
                    f"`{word}` is also {'built in' if word in BUILTINS else 'declared in this file'}. "
                    "Rename the import with `as`."
                )
                self.report(offset, [Diagnostic(IbciCode.SEM_009, name.span, message, "warning")])

    @cached_property
    def _class_names(self) -> set[str]:
        found = _CLASS_NAME.finditer(self.text)
        return {
            one[1]
            for one in found
            if not self.text[self.text.rfind("\n", 0, one.start()) + 1 : one.start()].strip()
        }

    def _is_type(self, dotted: str) -> bool:
        first, *rest = dotted.split(".")
        if not rest and (first in _KEYWORD_TYPES or first in self._class_names):
            return True
        symbol = self._imported[first][2] if first in self._imported else BUILTINS.get(first)
        for name in rest:
            symbol = (
                self.program.exports(symbol.type.key).get(name)
                if symbol and isinstance(symbol.type, ModuleType)
                else None
            )
        return symbol is not None and isinstance(symbol.type, ClassOf)

    @property
    def view(self) -> View:
        return View(self.environment)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """By path: `name`, `Class.member`, `function.inner`."""
        found: dict[str, Definition] = {}
        for placed in self.placed:
            blocks = [("", placed.chunk.statements)]
            for prefix, block in blocks:
                for statement in n.statements_in(block):
                    for name in declared_names(statement):
                        found.setdefault(prefix + name.text, Definition(self, placed, statement))
                    if isinstance(statement, n.Func | n.Class):
                        blocks.append((f"{prefix}{statement.name.text}.", statement.body))
        return found

    def symbols(self) -> dict[str, Symbol]:
        entries = self.environment.entries.items()
        return {
            str(name): symbol
            for (kind, name), symbol in entries
            if kind == "name" and isinstance(symbol, Symbol)
        }

    def sorted_names(self) -> list[str]:
        """Also while it is being analysed: entries are only ever added."""
        if self._sorted_names[0] != len(self.environment.entries):
            self._sorted_names = len(self.environment.entries), sorted(self.symbols())
        return self._sorted_names[1]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def line_of(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    @cached_property
    def homes(self) -> dict[Chunk, Placed]:
        return {placed.chunk: placed for placed in self.placed}

    def placed_at(self, offset: int) -> Placed | None:
        index = bisect_right(self.placed, offset, key=lambda placed: placed.offset)
        return self.placed[index - 1] if index else None

    def walk(self) -> Iterator[tuple[Placed, n.Node]]:
        for placed in self.placed:
            for statement in placed.chunk.statements:
                yield from ((placed, node) for node in statement.walk())
