"""DeepSeek. Kimi and Zhipu have the same options."""

from ....analysis.replies.schemas import Schema, is_wrapped
from ..http.events import Json
from .openai import OpenAIStyleAdapter


class DeepSeekAdapter(OpenAIStyleAdapter):
    def thinking_fields(self, is_on: bool) -> Json:
        return {"thinking": {"type": "enabled" if is_on else "disabled"}}

    def response_format(self, schema: Schema) -> Json | None:
        """These servers take no schema, and can only promise some JSON object."""
        return None if is_wrapped(schema) else {"type": "json_object"}


ADAPTER = DeepSeekAdapter
