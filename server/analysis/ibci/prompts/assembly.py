"""Builds a model call's two messages from its pieces. Runs and previews share this code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from ...config.model import ROLES, Config
from ...replies.hints import choice_hint, hint_for, plain_hint
from ...replies.schemas import Schema
from ..reply_types import SCHEMA_TYPES, ReplyType, class_in, schema_of

ROLE = (
    "You carry out one step of an IBC-Inter program. The program reads your reply, "
    "so give just what is asked for."
)
FORMAT_HEADING = "Output format:"
RETRY_NOTE = "Your last attempt could not be used. This time:"
INTENTS_HEADING = "Current intents:"
INTENTS_LEAD_IN = "Pay particular attention to the following:"
ANSWER_REQUEST = "At the very end, write ANSWER: and then your brief final answer."
PROBE_QUESTION = "Is ice cold? Reply with one word."


def builtin_hint(type_name: str) -> str:
    return plain_hint(SCHEMA_TYPES[type_name]) if type_name in SCHEMA_TYPES and type_name != "str" else ""


class AuthoredParts(TypedDict, total=False):
    """All that the program's author has put into a system message, without our own sentences.

    A replay compares these parts, so that a case still passes after we reword a sentence.
    """

    system: str
    """An llm function's `__sys__` text. A behaviour does not have this key."""
    format: str
    """The built-in type that we ask the model for."""
    choices: list[str]
    """The members of the enum that we ask the model for."""
    schema: Schema
    """The schema of a type that has parts, such as a class or `list[int]`."""
    hint: str
    """The author's own description of the format."""
    retry: str
    intents: list[str]
    probe: bool
    """The request comes from `ai.probe_model`, so its user message is ours too."""


def format_parts(reply_type: ReplyType, own_hint: str | None) -> AuthoredParts:
    """Says which format the model is asked for. `own_hint` comes from `__outputhint_prompt__`."""
    kind, schema = reply_type["form"]["kind"], schema_of(reply_type)
    class_form = class_in(reply_type, reply_type["form"])
    members = class_form["members"] if class_form else []
    parts: AuthoredParts = {"format": kind} if builtin_hint(kind) else {}
    if own_hint:
        parts["hint"] = own_hint
    elif members and own_hint is None:
        parts["choices"] = members
    if schema and schema.keys() != {"type"} and not members:
        parts["schema"] = schema
    return parts


def format_hint(parts: AuthoredParts) -> str:
    if "choices" in parts:
        return choice_hint(parts["choices"])
    if "schema" in parts:
        return "\n".join(filter(None, [parts.get("hint"), hint_for(parts["schema"])]))
    return parts.get("hint") or builtin_hint(parts.get("format", ""))


@dataclass(frozen=True)
class Prompt:
    user: str
    own_system: str | None
    """An llm function's `__sys__` text. It is None for a behaviour."""
    type_hint: str
    retry_hint: str
    intents: Sequence[str]
    asks_for_answer: bool
    failure_note: str = ""
    """Shows the model its last reply, and what was wrong with it."""

    @property
    def sent_intents(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.intents)))

    @property
    def user_message(self) -> str:
        return self.user.strip()

    @property
    def system_message(self) -> str:
        return "\n\n".join(filter(None, [self._instructions, self.failure_note]))

    @property
    def text(self) -> str:
        """All that the model is told, except for its own last reply."""
        return f"{self._instructions}\n{self.user}"

    @property
    def _instructions(self) -> str:
        listed = "".join(f"\n- {intent}" for intent in self.sent_intents)
        retry = self.retry_hint and f"\n{RETRY_NOTE} {self.retry_hint}"
        if self.own_system is None:
            hint = self.type_hint and f"\n{FORMAT_HEADING}\n{self.type_hint}"
            parts = [ROLE, hint, retry, listed and INTENTS_HEADING + listed]
        else:
            parts = [
                self.own_system,
                listed and INTENTS_LEAD_IN + listed,
                retry,
                self.type_hint and f"\n{self.type_hint}",
            ]
        return "\n".join(filter(None, [*parts, ANSWER_REQUEST if self.asks_for_answer else ""]))


def role_for(tag: str, config: Config) -> str:
    """A tag may name a role. Otherwise we take the first of medium, small and large that the config has."""
    return tag if tag in ROLES else next(filter(config.has_role, ("medium", "small", "large")), "medium")
