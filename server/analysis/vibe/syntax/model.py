"""The model of a pipeline, which may be incomplete. Each part keeps its position in the file."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...config.model import ROLES
from ...lazy import cached_property
from ...replies.schemas import Schema
from ...text import Span
from ...yaml.nodes import Mapping, Scalar
from ...yaml.shapes import number_in
from ..operators.chain import NAME_IN_BRACES, Stage
from ..operators.declaration import OperatorCall
from ..tags import QUERY_TAGS
from .reply_key import schema_of
from .template import Placeholder, Template


@dataclass(frozen=True)
class ChainLink:
    """A stage of a chain, with its operator if the name is known."""

    stage: Stage
    call: OperatorCall | None


@dataclass(frozen=True)
class Chain:
    scalar: Scalar
    links: tuple[ChainLink, ...]

    @property
    def calls(self) -> list[OperatorCall]:
        return [link.call for link in self.links if link.call]

    @property
    def names(self) -> list[str]:
        return [link.stage.name for link in self.links]

    def where(self, span: Span) -> Span:
        return self.scalar.span_of(span.start, span.end)

    def braced_names(self) -> Iterator[tuple[str, Span]]:
        """Yields each `{name}` in the chain's arguments, with the span of the name."""
        for found in NAME_IN_BRACES.finditer(self.scalar.value):
            yield found[1], self.scalar.span_of(*found.span(1))


@dataclass(frozen=True)
class Each:
    split: str
    merge: str
    is_by_item: bool = False
    """It is `each: items`, which never cuts an item, and runs nothing for an empty list."""


@dataclass(frozen=True, eq=False)
class Candidate:
    name: Scalar
    data: Scalar | None
    tag: str | None
    """The tag that `data` names, or None if `data` is literal text."""
    mods: Chain | None
    when: Chain | None
    fail: Chain | None
    each: Each | None
    node: Mapping

    @property
    def calls(self) -> list[OperatorCall]:
        """The operator calls in `mods`."""
        return self.mods.calls if self.mods else []

    @property
    def links(self) -> tuple[ChainLink, ...]:
        """The links of `mods`."""
        return self.mods.links if self.mods else ()


@dataclass(frozen=True)
class Off:
    data: Scalar
    when: Chain


@dataclass(frozen=True, eq=False)
class Step:
    tag: Scalar
    run: str
    action: Scalar
    template: Template
    candidates: tuple[Candidate, ...]
    off: Off | None
    reg: Scalar | None
    ask: bool
    node: Mapping
    system: tuple[Scalar, Template] | None = None
    save: tuple[Scalar, Template] | None = None
    about: str = ""

    @property
    def name(self) -> str:
        return self.tag.value

    @property
    def is_model(self) -> bool:
        return self.run in ROLES

    def guards(self) -> Iterator[Chain]:
        for candidate in self.candidates:
            yield from filter(None, (candidate.when, candidate.fail))
        if self.off:
            yield self.off.when

    def chains(self) -> Iterator[Chain]:
        yield from (candidate.mods for candidate in self.candidates if candidate.mods)
        yield from self.guards()

    @property
    def templates(self) -> list[tuple[Scalar, Template]]:
        return [(self.action, self.template), *filter(None, [self.system, self.save])]

    @property
    def placeholders(self) -> list[Placeholder]:
        return [one for _, template in self.templates for one in template.placeholders]

    @property
    def undeclared(self) -> list[Placeholder]:
        return [one for _, template in self.templates for one in template.undeclared]

    def where(self, placeholder: Placeholder, margin: int = 0) -> Span:
        """Returns the placeholder's span in the file. A `margin` of 1 leaves out its braces."""
        others = (
            scalar
            for scalar, template in self.templates[1:]
            if any(one is placeholder for one in (*template.parts, *template.undeclared))
        )
        return next(others, self.action).span_of(
            placeholder.span.start + margin, placeholder.span.end - margin
        )

    @cached_property
    def reply(self) -> Schema | None:
        return schema_of(self.node.get("reply")) if self.is_model else None

    def _number(self, key: str) -> float | None:
        scalar = self.node.optional(key)
        return number_in(scalar) if scalar else None

    @property
    def attempts(self) -> int:
        attempts = self._number("attempts")
        return attempts if isinstance(attempts, int) else 1

    @property
    def temperature(self) -> float | None:
        return self._number("temperature")

    @property
    def is_zipped(self) -> bool:
        return self.node.flag("zip")

    @property
    def skips_failures(self) -> bool:
        return self.node.text("on_error") == "skip"

    def named_inputs(self) -> Iterator[tuple[str, Span]]:
        """Yields the text of each `data` and of each `{name}` in a chain, whether or not it is a tag."""
        off = self.off.data if self.off else None
        for data in filter(None, [*(candidate.data for candidate in self.candidates), off]):
            yield data.value, data.span_of()
        for chain in self.chains():
            yield from chain.braced_names()

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The tags that the step names, without duplicates."""
        names = [candidate.tag for candidate in self.candidates if candidate.tag]
        names += [self.off.data.value] if self.off else []
        names += [tag for chain in self.chains() for call in chain.calls for tag in call.tags]
        return tuple(dict.fromkeys(names))


@dataclass(frozen=True, eq=False)
class Arg:
    name: Scalar
    kind: str
    short: Scalar | None
    help: str | None
    default: str | None
    node: Mapping

    @property
    def is_remembered(self) -> bool:
        return self.node.flag("remember")


@dataclass(frozen=True)
class Api:
    input: Scalar | None
    output: str
    args: tuple[tuple[Scalar, Scalar], ...]
    """Each arg's name, with its query tag."""


@dataclass(frozen=True, eq=False)
class Pipeline:
    name: Scalar
    about: str
    notify: bool
    args: tuple[Arg, ...]
    api: Api | None
    steps: tuple[Step, ...]
    node: Mapping
    tags: frozenset[str]
    """All the tags that a step may name."""
    is_in_run_order: bool = False
    """If True, the steps run as they are listed, whatever they read."""
    exit_when: Chain | None = None

    @property
    def exit_reads(self) -> set[str]:
        """The tags that `exit_when` names."""
        return {tag for call in self.exit_when.calls for tag in call.tags} if self.exit_when else set()

    @cached_property
    def steps_by_name(self) -> dict[str, Step]:
        return {step.name: step for step in reversed(self.steps)}

    @cached_property
    def args_by_name(self) -> dict[str, Arg]:
        return {arg.name.value: arg for arg in reversed(self.args)}

    @cached_property
    def reads(self) -> set[str]:
        return {name for step in self.steps for name in step.reads} | self.exit_reads

    @property
    def takes_query(self) -> bool:
        return any(name in QUERY_TAGS or self.is_bare_query(name) for name in self.reads)

    def is_bare_query(self, name: str) -> bool:
        """Whether `{name}` in an operator's argument means the query.

        `{query}` does, unless the pipeline defines that name itself.
        """
        return name == "query" and name not in self.args_by_name and name not in self.steps_by_name

    @property
    def editor_input(self) -> str | None:
        """The query tag that decides what an editor passes as the query."""
        if self.api is None:
            return "query_raw" if self.takes_query else None
        return self.api.input.value if self.api.input else None

    @property
    def editor_args(self) -> dict[str, str]:
        return {name.value: tag.value for name, tag in self.api.args} if self.api else {}
