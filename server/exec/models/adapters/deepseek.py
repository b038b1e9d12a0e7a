"""DeepSeek. Kimi and Zhipu switch thinking in the same way."""

from ..http.events import Json
from .openai import OpenAIStyleAdapter


class DeepSeekAdapter(OpenAIStyleAdapter):
    def thinking_fields(self, is_on: bool) -> Json:
        return {"thinking": {"type": "enabled" if is_on else "disabled"}}


ADAPTER = DeepSeekAdapter
