"""The request for one item of a model step, and the value that its reply gives."""

from dataclasses import dataclass

from ...replies.hints import constraint_for, hint_for
from ...replies.json_text import compact
from ...replies.numbers import is_exact_integer
from ...replies.reader import read_value
from ...replies.schemas import Schema
from ...replies.texts import step_text
from ...replies.validation import checked
from ..syntax.model import Step
from .assembly import Item


@dataclass(frozen=True)
class StepPrompt:
    """Runs and previews share this code."""

    own_system: str
    """The step's or the config's system message, without our sentences."""
    user: str
    schema: Schema | None

    @classmethod
    def of(cls, step: Step, item: Item, config_system: str) -> "StepPrompt":
        return cls(config_system if item.system is None else item.system, item.text, step.reply)

    @property
    def text(self) -> str:
        return f"{self.own_system}\n{self.user}"

    @property
    def constraint(self) -> Schema | None:
        return None if self.schema is None else constraint_for(self.schema, self.text)

    def system(self, failure_note: str = "") -> str:
        hint = "" if self.schema is None else hint_for(self.schema)
        return "\n\n".join(filter(None, [self.own_system, hint, failure_note]))

    def value_of(self, answer: str) -> str:
        """Raises Unreadable."""
        if self.schema is None:
            return step_text(answer)
        value = checked(read_value(answer, self.schema, self.text), self.schema)
        if isinstance(value, float) and is_exact_integer(value):
            return str(int(value))
        return value if isinstance(value, str) else compact(value)
