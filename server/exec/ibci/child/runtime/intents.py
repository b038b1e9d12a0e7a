"""The active intents. A context is immutable, so a called function can share it without a copy."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import INTENTS_HEADING
from .....analysis.messages import tr
from ...faults import Fault
from ...wire import Place
from .named_arguments import parameter_names
from .objects import PREFIX, Class, type_name


class Intent(NamedTuple):
    read: Callable[[], str]
    """Returns the intent's text. Interpolations are evaluated again at each model call."""
    tag: str | None = None
    operator: str = "@+"
    set_at: Place | None = None
    """The call that has set it. A statement's place is that of its `read`."""

    @property
    def text(self) -> str:
        return self.read().strip()


def fixed(text: object, tag: object = None, operator: str = "@+", place: Place | None = None) -> Intent:
    written = printed(text)
    return Intent(lambda: written, None if tag is None else printed(tag), operator, place)


class IntentContext(NamedTuple):
    stack: tuple[Intent, ...] = ()
    one_shot: Intent | None = None
    global_intents: tuple[Intent, ...] = ()

    @property
    def in_force(self) -> tuple[Intent, ...]:
        if self.one_shot and self.one_shot.operator == "@!":
            return (self.one_shot,)
        return (*self.stack, *([self.one_shot] if self.one_shot else []), *self.global_intents)


def without_newest(stack: tuple[Intent, ...], is_meant: Callable[[Intent], bool]) -> tuple[Intent, ...]:
    for index in reversed(range(len(stack))):
        if is_meant(stack[index]):
            return stack[:index] + stack[index + 1 :]
    return stack


class Live:
    def __init__(self, place: Callable[[], Place]) -> None:
        self.place = place
        self.context = IntentContext()
        self.context_class = _context_class(self)

    def push(self, read: Callable[[], str], tag: str | None) -> None:
        self.context = self.context._replace(stack=(*self.context.stack, Intent(read, tag)))

    def remove(self, tag: str | None, text: str = "") -> None:
        def is_meant(intent: Intent) -> bool:
            return intent.tag == tag if tag else not text.strip() or intent.text == text.strip()

        self.context = self.context._replace(stack=without_newest(self.context.stack, is_meant))

    def arm(self, read: Callable[[], str], tag: str | None, operator: str) -> Intent:
        intent = Intent(read, tag, operator)
        self.context = self.context._replace(one_shot=intent)
        return intent

    def disarm(self, intent: Intent | None) -> None:
        if self.context.one_shot is intent:
            self.context = self.context._replace(one_shot=None)

    def adopt(self, *arguments: Any) -> None:
        """If a function's arguments include an intent context, makes it the function's active context."""
        for argument in arguments:
            if isinstance(argument, self.context_class.instances):
                self.context = self.context._replace(stack=_stack(argument), one_shot=None)

    def snapshot(
        self, make: Callable[..., Callable[..., object]], values: tuple[object, ...], keeps_intents: bool
    ) -> Callable[..., object]:
        created = self.context._replace(one_shot=None)

        def call(*arguments: object) -> object:
            function = make(*deepcopy(values))
            if not keeps_intents:
                return function(*arguments)
            outer, self.context = self.context, created
            try:
                return function(*arguments)
            finally:
                self.context = outer

        vars(call)["parameter_names"] = parameter_names(make(*values))
        return call


def _stack(instance: object) -> tuple[Intent, ...]:
    stack: tuple[Intent, ...] = vars(instance).get("stack", ())
    return stack


def _context_class(live: Live) -> Class:
    def holding(stack: tuple[Intent, ...]) -> object:
        instance = kind()
        instance.stack = stack
        return instance

    def other_stack(other: object) -> tuple[Intent, ...]:
        if not isinstance(other, kind.instances):
            raise Fault(
                tr("This needs an `intent_context`, not a value of type `{kind}`.", kind=type_name(other))
            )
        return _stack(other)

    def push(self: Any, text: object = "", tag: object = None, *_: object) -> None:
        self.stack = (*_stack(self), fixed(text, tag, place=live.place()))

    def pop(self: Any, *_: object) -> str | None:
        stack = _stack(self)
        self.stack = stack[:-1]
        return stack[-1].text if stack else None

    def clear(self: Any, *_: object) -> None:
        self.stack = ()

    def merge(self: Any, other: object = None, *_: object) -> None:
        self.stack = other_stack(other)

    def combine(self: Any, other: object = None, *_: object) -> None:
        self.stack = _stack(self) + other_stack(other)

    def use(self: object, context: object = None, *_: object) -> None:
        live.context = live.context._replace(stack=other_stack(context), one_shot=None)

    def clear_inherited(*_: object) -> None:
        live.context = live.context._replace(stack=())

    def resolve(self: object, *_: object) -> list[str]:
        return [intent.text for intent in _stack(self)]

    def as_prompt(self: object, *_: object) -> str:
        lines = [f"{number}. {text}" for number, text in enumerate(filter(None, resolve(self)), 1)]
        return "\n".join([INTENTS_HEADING, *lines]) if lines else ""

    methods: dict[str, object] = {
        **{
            method.__name__: method
            for method in (push, pop, clear, merge, combine, use, clear_inherited, resolve)
        },
        "fork": lambda self, *_: holding(_stack(self)),
        "get_current": lambda *_: holding(live.context.stack),
        "__to_prompt__": as_prompt,
    }
    kind = Class("intent_context", None, {}, {PREFIX + name: method for name, method in methods.items()})
    return kind
