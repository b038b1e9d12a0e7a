"""Binds the names of one import statement."""

from collections.abc import Callable
from dataclasses import replace

from ...diagnostics import Diagnostic, did_you_mean, errors_in
from ...messages import tr
from ...project import Found
from ...text import Span
from ..catalogue.modules import ADDED_MODULES, HIDDEN_BY_PACKAGES, MODULES
from ..checking.environment import OPEN
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import UNKNOWN, ModuleType, Symbol
from .module import OPEN_MODULE, Module, ResolvedImport

MAX_DEPTH = 40
Load = Callable[[Found], str]
"""Analyses a module or plugin, and returns its description."""


def resolve_import(module: Module, statement: n.Import | n.FromImport, load: Load) -> ResolvedImport:
    resolver = _Resolver(module, load)
    resolver.read(statement)
    return resolver.result


class _Resolver:
    def __init__(self, module: Module, load: Load) -> None:
        self._program = module.program
        self._module = module.key
        self._analyse = load
        self.result = ResolvedImport()

    def _report(self, code: IbciCode, names: list[n.Name], message: str, write: str | None = None) -> None:
        self.result.diagnostics.append(
            Diagnostic(code, Span(names[0].start, names[-1].end), message, code.severity, write)
        )

    def _hides_standard_module(self, found: Found, name: str) -> bool:
        if found.kind == "package":
            # A folder named `csv` often holds only data.
            modules = self._program.project.names_in(self._module, 0, (name,))
            return name in HIDDEN_BY_PACKAGES and bool(modules)
        return found.kind != "incomplete plugin" and found.key != self._module

    def _load(self, dots: int, names: list[n.Name], place: list[n.Name]) -> Symbol | None:
        path, program = tuple(name.text for name in names), self._program
        dotted = "." * dots + ".".join(path)
        if dotted in MODULES and dotted not in ADDED_MODULES:
            return MODULES[dotted]
        found = program.project.find(self._module, dots, path)
        if dotted in MODULES and not (found and self._hides_standard_module(found, dotted)):
            return MODULES[dotted]
        if found is None:
            known = [
                *program.project.names_in(self._module, dots, path[:-1]),
                *([] if dots or len(path) > 1 else MODULES),
            ]
            file = "/".join(path) + ".ibci"
            otherwise = tr(
                "Create {file} beside this file."
                if dots == 1
                else "Create {file} in the root of the project.",
                file=file,
            )
            advice = did_you_mean(path[-1] if path else "", known, otherwise)
            meant = advice.word and ".".join([*path[:-1], advice.word][-len(place) :])
            self._report(
                IbciCode.DEP_001,
                place,
                tr("No module is named `{module}`.{advice}", module=dotted, advice=advice),
                meant,
            )
        elif found.kind == "incomplete plugin":
            self._report(
                IbciCode.DEP_001,
                place,
                tr("No module is named `{module}`. {reason}", module=dotted, reason=found.text),
            )
        elif found.kind == "outside":
            self._report(
                IbciCode.DEP_006,
                place,
                tr(
                    "`{module}` is outside the project's root, {root}. Move it inside.",
                    module=dotted,
                    root=found.text,
                ),
            )
        elif found.kind == "unreadable":
            self._report(
                IbciCode.DEP_002,
                place,
                tr("`{module}` cannot be imported. {reason}", module=dotted, reason=found.text),
            )
        elif len(program.import_stack) >= MAX_DEPTH:
            self._report(
                IbciCode.DEP_004,
                place,
                tr(
                    "Imports are nested more than {limit} deep. Import fewer modules in a row.",
                    limit=MAX_DEPTH,
                ),
            )
        else:
            doc = self._analyse(found)
            self.result.loads.append(found.key)
            if (module := program.modules.get(found.key)) and (errors := errors_in(module.diagnostics)):
                first = errors[0]
                if first.code is IbciCode.DEP_004:
                    self._report(IbciCode.DEP_004, place, first.message)
                else:
                    line = module.line_of(first.span.start)
                    self._report(
                        IbciCode.DEP_005,
                        place,
                        tr(
                            "`{module}` has errors. On its line {line}: {message}",
                            module=dotted,
                            line=line,
                            message=first.message,
                        ),
                    )
            return Symbol(path[-1] if path else dotted, "module", ModuleType(found.key, dotted), doc)
        return None

    def _bind(self, name: n.Name, symbol: Symbol | None) -> None:
        bound = replace(symbol, name=name.text) if symbol else Symbol(name.text, "variable", UNKNOWN)
        self.result.bindings.append((name, bound))
        self.result.named[name] = bound

    def read(self, statement: n.Import | n.FromImport) -> None:
        if isinstance(statement, n.FromImport):
            self._from_import(statement)
            return
        for alias in statement.aliases:
            symbol = self._load(0, alias.path, alias.path)
            if symbol:
                self.result.named[alias.path[-1]] = symbol
            if alias.rename or len(alias.path) == 1:
                self._bind(alias.rename or alias.path[0], symbol)
            else:
                self._bind(alias.path[0], symbol and self._package_of(alias.path, symbol))

    def _package_of(self, path: list[n.Name], module: Symbol) -> Symbol:
        """`import a.b` binds only `a`. Then `b` is a member of `a`."""
        for length in range(len(path) - 1, 0, -1):
            dotted = ".".join(name.text for name in path[:length])
            found = self._program.project.find(self._module, 0, tuple(dotted.split(".")))
            key = found.key if found and found.kind in ("source", "package") else f"{module}/"
            if found and found.kind == "source":
                self._analyse(found)
                self.result.loads.insert(0, key)
            self._program.submodules.setdefault(key, {})[module.name] = module
            module = self.result.named[path[length - 1]] = Symbol(
                path[length - 1].text, "module", ModuleType(key, dotted)
            )
        return module

    def _from_import(self, statement: n.FromImport) -> None:
        place = statement.module or [n.Name(statement.start, statement.end, "")]
        source = self._load(statement.dots, statement.module, place)
        key = self.result.source = source.type.key if source and isinstance(source.type, ModuleType) else None
        exports = self._program.exports(key) if key else OPEN_MODULE
        if source and statement.module:
            self.result.named[statement.module[-1]] = source
        if not statement.aliases:
            self.result.bindings += [(None, symbol) for symbol in exports.values()]
        for alias in statement.aliases:
            name = ".".join(part.text for part in alias.path)
            symbol = exports.get(name)
            path = [*statement.module, *alias.path]
            if (
                symbol is None
                and key
                and self._program.project.find(
                    self._module, statement.dots, tuple(part.text for part in path)
                )
            ):
                symbol = self._load(statement.dots, path, alias.path)
            elif symbol is None and source and OPEN not in exports:
                advice = did_you_mean(name, exports)
                self._report(
                    IbciCode.SEM_001,
                    alias.path,
                    tr("`{module}` has no `{name}`.{advice}", module=source.name, name=name, advice=advice),
                    advice.word,
                )
            if symbol:
                self.result.named[alias.path[-1]] = symbol
            self._bind(alias.rename or alias.path[-1], symbol)
