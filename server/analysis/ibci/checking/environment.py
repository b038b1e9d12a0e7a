"""A module's names, and the bookkeeping that lets an unchanged statement keep its results.

A pass over a statement sees the rest of the program only through `View.get`. If every answer that it got
is still the same, then so is its result.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from ...cancellation import check_cancelled
from ..catalogue.builtins import BUILTINS, CLASSES, SEQUENCE_FUNCTIONS
from ..catalogue.modules import HIDDEN_BY_PACKAGES, MODULE_MEMBERS, MODULES
from ..syntax.chunks import Chunk
from ..types import ENUM, ClassInfo, Instance, Symbol

T = TypeVar("T")
Key = tuple[str, object]
OPEN = "*"
"""The member that a module has if not all its members are known."""
CLASS_KINDS = ("parent", "is complete", "member names", "required fields")
"""The kinds of key whose second part is a class."""


@dataclass
class Environment:
    module: str
    entries: dict[Key, object] = field(default_factory=dict)
    elsewhere: Callable[[Key], object] = lambda _: None
    """Looks up the keys that are not in `entries`, such as those of other modules."""
    own_kinds: tuple[str, ...] = ("name", "lost")
    """The kinds of key that `elsewhere` never knows."""

    def get(self, key: Key) -> object:
        found = self.entries.get(key)
        return self.elsewhere(key) if found is None and key[0] not in self.own_kinds else found


def _required_fields(info: ClassInfo) -> tuple[str, ...]:
    return tuple(member.name for member in info.members if member.kind == "field" and not member.has_default)


class View:
    """Records each read, and keeps the writes until they are applied."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.module = environment.module
        self.reads: dict[Key, object] = {}
        self.writes: dict[Key, object] = {}

    def get(self, key: Key) -> Any:
        if key in self.writes:
            return self.writes[key]
        return self.reads.setdefault(key, self._environment.get(key))

    def commit(self) -> None:
        """Applies the writes to the environment."""
        self._environment.entries.update(self.writes)

    def own(self, name: str) -> Symbol | None:
        return cast(Symbol | None, self.get(("name", name)))

    def symbol(self, name: str) -> Symbol | None:
        if own := self.own(name):
            return own
        # An `import *` whose names are not known may bring the program's own `max` or `csv`.
        if (name in SEQUENCE_FUNCTIONS or name in HIDDEN_BY_PACKAGES) and self.may_be_lost(name):
            return None
        return BUILTINS.get(name) or MODULES.get(name)

    def define(self, symbol: Symbol) -> None:
        self.writes["name", symbol.name] = symbol

    def may_be_lost(self, name: str) -> bool:
        """Says whether a broken line or import may have been meant to declare the name."""
        return bool(self.get(("lost", name)) or self.get(("lost", OPEN)))

    def export(self, module: str, name: str) -> Symbol | None:
        if module in MODULE_MEMBERS:
            return MODULE_MEMBERS[module].get(name)
        return cast(Symbol | None, self.get(("export", (module, name))))

    def suggestions(self, module: str) -> list[str]:
        """Returns another module's names, for spelling suggestions."""
        return list(MODULE_MEMBERS.get(module) or self.get(("names", module)) or ())

    def names_near(self, word: str) -> list[str]:
        """Returns this module's names. In a large module, only those that sort near the word."""
        return list(self.get(("names near", (self.module, word))))

    def define_class(self, info: ClassInfo) -> None:
        """Stores each part under its own key, so that a changed member affects only the code that uses it."""
        instance, members = info.type, info.members
        self.writes["parent", instance] = info.parent or False
        self.writes["is complete", instance] = not info.is_open
        self.writes["member names", instance] = tuple(dict.fromkeys(member.name for member in members))
        self.writes["required fields", instance] = _required_fields(info)
        for member in reversed(members):
            check_cancelled()
            self.define_member(instance, member)

    def define_member(self, instance: Instance, member: Symbol) -> None:
        self.writes["member", (instance.module, instance.path, member.name)] = member

    def parent(self, instance: Instance) -> Instance | None:
        return CLASSES[instance].parent if not instance.module else self.get(("parent", instance)) or None

    def own_member(self, instance: Instance, name: str) -> Symbol | None:
        """Returns a member that the class declares itself."""
        if not instance.module:
            return CLASSES[instance].member(name)
        return cast(Symbol | None, self.get(("member", (instance.module, instance.path, name))))

    def own_member_names(self, instance: Instance) -> tuple[str, ...]:
        if not instance.module:
            return tuple(member.name for member in CLASSES[instance].members)
        return self.get(("member names", instance)) or ()

    def required_fields(self, instance: Instance) -> list[Symbol]:
        """Returns the fields that the class declares itself without a default."""
        if not instance.module:
            names = _required_fields(CLASSES[instance])
        else:
            names = self.get(("required fields", instance)) or ()
        return [field for name in names if (field := self.own_member(instance, name))]

    def lineage(self, instance: Instance | None) -> Iterator[Instance]:
        """Yields the class, and then its ancestors."""
        seen = set()
        while instance and instance not in seen:
            seen.add(instance)
            yield instance
            instance = self.parent(instance)

    def member(self, instance: Instance | None, name: str) -> Symbol | None:
        return next(filter(None, (self.own_member(one, name) for one in self.lineage(instance))), None)

    def is_open(self, instance: Instance) -> bool:
        """Says whether the class may have members that are not known, because a part of it is broken."""
        return any(one.module and not self.get(("is complete", one)) for one in self.lineage(instance))

    def descends(self, instance: Instance, ancestor: Instance) -> bool:
        return ancestor in self.lineage(instance)

    def is_enum(self, instance: Instance) -> bool:
        return instance != ENUM and self.descends(instance, ENUM)


@dataclass(frozen=True)
class _Memo(Generic[T]):
    reads: tuple[tuple[Key, object], ...]
    writes: dict[Key, object]
    result: T


def _reads_the_same(reads: tuple[tuple[Key, object], ...], environment: Environment) -> bool:
    # This is a plain loop for speed: every keystroke runs it for every statement of the file.
    entries = environment.entries
    for key, then in reads:
        now = entries.get(key)
        if now is None and key[0] not in environment.own_kinds:
            now = environment.elsewhere(key)
        if now is not then and now != then:
            return False
    return True


def memoized(chunk: Chunk, name: str, environment: Environment, work: Callable[[View, Chunk], T]) -> T:
    """Runs a pass over a chunk, or reuses its last result if all that it read is unchanged."""
    check_cancelled()
    memo: _Memo[T] | None = chunk.memos.get(name)
    if memo is None or not _reads_the_same(memo.reads, environment):
        view = View(environment)
        result = work(view, chunk)
        memo = chunk.memos[name] = _Memo(tuple(view.reads.items()), view.writes, result)
    if memo.writes:
        environment.entries.update(memo.writes)
    return memo.result
