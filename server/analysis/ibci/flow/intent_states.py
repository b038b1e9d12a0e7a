"""The intents in force on one path through a program, and what each statement does to them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..syntax import nodes as n
from ..syntax.chunks import Chunk

MAX_WORLDS = 256


@dataclass(frozen=True)
class ActiveIntent:
    source: n.Intent | n.Call
    """An intent line, or a call of `ai.set_global_intent`."""
    chunk: Chunk
    repeats: bool = False
    """A loop may have pushed it any number of times."""
    caller: int | None = None
    """The line of the call that brought it into this function."""

    @property
    def parts(self) -> list[str | n.Expression]:
        return (
            self.source.template.parts if isinstance(self.source, n.Intent) else [*self.source.arguments[:1]]
        )

    @property
    def tag(self) -> str | None:
        return self.source.tag if isinstance(self.source, n.Intent) else None


@dataclass(frozen=True)
class Unseen:
    """Any number of intents that cannot be known here."""

    label: str


Stack = tuple[ActiveIntent | Unseen, ...]


@dataclass(frozen=True)
class IntentState:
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
        """With the intents of an `intent_context` in place of its own."""
        return replace(self, stack=(Unseen(f"intents of {context}"),), one_shot=None)

    def entered_from(self, line: int, is_one_of_several: bool) -> "IntentState":
        def marked(stack: Stack) -> Stack:
            return tuple(
                replace(entry, caller=line) if isinstance(entry, ActiveIntent) else entry for entry in stack
            )

        return IntentState(
            marked(self.stack),
            self.one_shot and replace(self.one_shot, caller=line),
            marked(self.global_intents),
            line if is_one_of_several else None,
        )


Worlds = tuple[IntentState, ...]
TOO_MANY = IntentState((Unseen("intents that depend on the path"),))

UNKNOWN_CALLER = IntentState((Unseen("the caller's intents"),))


def distinct(worlds: Iterable[IntentState]) -> Worlds:
    found = tuple(dict.fromkeys(worlds))
    return found if len(found) <= MAX_WORLDS and TOO_MANY not in found else (TOO_MANY,)


def fixed_text(parts: list[str | n.Expression]) -> str | None:
    texts = [part.value if isinstance(part, n.Constant) else part for part in parts]
    return "".join(map(str, texts)).strip() if all(isinstance(text, str) for text in texts) else None


def pushed(stack: Stack, entry: ActiveIntent) -> Stack:
    repeated = replace(entry, repeats=True)
    if repeated in stack:
        return stack
    return (*stack, repeated if entry in stack else entry)


def removed(stack: Stack, tag: str | None, text: str | None) -> Iterator[tuple[Stack, bool]]:
    """Each way that it can go, and whether something may have been removed. Empty text means the newest."""
    for index in reversed(range(len(stack))):
        entry = stack[index]
        if isinstance(entry, Unseen):
            yield stack, True
            continue
        own = fixed_text(entry.parts)
        is_certain = entry.tag == tag if tag else text == "" or (text is not None and own == text)
        if is_certain or (not tag and None in (own, text)):
            yield (*stack[:index], *stack[index + 1 :]), True
            if entry.repeats:
                yield stack, True
        if is_certain:
            return
    yield stack, False
