"""How an operator is declared, and how its argument is read."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...diagnostics import did_you_mean, listed
from ...effects import Effect
from ...messages import tr
from ...text import quoted
from ..regex import compile_regex
from ..values import StepError, Value, expand_mnemonics, integer_in, number_in
from .chain import NAME_IN_BRACES, cut_outside_braces, unbrace

Kind = Literal["inspect", "transform", "read", "write"]
Gives = Literal["text", "list", "same"]

# While we parse an argument, we replace each `{tag}` with one lone surrogate, which no YAML text can
# hold. The tag's value is inserted last, so it is never read as syntax.
_FIRST_SLOT, _SLOTS = 0xD800, 0x800
_SLOT = re.compile("[\ud800-\udfff]")


class BadArgument(StepError):
    def __init__(self, message: str, meant: str | None = None) -> None:
        super().__init__(message)
        self.meant = meant


@dataclass(frozen=True)
class OperatorParameter:
    name: str
    kind: Literal["text", "separator", "path", "regex", "number", "index", "count", "choice"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    default: str | None = None
    """The value of an empty argument."""
    takes_other_words: bool = False

    def check(self, operator: str, text: str) -> None:
        if self.kind == "regex":
            compile_regex(text)
        elif expectation := self._unmet_expectation(text):
            advice = did_you_mean(text, self.choices)
            message = (
                tr(
                    "`{operator}` needs {kind}, not {text}.",
                    operator=operator,
                    kind=expectation,
                    text=quoted(text, 60),
                )
                if text
                else tr("`{operator}` needs {kind}.", operator=operator, kind=expectation)
            )
            raise BadArgument(message + str(advice), advice.word)

    def _unmet_expectation(self, text: str) -> str | None:
        match self.kind:
            case "choice" if text not in self.choices and text != self.default and not self.takes_other_words:
                return listed(self.choices)
            case "number" if number_in(text) is None:
                return tr("a number")
            case "index" if integer_in(text) is None:
                return tr("a whole number")
            case "count" if integer_in(text) is None or text.startswith("-"):
                return tr("a whole number from 0")
            case "path" if not text:
                return tr("a path")
        return None


@dataclass(frozen=True)
class Arguments:
    values: tuple[str, ...] = ()
    prefix: str = ""
    has_suffix: bool = False

    @property
    def first(self) -> str:
        return self.values[0]


@dataclass(frozen=True)
class Example:
    data: str
    chain: str
    result: Value


@dataclass(frozen=True)
class Operator:
    name: str
    kind: Kind
    doc: str
    example: Example
    apply: Callable[[Value, Arguments], Value | None] | None = None
    """Computes the result. If it is absent or returns None, the runtime performs the operator."""
    parameters: tuple[OperatorParameter, ...] = ()
    prefixes: Mapping[str, str] = field(default_factory=dict)
    suffix: tuple[str, str] | None = None
    """An optional last word of the argument, and its meaning."""
    gives: Gives = "same"
    effect: Effect | None = None
    """The runtime refuses to perform an operator that declares no effect."""
    plan_text: str = ""
    """What a plan says about it. It may hold `{input}` or `{argument}`."""
    reorders: bool = False
    """It may change the order of a list's items."""
    is_ours: bool = False
    """The original tool does not have it."""

    @property
    def usage(self) -> str:
        parts = [self.name, f"[:{'|'.join(self.prefixes)}]" if self.prefixes else ""]
        for parameter in self.parameters:
            words = "|".join(parameter.choices) if 0 < len(parameter.choices) < 5 else parameter.name
            parts.append(f":{words}" if parameter.default is None else f"[:{words}]")
        return "".join([*parts, f"[:{self.suffix[0]}]" if self.suffix else ""])


@dataclass(frozen=True)
class OperatorCall:
    """An operator with its parsed argument. The values of the tags in the argument are not known yet."""

    operator: Operator
    pattern: Arguments
    tags: tuple[str, ...]

    def check(self) -> None:
        """Raises for each fault that does not depend on a tag's value."""
        if len(self.pattern.values) != len(self.operator.parameters):
            raise BadArgument(
                tr(
                    "`{name}` takes {count} parts, as in `{chain}`. "
                    "Put a `:` that is text in braces: `{{:}}`.",
                    name=self.operator.name,
                    count=len(self.operator.parameters),
                    chain=self.operator.example.chain,
                )
            )
        for parameter, text in zip(self.operator.parameters, self.pattern.values, strict=True):
            if not _SLOT.search(text):
                parameter.check(self.operator.name, text or parameter.default or "")

    def arguments(self, tag_values: list[str]) -> Arguments:
        self.check()
        slots = {_FIRST_SLOT + index: value for index, value in enumerate(tag_values)}
        values = []
        for parameter, text in zip(self.operator.parameters, self.pattern.values, strict=True):
            values.append(text.translate(slots) or parameter.default or "")
            parameter.check(self.operator.name, values[-1])
        return Arguments(tuple(values), self.pattern.prefix, self.pattern.has_suffix)


def _read_part(parameter: OperatorParameter, text: str) -> str:
    if parameter.kind in ("index", "count", "choice"):
        return text
    return expand_mnemonics(unbrace(text)) if parameter.kind == "separator" else unbrace(text)


def bind(operator: Operator, argument: str, known_tags: Container[str]) -> OperatorCall:
    if not operator.parameters:
        return OperatorCall(operator, Arguments(), ())
    tags = list(dict.fromkeys(name for name in NAME_IN_BRACES.findall(argument) if name in known_tags))[
        :_SLOTS
    ]
    slots = {name: chr(_FIRST_SLOT + index) for index, name in enumerate(tags)}
    text = NAME_IN_BRACES.sub(lambda found: slots.get(found[1], found[0]), argument)

    prefix = next((word for word in operator.prefixes if text.startswith(f"{word}:")), "")
    text = text.removeprefix(f"{prefix}:") if prefix else text
    bare = text.removesuffix(f":{operator.suffix[0]}") if operator.suffix else text
    parts = (
        [span.of(bare) for span in cut_outside_braces(bare, ":")] if len(operator.parameters) > 1 else [bare]
    )
    if len(parts) == len(operator.parameters):
        parts = list(map(_read_part, operator.parameters, parts))
    return OperatorCall(operator, Arguments(tuple(parts), prefix, bare != text), tuple(tags))
