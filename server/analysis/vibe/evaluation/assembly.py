"""Builds the items that a step sends or runs from the step's values. Runs and previews both use it."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from ...images import IMAGE_TYPES
from ...messages import joined, tr
from ...text import trim
from ..shell.script import fill_command
from ..syntax.model import Each, Step
from ..syntax.template import Template
from ..values import UNIT_SEPARATOR, Unknown, Value, as_text, check_size, cut, items_of, merged
from .candidates import Outcome, Winner
from .numbering import Numbering, of_combinations, of_pairs

Piece = str | Unknown

# All prefixes are searched in one pass, because one image's base64 may contain another type's prefix.
_IMAGE = re.compile(rf"(?:{'|'.join(IMAGE_TYPES)})[\w+/-]*=*", re.ASCII)


@dataclass(frozen=True)
class Item:
    text: str
    images: tuple[str, ...] = ()
    holes: tuple[str, ...] = ()
    system: str | None = None
    """The step's own system message, if it has one."""


def _known_pieces(value: Value, separator: str) -> list[str]:
    if isinstance(value, tuple) and separator == UNIT_SEPARATOR:
        return list(value) or [""]
    pieces: list[str] = []
    for item in items_of(value) or ("",):
        first, *rest = cut(item, separator)
        # Only the separator ends a piece. At the end of a list item, the piece continues on a new line.
        pieces += [f"{pieces.pop()}\n{first}" if pieces else first, *rest]
    return pieces[:-1] if len(pieces) > 1 and not pieces[-1] else pieces


def _is_by_line(winner: Winner) -> bool:
    return winner.each is not None and winner.each.split == "\n"


def _all_pieces_of(winner: Winner, value: Unknown) -> str:
    source = (value.source or winner.name).partition(" | ")[0]
    return tr("lines of {source}" if _is_by_line(winner) else "items of {source}", source=source)


def _pieces(winner: Winner) -> Sequence[Piece]:
    value, each = winner.value, winner.each
    if each is None or not each.split:
        return [value if isinstance(value, Unknown) else as_text(value)]
    if isinstance(value, Unknown):
        source = value.source or winner.name
        label = tr("one line of {source}" if _is_by_line(winner) else "one item of {source}", source=source)
        return [Unknown.named(label)]
    return items_of(value) if each.is_by_item else _known_pieces(value, each.split)


def _numbering(winner: Winner, count: int | None, earlier: Mapping[str, Numbering]) -> Numbering | None:
    """Follows an earlier step's items through `mods`. `count` is None if the value is not cut into pieces."""
    source = earlier.get(winner.candidate.tag or "") if winner.candidate else None
    if source is None or winner.candidate is None:
        return None
    count = len(source.places) if count is None else count
    is_reordered = any(call.operator.reorders for call in winner.candidate.calls)
    return source.afresh(count) if is_reordered or count != len(source.places) else source


def _filled(template: Template, chosen: dict[str, Piece]) -> list[Piece]:
    return [part if isinstance(part, str) else chosen[part.name] for part in template.parts]


def _images_apart(text: str) -> tuple[str, tuple[str, ...]]:
    found = _IMAGE.findall(text)
    images = tuple(image for prefix in IMAGE_TYPES for image in found if image.startswith(prefix))
    return trim(_IMAGE.sub("", text)), images


class Items:
    """Every combination of the winning candidates' pieces, or their pairs if the step has `zip`.

    The first candidate varies slowest. Each item is built only when it is needed.
    """

    def __init__(
        self, step: Step, winners: list[Winner], earlier: Mapping[str, Numbering], limit: int | None = None
    ) -> None:
        """`earlier` has an entry for each step whose result lacks skipped items."""
        self._step = step
        self.winners = winners
        self._pieces = {winner.name: _pieces(winner) for winner in winners}
        self._fanned = [winner for winner in winners if winner.each]
        self._earlier = earlier
        self._numberings = {one.name: self._numbering_of(one) for one in self._fanned}
        known = [one.name for one in self._fanned if not isinstance(one.value, Unknown)]
        self._paired = known if step.is_zipped else []
        self._pairs = (
            of_pairs({name: self._numberings[name] for name in self._paired}) if self._paired else None
        )
        if self._pairs:
            self._drop_unpaired(set(self._pairs.places))
        self.full_count = len(self._pairs.places) if self._pairs else prod(map(len, self._pieces.values()))
        """The number of items without the limit."""
        self.count = min(self.full_count, limit or self.full_count)

    def _numbering_of(self, winner: Winner) -> Numbering:
        count = len(self._pieces[winner.name])
        return _numbering(winner, count, self._earlier) or Numbering.whole(count)

    def _drop_unpaired(self, shared: set[int]) -> None:
        for name in self._paired:
            numbered = zip(self._numberings[name].places, self._pieces[name], strict=True)
            self._pieces[name] = [piece for place, piece in numbered if place in shared]

    def numbering_without(self, skipped: Iterable[int]) -> dict[str, Numbering]:
        """Returns this step's entry for `earlier`, if it needs one."""
        if self._fanned:
            numbering = self._pairs or of_combinations(list(self._numberings.values()))
            numbering = numbering.first(self.count, self._step.name).without(skipped, self._step.name)
        else:
            numbering = self._passed_on() or Numbering.whole(1)
        return {} if numbering.is_whole else {self._step.name: numbering}

    def _passed_on(self) -> Numbering | None:
        """A `value` step that places only one name hands that value's items on."""
        placed = {placeholder.name for placeholder in self._step.template.placeholders}
        if self._step.run != "value" or len(placed) != 1:
            return None
        winner = next(winner for winner in self.winners if winner.name in placed)
        return _numbering(winner, None, self._earlier)

    @property
    def is_count_known(self) -> bool:
        return not any(isinstance(winner.value, Unknown) for winner in self._fanned)

    @property
    def repeats(self) -> str:
        """Describes the number of items in words, for when only a run can count them."""
        unknown = [one for one in self._fanned if isinstance(one.value, Unknown)]
        counts = (
            _all_pieces_of(one, one.value)
            if isinstance(one.value, Unknown)
            else f"{len(self._pieces[one.name]):,}"
            for one in (unknown[:1] if self._step.is_zipped else self._fanned)
        )
        return joined(" × ", counts)

    @property
    def total_size(self) -> int:
        """The length of all items together, found without building them."""
        if self.count < self.full_count:
            filled = (_filled(self._step.template, self._chosen(index)) for index in range(self.count))
            return sum(len(_text(part)) for parts in filled for part in parts)
        sizes = {
            name: sum(len(_text(piece)) for piece in pieces) * (self.count // max(len(pieces), 1))
            for name, pieces in self._pieces.items()
        }
        parts = self._step.template.parts
        return sum(len(part) * self.count if isinstance(part, str) else sizes[part.name] for part in parts)

    def __iter__(self) -> Iterator[Item]:
        return map(self.item, range(self.count))

    def _chosen(self, index: int) -> dict[str, Piece]:
        if self._pairs:
            return {
                name: pieces[index if name in self._paired else 0] for name, pieces in self._pieces.items()
            }
        chosen = {}
        for name, pieces in reversed(self._pieces.items()):
            index, position = divmod(index, len(pieces))
            chosen[name] = pieces[position]
        return chosen

    def item(self, index: int) -> Item:
        chosen, template = self._chosen(index), self._step.template
        parts = _filled(template, chosen)
        own_system = _filled(self._step.system[1], chosen) if self._step.system else []
        check_size(sum(len(_text(part)) for part in parts + own_system))
        unknown = (part for part in own_system + parts if isinstance(part, Unknown))
        holes = tuple(dict.fromkeys(hole for part in unknown for hole in part.holes))
        if self._step.run == "cmd":
            return Item(fill_command(template, chosen), holes=holes)
        text = "".join(map(_text, parts))
        text, images = _images_apart(text) if self._step.run == "vision" else (text, ())
        return Item(text, images, holes, trim("".join(map(_text, own_system))) if self._step.system else None)

    def filled(self, template: Template, index: int) -> Piece:
        """Fills another of the step's templates with the values of the item at `index`."""
        parts = _filled(template, self._chosen(index))
        text = "".join(map(_text, parts))
        holes = tuple(hole for part in parts if isinstance(part, Unknown) for hole in part.holes)
        return Unknown(text, holes) if holes else text

    def placed(self, index: int) -> dict[str, str]:
        """Returns the value of each name in the item at `index`."""
        return {name: _text(piece) for name, piece in self._chosen(index).items()}

    def label(self, index: int) -> str:
        """Returns a label made of the pieces that distinguish this item from the others."""
        chosen = self._chosen(index)
        return (", " if self._pairs else " × ").join(_text(chosen[winner.name]) for winner in self._fanned)

    def merge(self, outputs: list[str]) -> Value:
        each: Each | None = self._fanned[-1].each if self._fanned else None
        return merged(outputs, each.merge) if each else outputs[0]

    def as_value(self, skipped: Container[int] = ()) -> Outcome:
        """The result of a `value` step."""
        if not self.is_count_known:
            return Unknown.named(self._step.name)
        items = [item for index, item in enumerate(self) if index not in skipped]
        value = self.merge([item.text for item in items])
        holes = tuple(dict.fromkeys(hole for item in items for hole in item.holes))
        return Unknown(as_text(value), holes) if holes else value


def _text(piece: Piece) -> str:
    return piece.text if isinstance(piece, Unknown) else piece
