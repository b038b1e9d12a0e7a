"""The intents that are in force on one path through a program, and how statements change them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...messages import tr
from ..syntax import nodes as n
from ..syntax.chunks import Chunk

# These limits bound the work for each statement. Above them, a preview shows a hole.
MAX_STATES = 256
MAX_STACK = 200


class ActiveIntent(NamedTuple):
    source: n.Intent | n.Call
    """An intent line, or a call of `ai.set_global_intent`."""
    chunk: Chunk
    repeats: bool = False
    """A loop may have pushed further copies of it, anywhere above this one. They are not listed."""
    caller: int | None = None
    """The line of the call that brought it into this function."""

    @property
    def parts(self) -> list[str | n.Expression]:
        return self.source.template.parts if isinstance(self.source, n.Intent) else [*self.source.values[:1]]

    @property
    def tag(self) -> str | None:
        return self.source.tag if isinstance(self.source, n.Intent) else None


class UnknownIntents(NamedTuple):
    """Any number of intents that cannot be known here."""

    label: str


Stack = tuple[ActiveIntent | UnknownIntents, ...]


class IntentState(NamedTuple):
    stack: Stack = ()
    one_shot: ActiveIntent | None = None
    global_intents: Stack = ()
    caller: int | None = None
    """The line of the call that led here, if the intents there depend on the path."""

    @property
    def in_force(self) -> Stack:
        shot = self.one_shot
        if shot and isinstance(shot.source, n.Intent) and shot.source.operator == "@!":
            return (shot,)
        return (*self.stack, *([shot] if shot else []), *self.global_intents)

    def using(self, context: str) -> "IntentState":
        """Returns the state in which the intents of an `intent_context` replace the stack."""
        return self._replace(
            stack=(UnknownIntents(tr("intents of {context}", context=context)),), one_shot=None
        )

    def cleared(self) -> "IntentState":
        """Returns the state after `clear_inherited`, which keeps the one-shot and the global intents."""
        has_unknown = any(entry in INCLUDE_ONE_SHOT for entry in self.stack)
        return self._replace(stack=(_NOT_CLEARED,) if has_unknown else ())

    @property
    def is_merged(self) -> bool:
        """Whether the state merges several paths, because there were too many to follow."""
        return _PATH_DEPENDENT in self.stack[:1]

    def entered_from(self, line: int, is_one_of_several: bool) -> "IntentState":
        def marked(stack: Stack) -> Stack:
            return tuple(
                entry._replace(caller=line) if isinstance(entry, ActiveIntent) else entry for entry in stack
            )

        return IntentState(
            marked(self.stack),
            self.one_shot and self.one_shot._replace(caller=line),
            marked(self.global_intents),
            line if is_one_of_several else None,
        )


IntentStates = tuple[IntentState, ...]
_PATH_DEPENDENT = UnknownIntents(tr("intents that depend on the path"))
_CALLERS = UnknownIntents(tr("the caller's intents"))
_NOT_CLEARED = UnknownIntents(tr("one-shot and global intents"))
INCLUDE_ONE_SHOT = (_PATH_DEPENDENT, _CALLERS, _NOT_CLEARED)
"""These entries also stand for an unknown one-shot intent and for unknown global intents."""
MERGED = IntentState((_PATH_DEPENDENT,))
UNKNOWN_CALLER = IntentState((_CALLERS,))


def distinct(intent_states: Iterable[IntentState]) -> IntentStates:
    """Removes duplicates. If there are too many states, it merges them and keeps only their one-shots."""
    found = tuple(dict.fromkeys(intent_states))
    if len(found) > MAX_STATES or any(
        len(one.stack) + len(one.global_intents) > MAX_STACK or (len(found) > 1 and one.is_merged)
        for one in found
    ):
        one_shots = dict.fromkeys(one.one_shot for one in found)
        if len(one_shots) > MAX_STATES:
            return (MERGED,)
        return tuple(MERGED._replace(one_shot=one_shot) for one_shot in one_shots)
    return found


def fixed_text(parts: list[str | n.Expression]) -> str | None:
    texts = [part.value if isinstance(part, n.Constant) else part for part in parts]
    return "".join(map(str, texts)).strip() if all(isinstance(text, str) for text in texts) else None


def pushed(stack: Stack, entry: ActiveIntent) -> Stack:
    repeated = entry._replace(repeats=True)
    if repeated in stack:
        return stack
    return (*stack, repeated if entry in stack else entry)


def removed(stack: Stack, tag: str | None, text: str | None) -> Iterator[tuple[Stack, bool]]:
    """Yields each possible result of `@-`, and whether it may have removed something.

    `text` is None if it is not known. Empty text means the newest intent.
    """
    is_done = False
    for index in reversed(range(len(stack))):
        entry = stack[index]
        if isinstance(entry, UnknownIntents):
            if not is_done:
                yield stack, True
            continue
        if is_done and not entry.repeats:
            continue
        own = fixed_text(entry.parts)
        is_certain = entry.tag == tag if tag else text == "" or (text is not None and own == text)
        if is_certain or (not tag and None in (own, text)):
            if not is_done:
                yield (*stack[:index], *stack[index + 1 :]), True
            if entry.repeats:
                yield stack, True
        is_done |= is_certain
    if not is_done:
        yield stack, False
