"""The type that a reply is parsed as, and the value that a reply gives for it."""

from collections.abc import Callable
from functools import cache

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.ibci.prompts.assembly import AuthoredParts, format_parts
from .....analysis.ibci.reply_types import ReplyType, class_in, schema_of
from .....analysis.replies.reader import read_value
from .....analysis.replies.schemas import Schema
from .....analysis.replies.texts import after_marker, program_text
from ...wire import decoded
from ..values import version1_replies
from .objects import PREFIX, Class
from .own_parsers import by_own_parser
from .typed_values import TypedValues


@cache
def _described(description: bytes) -> tuple[ReplyType, Schema | None]:
    reply_type: ReplyType = decoded(description)
    return reply_type, schema_of(reply_type)


class Target:
    def __init__(self, description: bytes, class_at: Callable[[tuple[str, str]], Class]) -> None:
        self._type, self.schema = _described(description)
        self._form = self._type["form"]
        self._class_form = class_in(self._type, self._form)
        self._classes = {
            name: class_at((one["origin"][0], one["origin"][1]))
            for name, one in self._type["classes"].items()
        }
        self._class = self._classes.get(self._form.get("name", ""))
        self.name = self._type["name"]
        self.base_name = self.name.partition("[")[0]
        """The name without the type's arguments, as `ai.set_return_type_prompt` and exceptions use it."""
        self.problem = self._type["problem"]

    @property
    def _has_own_parser(self) -> bool:
        return self._class_form is not None and self._class_form["kind"] == "own parser"

    @property
    def uses_own_parsers(self) -> bool:
        return any(one["kind"] == "own parser" for one in self._type["classes"].values())

    def format_parts(self) -> AuthoredParts:
        own = getattr(self._class, f"{PREFIX}__outputhint_prompt__", None)
        return format_parts(self._type, printed(own()) if own else None)

    def text_of(self, answer: str, request: str) -> str:
        """Returns the text that the value is read from."""
        return after_marker(answer, request) if self.schema is None else answer

    def value_of(self, text: str, request: str) -> object:
        """Raises Unreadable."""
        if self._class and self._has_own_parser:
            return by_own_parser(program_text(text), self._class)
        if self.schema is None:
            return program_text(text)
        values = TypedValues(self._type, self._classes)
        return values.built(read_value(text, self.schema, request, values.choices_of(self._form)), self._form)

    def version1_text(self, reply: str, reasoning: str) -> str:
        is_enum = bool(self._class_form and self._class_form["members"])
        return version1_replies.cleaned(reply, reasoning, is_enum or self.name in ("int", "float", "bool"))

    def version1_value(self, text: str) -> object:
        if self._class and self._has_own_parser:
            return by_own_parser(text, self._class)
        if self._class_form and (members := self._class_form["members"]):
            return getattr(self._class, PREFIX + version1_replies.member_named(text, members))
        return version1_replies.parsed(text, self.base_name)
