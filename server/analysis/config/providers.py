"""The catalogue of providers. A new one needs a row here, and an adapter in `exec/models/adapters/`."""

from dataclasses import dataclass

from ..messages import tr


@dataclass(frozen=True)
class ProviderInfo:
    name: str
    adapter: str
    """The module of its adapter."""
    about: str
    default_host: str | None = None
    needs_key: bool = True
    needs: tuple[str, ...] = ()
    """The other keys that its nodes must have."""
    own_keys: tuple[str, ...] = ()
    """The keys of a node that only this provider reads."""
    has_system_role: bool = True
    """If it has none, the system message is sent as a user message before the other."""


_ROWS = (
    ProviderInfo(
        "ollama",
        "ollama",
        tr("An Ollama server. Without `host`, the address is `OLLAMA_HOST` or Ollama's default."),
        "http://127.0.0.1:11434",
        needs_key=False,
    ),
    ProviderInfo(
        "openai",
        "openai",
        tr(
            "OpenAI, or with `host` any server or gateway that speaks its chat API, such as vLLM, llama.cpp, "
            "LM Studio or OpenRouter. `host` usually ends in `/v1`."
        ),
        "https://api.openai.com/v1",
        needs_key=False,
    ),
    ProviderInfo("anthropic", "anthropic", tr("Anthropic's Claude models."), "https://api.anthropic.com"),
    ProviderInfo(
        "gemini",
        "gemini",
        tr("Google's Gemini models."),
        "https://generativelanguage.googleapis.com/v1beta/openai",
    ),
    ProviderInfo(
        "azure",
        "azure",
        tr("Azure OpenAI. `host` is the resource's endpoint, and `model` is the name of a deployment."),
        needs=("host",),
    ),
    ProviderInfo("deepseek", "deepseek", tr("DeepSeek's hosted models."), "https://api.deepseek.com"),
    ProviderInfo(
        "qwen",
        "qwen",
        tr("Qwen models on Alibaba Cloud Model Studio (DashScope). A key works in its own region only."),
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
    ),
    ProviderInfo(
        "kimi",
        "deepseek",
        tr("Moonshot AI's hosted Kimi models. Keys for api.moonshot.cn and api.moonshot.ai differ."),
        "https://api.moonshot.cn/v1",
    ),
    ProviderInfo("moonshot", "deepseek", tr("Another name for `kimi`."), "https://api.moonshot.cn/v1"),
    ProviderInfo(
        "zhipu", "zhipu", tr("Zhipu AI's hosted GLM models."), "https://open.bigmodel.cn/api/paas/v4"
    ),
    ProviderInfo(
        "yandex",
        "yandex",
        tr("Yandex AI Studio. `project` is the id of your folder in Yandex Cloud."),
        "https://llm.api.cloud.yandex.net/v1",
    ),
    ProviderInfo(
        "gigachat",
        "gigachat",
        tr("Sber's GigaChat. `api_key` is the authorization key, with which we get access tokens."),
        "https://api.giga.chat/v1",
        own_keys=("scope", "auth_url"),
    ),
    ProviderInfo(
        "vscode",
        "vscode",
        tr("A language model of VS Code, such as one of Copilot's. It works only for runs in VS Code."),
        needs_key=False,
        has_system_role=False,
    ),
    ProviderInfo(
        "local",
        "local",
        tr("An open model, by its Hugging Face name or GGUF file, that runs here with no server or key."),
        needs_key=False,
    ),
)
PROVIDERS = {provider.name: provider for provider in _ROWS}
