"""Builds the items that a step sends or runs from the step's values. Runs and previews both use it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from ...images import IMAGE_TYPES
from ...text import trim
from ..shell.script import fill_command
from ..syntax.model import Each, Step
from ..syntax.template import Template
from ..values import UNIT_SEPARATOR, Unknown, Value, as_text, check_size, cut, items_of, merged
from .candidates import Outcome, Winner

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


def _unit(each: Each | None) -> str:
    return "line" if each and each.split == "\n" else "item"


def _pieces(winner: Winner) -> Sequence[Piece]:
    value, each = winner.value, winner.each
    if each is None or not each.split:
        return [value if isinstance(value, Unknown) else as_text(value)]
    if isinstance(value, Unknown):
        return [Unknown.named(f"one {_unit(each)} of {value.source or winner.name}")]
    return _known_pieces(value, each.split)


def _filled(template: Template, chosen: dict[str, Piece]) -> list[Piece]:
    return [part if isinstance(part, str) else chosen[part.name] for part in template.parts]


def _images_apart(text: str) -> tuple[str, tuple[str, ...]]:
    found = _IMAGE.findall(text)
    images = tuple(image for prefix in IMAGE_TYPES for image in found if image.startswith(prefix))
    return trim(_IMAGE.sub("", text)), images


class Items:
    """Every combination of the winning candidates' pieces.

    The first candidate varies slowest. Each item is built only when it is needed.
    """

    def __init__(self, step: Step, winners: list[Winner]) -> None:
        self._step = step
        self.winners = winners
        self._pieces = {winner.name: _pieces(winner) for winner in winners}
        self._fanned = [winner for winner in winners if winner.each]
        self.count = prod(map(len, self._pieces.values()))

    @property
    def is_count_known(self) -> bool:
        return not any(isinstance(winner.value, Unknown) for winner in self._fanned)

    @property
    def repeats(self) -> str:
        """Describes the number of items in words, for when only a run can count them."""
        return " × ".join(
            f"{_unit(one.each)}s of {(one.value.source or one.name).partition(' | ')[0]}"
            if isinstance(one.value, Unknown)
            else f"{len(self._pieces[one.name]):,}"
            for one in self._fanned
        )

    @property
    def total_size(self) -> int:
        """The length of all items together, found without building them."""
        sizes = {
            name: sum(len(_text(piece)) for piece in pieces) * (self.count // len(pieces))
            for name, pieces in self._pieces.items()
        }
        parts = self._step.template.parts
        return sum(len(part) * self.count if isinstance(part, str) else sizes[part.name] for part in parts)

    def __iter__(self) -> Iterator[Item]:
        return map(self.item, range(self.count))

    def _chosen(self, index: int) -> dict[str, Piece]:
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

    def placed(self, index: int) -> dict[str, str]:
        """Returns the value of each name in the item at `index`."""
        return {name: _text(piece) for name, piece in self._chosen(index).items()}

    def label(self, index: int) -> str:
        """Returns a label made of the pieces that distinguish this item from the others."""
        chosen = self._chosen(index)
        return " × ".join(_text(chosen[winner.name]) for winner in self._fanned)

    def merge(self, outputs: list[str]) -> Value:
        each: Each | None = self._fanned[-1].each if self._fanned else None
        return merged(outputs, each.merge) if each else outputs[0]

    def as_value(self) -> Outcome:
        """The result of a `value` step."""
        if not self.is_count_known:
            return Unknown.named(self._step.name)
        items = list(self)
        value = self.merge([item.text for item in items])
        holes = tuple(dict.fromkeys(hole for item in items for hole in item.holes))
        return Unknown(as_text(value), holes) if holes else value


def _text(piece: Piece) -> str:
    return piece.text if isinstance(piece, Unknown) else piece
