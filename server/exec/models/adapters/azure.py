"""Azure OpenAI. The node's `model` is the name of a deployment."""

from urllib.parse import SplitResult, quote

from ....analysis.messages import tr
from ..http.credentials import KeyHeader
from ..http.failures import Failures, NoSuchPath
from ..provider import ModelError, NodeError
from .openai import OpenAIStyleAdapter


class _AzureFailures(Failures):
    host_advice = tr("Check that `host` is the resource's endpoint, such as https://NAME.openai.azure.com.")

    def no_such_model(self, said: str) -> ModelError:
        return NodeError(
            tr("The resource has no such deployment ({said}). Set `model` to a deployment's name.", said=said)
        )


class AzureAdapter(OpenAIStyleAdapter):
    key_header = KeyHeader("api-key", "")
    failures_type = _AzureFailures
    takes_seed = True
    counts_tokens_on_request = True

    @property
    def limit_field(self) -> str:
        return "max_completion_tokens"

    def address(self) -> SplitResult:
        """Takes the resource's endpoint, or a whole URL as Azure's portal shows it."""
        if not self.node.host:
            raise NodeError(tr("`azure` needs `host`. Add `host: https://NAME.openai.azure.com`."))
        url = super().address()
        path = url.path.removesuffix(self.chat_path)
        if path in ("", "/openai"):
            is_dated = "api-version=2" in url.query
            path = f"/openai/deployments/{quote(self.node.model, safe='')}" if is_dated else "/openai/v1"
        return url._replace(path=path)

    async def probe(self) -> str:
        try:
            await self.listed_models()
        except NoSuchPath:
            if "/deployments/" not in self.base_url.path:
                raise
        return tr("The server answers. It does not list deployments, so only a run can check `model`.")


ADAPTER = AzureAdapter
