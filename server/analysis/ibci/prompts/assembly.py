"""From a call's pieces to its two messages, for runs and previews alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Prompt:
    user: str
    own_system: str | None
    """An llm function's `__sys__` text; None for a behaviour."""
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
    """A tag may name a role. Otherwise it is the middling one that the config has."""
    return tag if tag in ROLES else next(filter(config.has_role, ("medium", "small", "large")), "medium")
