"""The values of a node's `provider`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ProviderInfo:
    name: str
    about: str
    default_host: str | None
    """The host of a node that does not set `host`. It is None for `local`, which has no server."""
    needs_key: bool


PROVIDERS: dict[str, ProviderInfo] = {
    provider.name: provider
    for provider in (
        ProviderInfo(
            "ollama",
            "An Ollama server. Without `host`, the address is `OLLAMA_HOST` or Ollama's default.",
            "http://127.0.0.1:11434",
            needs_key=False,
        ),
        ProviderInfo(
            "deepseek",
            "DeepSeek's hosted models.",
            "https://api.deepseek.com",
            needs_key=True,
        ),
        ProviderInfo(
            "qwen",
            "Qwen models on Alibaba Cloud Model Studio (DashScope). A key works in its own region only.",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            needs_key=True,
        ),
        ProviderInfo(
            "kimi",
            "Moonshot AI's hosted Kimi models. Keys for api.moonshot.cn and api.moonshot.ai differ.",
            "https://api.moonshot.cn/v1",
            needs_key=True,
        ),
        ProviderInfo(
            "zhipu",
            "Zhipu AI's hosted GLM models.",
            "https://open.bigmodel.cn/api/paas/v4",
            needs_key=True,
        ),
        ProviderInfo(
            "openai",
            "OpenAI, or with `host` any server or gateway that speaks its chat API, such as vLLM, "
            "llama.cpp, LM Studio or LiteLLM. `host` usually ends in `/v1`.",
            "https://api.openai.com/v1",
            needs_key=False,
        ),
        ProviderInfo(
            "local",
            "A small open model, named as on Hugging Face, that runs on this CPU with no server or key.",
            None,
            needs_key=False,
        ),
    )
}
