"""Builds a model call's two messages from its pieces. Runs and previews share this code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from ...config.model import ROLES, Config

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

_HINTS = {
    "int": "Reply with an integer and nothing else.",
    "float": "Reply with a number and nothing else.",
    "bool": "Reply with true or false and nothing else.",
    "list": "Reply with a JSON array and nothing else.",
    "tuple": "Reply with a JSON array and nothing else.",
    "dict": "Reply with a JSON object and nothing else.",
}


def hint_for(type_name: str) -> str:
    return _HINTS.get(type_name, "")


def enum_hint(members: Iterable[str]) -> str:
    return f"Reply with exactly one of these names and nothing else: {', '.join(members)}."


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
    hint: str
    """The author's own description of the format."""
    retry: str
    intents: list[str]
    probe: bool
    """The request comes from `ai.probe_model`, so its user message is ours too."""


def format_hint(parts: AuthoredParts) -> str:
    if "choices" in parts:
        return enum_hint(parts["choices"])
    return parts.get("hint") or hint_for(parts.get("format", ""))


@dataclass(frozen=True)
class Prompt:
    user: str
    own_system: str | None
    """An llm function's `__sys__` text. It is None for a behaviour."""
    type_hint: str
    retry_hint: str
    intents: Sequence[str]
    asks_for_answer: bool

    @property
    def sent_intents(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.intents)))

    @property
    def user_message(self) -> str:
        return self.user.strip()

    @property
    def system_message(self) -> str:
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
