"""The model that a run uses if no other model is at hand, and the other ways to get one."""

from ....analysis.messages import tr

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_DOWNLOADS = {DEFAULT_MODEL: "ggml-org/SmolLM3-3B-GGUF:Q4_K_M"}
"""The same model as a GGUF file, which we try before its safetensors."""
DEFAULT_SIZE = tr("1.9 GB (6.2 GB from a mirror that lacks the small file)")
OLLAMA_PULL = "`ollama pull qwen2.5-coder:3b` (1.9 GB)"
START_OLLAMA = tr("start Ollama with `ollama serve` and run {ollama_pull}", ollama_pull=OLLAMA_PULL)
NAME_A_KEY = tr("name a hosted model and its key in the config file (no download)")
