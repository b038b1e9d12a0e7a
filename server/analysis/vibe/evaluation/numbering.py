"""Remembers which items were skipped, so that `zip` still pairs each item with its own partner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod

from ...diagnostics import listed
from ...messages import tr
from ..values import StepError


@dataclass(frozen=True)
class Numbering:
    """The places that a value's items would have if no item had been skipped."""

    total: int
    places: Sequence[int]
    skipped_in: frozenset[str] = frozenset()
    """The steps that left the gaps in `places`."""
    untraceable: frozenset[str] = frozenset()
    """The steps that skipped items before the list was sorted or filtered, and so numbered afresh."""

    @staticmethod
    def whole(count: int) -> "Numbering":
        return Numbering(count, range(count))

    def afresh(self, count: int) -> "Numbering":
        return Numbering(count, range(count), untraceable=self.untraceable | self.skipped_in)

    def first(self, count: int, step: str) -> "Numbering":
        """The items after the first `count` are treated as skipped."""
        if not self.places[count:]:
            return self
        return replace(self, places=self.places[:count], skipped_in=self.skipped_in | {step})

    def without(self, indexes: Iterable[int], step: str) -> "Numbering":
        if not (skipped := set(indexes)):
            return self
        places = [place for index, place in enumerate(self.places) if index not in skipped]
        return replace(self, places=places, skipped_in=self.skipped_in | {step})

    @property
    def is_whole(self) -> bool:
        return not (self.skipped_in or self.untraceable)


def _combined(total: int, places: Sequence[int], parts: Sequence[Numbering]) -> Numbering:
    skipped_in = frozenset(step for part in parts for step in part.skipped_in)
    return Numbering(
        total, places, skipped_in, frozenset(step for part in parts for step in part.untraceable)
    )


def of_combinations(parts: Sequence[Numbering]) -> Numbering:
    """The first part varies slowest."""
    total = prod(part.total for part in parts)
    if not any(part.skipped_in for part in parts):
        return _combined(total, range(total), parts)
    # With an empty part there is no combination, however long the other parts are.
    places = [0] if all(part.places for part in parts) else []
    for part in parts:
        places = [outer * part.total + inner for outer in places for inner in part.places]
    return _combined(total, places, parts)


def of_pairs(parts: dict[str, Numbering]) -> Numbering:
    """Keeps the places that every part has. Raises if the parts do not belong together."""
    (first_name, first), *others = parts.items()
    for name, other in others:
        if steps := first.untraceable ^ other.untraceable:
            raise StepError(
                tr(
                    "`zip` cannot pair `{first_name}` with `{other_name}`: {steps} skipped items, and the "
                    "rest "
                    "were then sorted, filtered or cut differently. Pair the lists first.",
                    first_name=first_name,
                    other_name=name,
                    steps=listed(sorted(steps), "and"),
                )
            )
        if first.total != other.total:
            remark = "" if first.is_whole and other.is_whole else tr(", skipped items included")
            raise StepError(
                tr(
                    "`zip` needs lists of one length, but `{first_name}` has {first_count:,} and "
                    "`{other_name}` has "
                    "{other_count:,}{remark}. Check their `mods` and `each`.",
                    first_name=first_name,
                    first_count=first.total,
                    other_name=name,
                    other_count=other.total,
                    remark=remark,
                )
            )
    shared = set(first.places).intersection(*(other.places for _, other in others))
    return _combined(first.total, sorted(shared), list(parts.values()))
