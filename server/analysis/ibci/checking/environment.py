"""A module's names, and the bookkeeping that lets an unchanged statement keep its results.

A pass over a statement sees the rest of the program only through `View.get`. If every answer that it got
is still the same, then so is its result.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from ...cancellation import check_cancelled
from ..catalogue.builtins import BUILTINS, CLASSES
from ..catalogue.modules import MODULE_MEMBERS, MODULES
from ..syntax.chunks import Chunk
from ..types import ENUM, ClassInfo, Instance, Symbol

T = TypeVar("T")
Key = tuple[str, object]
OPEN = "*"
"""The member that a module has if not all its members are known."""


@dataclass
class Environment:
    module: str
    entries: dict[Key, object] = field(default_factory=dict)
    elsewhere: Callable[[Key], object] = lambda _: None
    """Answers for other modules."""

    def get(self, key: Key) -> object:
        found = self.entries.get(key)
        return self.elsewhere(key) if found is None else found


class View:
    """Records what is read, and holds back what is written."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.module = environment.module
        self.reads: dict[Key, object] = {}
        self.writes: dict[Key, object] = {}

    def get(self, key: Key) -> Any:
        if key in self.writes:
            return self.writes[key]
        return self.reads.setdefault(key, self._environment.get(key))

    def own(self, name: str) -> Symbol | None:
        return cast(Symbol | None, self.get(("name", name)))

    def symbol(self, name: str) -> Symbol | None:
        return self.own(name) or BUILTINS.get(name) or MODULES.get(name)

    def define(self, symbol: Symbol) -> None:
        self.writes["name", symbol.name] = symbol

    def may_be_lost(self, name: str) -> bool:
        """Whether a broken line or import may have been meant to declare it."""
        return bool(self.get(("lost", name)) or self.get(("lost", OPEN)))

    def export(self, module: str, name: str) -> Symbol | None:
        if module in MODULE_MEMBERS:
            return MODULE_MEMBERS[module].get(name)
        return cast(Symbol | None, self.get(("export", (module, name))))

    def suggestions(self, module: str) -> list[str]:
        """Another module's names, for "did you mean"."""
        return list(MODULE_MEMBERS.get(module) or self.get(("names", module)) or ())

    def names_near(self, word: str) -> list[str]:
        """This module's names; in a large one, only those around the word in the alphabet."""
        return list(self.get(("names near", (self.module, word))))

    def class_info(self, instance: Instance) -> ClassInfo:
        return (
            CLASSES.get(instance)
            or self.get(("class", instance))
            or ClassInfo(instance, None, (), is_open=True)
        )

    def define_class(self, info: ClassInfo) -> None:
        self.writes["class", info.type] = info

    def lineage(self, instance: Instance | None) -> Iterator[ClassInfo]:
        """The class, then its ancestors."""
        seen = set()
        while instance and instance not in seen:
            seen.add(instance)
            yield (info := self.class_info(instance))
            instance = info.parent

    def member(self, instance: Instance | None, name: str) -> Symbol | None:
        return next(filter(None, (info.member(name) for info in self.lineage(instance))), None)

    def is_open(self, instance: Instance) -> bool:
        return any(info.is_open for info in self.lineage(instance))

    def descends(self, instance: Instance, ancestor: Instance) -> bool:
        return any(info.type == ancestor for info in self.lineage(instance))

    def is_enum(self, instance: Instance) -> bool:
        return instance != ENUM and self.descends(instance, ENUM)


@dataclass(frozen=True)
class _Memo(Generic[T]):
    reads: tuple[tuple[Key, object], ...]
    writes: dict[Key, object]
    result: T


# No other module answers for these.
_OWN = ("name", "lost")


def _reads_the_same(reads: tuple[tuple[Key, object], ...], environment: Environment) -> bool:
    # A plain loop, as every keystroke runs it for every statement of the file.
    entries = environment.entries
    for key, then in reads:
        now = entries.get(key)
        if now is None and key[0] not in _OWN:
            now = environment.elsewhere(key)
        if now is not then and now != then:
            return False
    return True


def remembered(chunk: Chunk, name: str, environment: Environment, work: Callable[[View], T]) -> T:
    check_cancelled()
    memo = cast("_Memo[T] | None", chunk.memos.get(name))
    if memo is None or not _reads_the_same(memo.reads, environment):
        view = View(environment)
        result = work(view)
        memo = chunk.memos[name] = _Memo(tuple(view.reads.items()), view.writes, result)
    if memo.writes:
        environment.entries.update(memo.writes)
    return memo.result
