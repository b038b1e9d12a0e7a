"""Decides a step's values. A run and a preview drive the same generators, and differ only in their answers.

A generator yields a request whenever it needs a tag's value or an effect. A preview may answer with
`Unknown`, and all that depends on that answer is then unknown too.
"""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import TypeVar

from ...messages import joined, tr
from ...text import quoted, trim
from ..operators.declaration import Arguments, Operator, OperatorCall
from ..syntax.model import Candidate, Chain, Each, Step
from ..values import StepError, Unknown, Value, as_text, collapsed


@dataclass(frozen=True)
class Read:
    tag: str


@dataclass(frozen=True)
class OperatorRequest:
    """Asks the runtime to perform an operator. A preview answers None if it cannot know the outcome."""

    operator: Operator
    arguments: Arguments
    value: Value


Outcome = Value | Unknown
T = TypeVar("T")
Evaluation = Generator[Read | OperatorRequest, Outcome | None, T]


@dataclass(frozen=True)
class Winner:
    name: str
    value: Outcome
    each: Each | None
    candidate: Candidate | None = None
    """It is None if only a run can tell which candidate wins."""


def _read(tag: str) -> Evaluation[Outcome]:
    value = yield Read(tag)
    assert value is not None
    return value


def _describe(value: Outcome, tag: str | None) -> str:
    if isinstance(value, Unknown):
        return value.source or tag or tr("text")
    return tag or quoted(as_text(value), 30)


def _read_tags(call: OperatorCall) -> Evaluation[list[str] | None]:
    texts = []
    for tag in call.tags:
        value = yield from _read(tag)
        if isinstance(value, Unknown):
            return None
        texts.append(as_text(value))
    return texts


def _apply(call: OperatorCall, value: Value, tag_values: list[str]) -> Evaluation[Outcome | None]:
    arguments = call.arguments(tag_values)
    result = call.operator.apply(value, arguments) if call.operator.apply else None
    return result if result is not None else (yield OperatorRequest(call.operator, arguments, value))


def modified(value: Outcome, mods: Chain, tag: str | None) -> Evaluation[Outcome]:
    subject = _describe(value, tag)
    for link in mods.links:
        if link.call is None:
            raise StepError(tr("`{name}` is not an operator.", name=link.stage.name))
        tag_values = yield from _read_tags(link.call)
        result = None
        if tag_values is not None and not isinstance(value, Unknown):
            result = yield from _apply(link.call, value, tag_values)
        if link.call.operator.kind != "write":
            subject += f" | {link.stage.span.of(mods.scalar.value)}"
            value = Unknown.named(subject) if result is None else result
    return value


def _passes(guard: Chain, subject: Outcome) -> Evaluation[bool | None]:
    """Returns None if only a run can tell."""
    value: Outcome | None = subject if isinstance(subject, Unknown) else collapsed(subject)
    for call in guard.calls:
        tag_values = yield from _read_tags(call)
        if tag_values is None or value is None or isinstance(value, Unknown):
            return None
        try:
            value = yield from _apply(call, value, tag_values)
        except StepError:
            return False
    return None if value is None or isinstance(value, Unknown) else value not in ("", "false")


def is_off(step: Step) -> Evaluation[bool | None]:
    if step.off is None:
        return False
    return (yield from _passes(step.off.when, (yield from _read(step.off.data.value))))


def passes_exit_when(guard: Chain, result: Value) -> Evaluation[bool | None]:
    """It tests the result as one trimmed text, because that is what the user sees."""
    return (yield from _passes(guard, trim(as_text(result))))


def _data(candidate: Candidate) -> Evaluation[Outcome]:
    if candidate.tag:
        return (yield from _read(candidate.tag))
    return candidate.data.value if candidate.data else ""


def value_after(candidate: Candidate, stages: int) -> Evaluation[Outcome]:
    data = yield from _data(candidate)
    mods = candidate.mods and replace(candidate.mods, links=candidate.mods.links[:stages])
    return (yield from modified(data, mods, candidate.tag)) if mods else data


def passes_when(candidate: Candidate) -> Evaluation[bool | None]:
    return (yield from _passes(candidate.when, (yield from _data(candidate)))) if candidate.when else True


def _value(candidate: Candidate, data: Outcome) -> Evaluation[Outcome]:
    value = (yield from modified(data, candidate.mods, candidate.tag)) if candidate.mods else data
    if candidate.fail and (yield from _passes(candidate.fail, value)) is False:
        assert not isinstance(value, Unknown)
        source = tr(" (from `{tag}`)", tag=candidate.tag) if candidate.tag else ""
        raise StepError(
            tr(
                "`{name}`{source} is {value}, but its `fail` demands `{guard}`.",
                name=candidate.name.value,
                source=source,
                value=quoted(as_text(value)),
                guard=candidate.fail.scalar.value,
            )
        )
    return value


def winners(step: Step) -> Evaluation[list[Winner]]:
    won: dict[str, Winner] = {}
    undecided: dict[str, list[tuple[Candidate, Outcome]]] = {}
    for candidate in step.candidates:
        name = candidate.name.value
        if name in won:
            continue
        data = yield from _data(candidate)
        passes = (yield from _passes(candidate.when, data)) if candidate.when else True
        if passes is not False:
            undecided.setdefault(name, []).append((candidate, (yield from _value(candidate, data))))
        if passes:
            won[name] = _one_of(name, undecided.pop(name))
    won.update((name, _one_of(name, options)) for name, options in undecided.items())
    for candidate in step.candidates:
        if candidate.name.value not in won:
            raise StepError(
                tr(
                    "No candidate for `{{{name}}}` passes its `when`. "
                    "Check the input, or add a last candidate of that name without `when`.",
                    name=candidate.name.value,
                )
            )
    return list(won.values())


def _one_of(name: str, options: list[tuple[Candidate, Outcome]]) -> Winner:
    """There are several options only in a preview, when it cannot evaluate a guard."""
    last, value = options[-1]
    if len(options) == 1:
        return Winner(name, value, last.each, last)
    conditions = [
        tr(
            "{value} if {guard}, else ",
            value=_describe(option, candidate.tag),
            guard=candidate.when.scalar.value,
        )
        for candidate, option in options[:-1]
        if candidate.when
    ]
    each = next(filter(None, (candidate.each for candidate, _ in options)), None)
    return Winner(name, Unknown.named(joined("", [*conditions, _describe(value, last.tag)])), each)
