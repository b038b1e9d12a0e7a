"""Google's Gemini, through its OpenAI-style API. That API refuses `seed`."""

from ....analysis.messages import tr
from ..http.failures import Failures, ServerError
from ..provider import ModelError, NodeError
from .openai import OpenAIStyleAdapter


class _GeminiFailures(Failures):
    host_advice = tr("Check that `host` ends in `/v1beta/openai`.")

    def classify(self, error: ServerError) -> ModelError:
        # The body states a wait of some seconds even if the quota is used up until tomorrow.
        if error.status == 429 and "PerDay" in error.text:
            return NodeError(
                tr(
                    "The model's daily quota is used up ({said}). Wait, or use another model.",
                    said=error.said,
                )
            )
        return super().classify(error)


class GeminiAdapter(OpenAIStyleAdapter):
    failures_type = _GeminiFailures
    counts_tokens_on_request = True


ADAPTER = GeminiAdapter
