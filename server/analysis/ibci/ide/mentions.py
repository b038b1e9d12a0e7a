"""Lists every name in a module with the symbol that it refers to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ...features import Kind, Mention, Referent
from ...messages import tr
from ...text import Span
from ..catalogue.builtins import CLASSES, METHODS, PROTOCOLS
from ..checking.members import function_of
from ..checking.scopes import assigned_names, bound_names, declared_names
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..types import ClassOf, Function, Instance, ModuleType, Symbol, Type, is_dynamic
from .outline import Locate

Role = Literal["definition", "write", "read"]

_KINDS: dict[str, Kind] = {"loop variable": "variable", "module": "namespace", "field": "property"}
_BUILT_IN_MEMBERS = {name for methods in METHODS.values() for name in methods} | {
    member.name for info in CLASSES.values() for member in info.members
}


def is_protocol(name: str) -> bool:
    return name in PROTOCOLS or name in ("len", "to_bool", "cast_to") or name[:2] == name[-2:] == "__"


def _kind(symbol: Symbol | None) -> Kind:
    match symbol and symbol.kind:
        case "parameter" | "function" | "class" | "method" as kind:
            return kind
    return _KINDS.get(symbol.kind, "variable") if symbol else "property"


def _of_module(type_: ModuleType) -> Referent:
    name = type_.name.rpartition(".")[2]
    home = type_.key if type_.key != type_.name else ""
    return Referent(
        name, home, "module", "project", tr("`{name}` is a module. Rename its file instead.", name=name)
    )


def _of_export(module: Module, key: str, name: str, seen: frozenset[str] = frozenset()) -> Referent:
    if other := module.program.modules.get(key):
        return _of_global(other, name, seen)
    if key in module.program.plugins:
        return Referent(name, key, None, "project", tr("`{name}` belongs to a Python plugin.", name=name))
    return Referent(name, scope=key)


def _of_global(module: Module, name: str, seen: frozenset[str] = frozenset()) -> Referent:
    """An imported name refers to the symbol in its source module, unless `as` renames it."""
    if module.key in seen:
        return Referent(name)
    is_declared = ("first declaration", name) in module.environment.entries
    for statement, resolved in reversed(module.imports.items()) if not is_declared else ():
        assert isinstance(statement, n.Import | n.FromImport)
        for node, symbol in (binding for binding in resolved.bindings if binding[1].name == name):
            if node and any(alias.rename is node for alias in statement.aliases):
                return Referent(name, module.key, None, "project")
            if isinstance(symbol.type, ModuleType):
                return _of_module(symbol.type)
            return _of_export(module, resolved.source or "", name, seen | {module.key})
    is_own = ("name", name) in module.environment.entries
    return Referent(name, module.key, None, "project") if is_own else Referent(name)


def _of_member(module: Module, owner: Type | None, name: str) -> Referent:
    instance = owner.instance if isinstance(owner, ClassOf) else owner
    if isinstance(instance, ModuleType):
        symbol = module.program.exports(instance.key).get(name)
        is_submodule = symbol and symbol is module.program.submodules.get(instance.key, {}).get(name)
        if symbol and is_submodule and isinstance(symbol.type, ModuleType):
            return _of_module(symbol.type)
        return _of_export(module, instance.key, name)
    # An override counts as the same symbol as the method that it overrides.
    lineage = module.view.lineage(instance) if isinstance(instance, Instance) else ()
    if homes := [one for one in lineage if module.view.own_member(one, name)]:
        referent = Referent(name, homes[-1].module, homes[-1].path, "member" if homes[-1].module else "file")
        if module.view.is_enum(homes[-1]):
            return replace(
                referent,
                why_fixed=tr("A model is asked for an enum's members by name, so prompts would change."),
            )
        return replace(
            referent,
            why_fixed=tr("The language calls `{name}` by that name.", name=name) if is_protocol(name) else "",
        )
    if instance is None or isinstance(instance, Instance) or is_dynamic(instance):
        why_fixed = (
            tr("`{name}` may be a built-in member here.", name=name) if name in _BUILT_IN_MEMBERS else ""
        )
        return Referent(name, "", "unknown", "any member", why_fixed)
    return Referent(name, scope=str(instance))


def _of_parameter(module: Module, origin: tuple[str, str], name: str) -> Referent:
    """A call in any file may name a parameter. An override shares it with the method that it overrides."""
    home, path = origin
    owner, _, method = path.rpartition(".")
    if home and owner and method != "__init__":
        for ancestor in module.view.lineage(Instance(home, owner)):
            if ancestor.module and module.view.own_member(ancestor, method):
                home, path = ancestor.module, f"{ancestor.path}.{method}"
    return Referent(name, home, ("parameter", path), "project" if home else "file")


def _of_argument(module: Module, callee: Type | None, name: str) -> Referent | None:
    function = function_of(module.view, callee) if callee else None
    if function and function.origin:
        return _of_parameter(module, function.origin, name)
    # The automatic constructor takes the fields.
    return _of_member(module, callee, name) if isinstance(callee, ClassOf) else None


class _Reader:
    """Collects the mentions in one chunk. A parent node decides the role of the names below it."""

    def __init__(self, module: Module, placed: Placed, locate: Locate) -> None:
        self._locate = locate
        self._module = module
        self._placed = placed
        self._facts = placed.facts
        self._roles: dict[n.Name, Role] = {}
        self._owners: dict[n.Name, Type | None] = {}
        self._callees: dict[n.Name, Type | None] = {}
        """The type of what is called, for the name of each named argument."""
        self._imported: dict[n.Name, tuple[Referent, Symbol]] = {}

    def _note_members(self, body: list[n.Statement], owner: Type | None) -> None:
        self._owners |= {name: owner for statement in body for name in declared_names(statement)}

    def mentions(self) -> Iterator[Mention]:
        header, definition = self._placed.header, self._placed.long_definition
        if header and isinstance(definition, n.Class):
            self._note_members(self._placed.chunk.statements, header.facts.types.get(definition))
        for node in (node for statement in self._placed.chunk.statements for node in statement.walk()):
            if not isinstance(node, n.Name):
                self._note(node)
            elif node.text and (referent := self._referent(node)):
                symbol = self._imported[node][1] if node in self._imported else self._facts.symbols.get(node)
                span = self._locate(self._placed, Span(node.end - len(node.text), node.end))
                yield Mention(span, referent, _kind(symbol), self._roles.get(node, "read"))

    def _note(self, node: n.Node) -> None:
        if isinstance(node, n.Statement):
            self._roles |= dict.fromkeys(bound_names(node), "write")
            self._roles |= dict.fromkeys(declared_names(node), "definition")
        match node:
            case n.Assign(target=n.Attribute(name=name)) | n.Update(target=n.Attribute(name=name)):
                self._roles[name] = "write"
            case n.Update():
                self._roles |= dict.fromkeys(assigned_names(node.target), "write")
            case n.Definition() | n.Lambda():
                self._roles |= {typed.name: "definition" for typed in node.parameters}
            case n.Class():
                self._note_members(node.body, self._facts.types.get(node))
            case n.Attribute():
                self._owners[node.name] = self._facts.types.get(node.owner)
            case n.Call():
                self._callees |= {one.name: self._facts.types.get(node.callee) for one in node.named}
            case n.TypeName():
                for owner, name in zip(node.path, node.path[1:], strict=False):
                    self._owners[name] = (
                        self._facts.symbols[owner].type if owner in self._facts.symbols else None
                    )
            case n.Import() | n.FromImport() if node in self._module.imports:
                self._note_import(node)

    def _note_import(self, statement: n.Import | n.FromImport) -> None:
        resolved = self._module.imports[statement]
        renames = {alias.rename for alias in statement.aliases}
        for name, symbol in resolved.named.items():
            if name in renames:
                self._roles[name] = "definition"
                referent = _of_global(self._module, name.text)
            elif isinstance(symbol.type, ModuleType):
                referent = _of_module(symbol.type)
            else:
                referent = _of_export(self._module, resolved.source or "", name.text)
            self._imported[name] = referent, symbol

    def _referent(self, name: n.Name) -> Referent | None:
        if name in self._imported:
            return self._imported[name][0]
        if name in self._owners:
            return _of_member(self._module, self._owners[name], name.text)
        if name in self._callees:
            return _of_argument(self._module, self._callees[name], name.text)
        variable = self._facts.variables.get(name)
        if variable is None:
            return None
        if variable.owner is None:
            return _of_global(self._module, name.text)
        home = self._placed.home_of(variable.owner)
        function = home.facts.types.get(variable.owner)
        is_parameter = variable.symbol.kind == "parameter" and name.text != "self"
        if is_parameter and isinstance(function, Function) and function.origin:
            return _of_parameter(self._module, function.origin, name.text)
        # The owner is a part of the scope, because every method has a `self` that nothing declares.
        scope = home.offset + variable.owner.start, self._placed.declaration_offset(variable)
        return Referent(
            name.text,
            self._module.key,
            scope,
            why_fixed=tr("`self` has to keep its name.") if name.text == "self" else "",
        )


def mentions_in(module: Module, locate: Locate) -> list[Mention]:
    """Returns the mentions in source order."""
    found: list[Mention] = []
    for placed in module.placed:
        distinct = dict.fromkeys(_Reader(module, placed, locate).mentions())
        found += sorted(distinct, key=lambda mention: (mention.span.start, mention.span.end))
    return found
