"""Qwen on Alibaba Cloud Model Studio."""

from ..http.events import Json
from ..http.failures import Failures, ServerError
from .openai import OpenAIStyleAdapter


class _QwenFailures(Failures):
    def is_out_of_credit(self, error: ServerError) -> bool:
        # Qwen throttles with the code that OpenAI uses for an empty account. Only a free quota runs out.
        if error.status == 429 and "insufficient_quota" in error.codes:
            return "free" in error.said.lower()
        return super().is_out_of_credit(error)


class QwenAdapter(OpenAIStyleAdapter):
    failures_type = _QwenFailures
    takes_seed = True
    counts_tokens_on_request = True
    always_lists_models = False

    def thinking_fields(self, is_on: bool) -> Json:
        return {"enable_thinking": is_on}


ADAPTER = QwenAdapter
