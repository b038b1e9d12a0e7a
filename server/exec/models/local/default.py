"""The model that a run uses if no other model is at hand, and the other ways to get one."""

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_DOWNLOADS = {DEFAULT_MODEL: "ggml-org/SmolLM3-3B-GGUF:Q4_K_M"}
"""The same model as a GGUF file, which we try before its safetensors."""
DEFAULT_SIZE = "1.9 GB (6.2 GB from a mirror that lacks the small file)"
OLLAMA_PULL = "`ollama pull qwen2.5-coder:3b` (1.9 GB)"
START_OLLAMA = f"start Ollama with `ollama serve` and run {OLLAMA_PULL}"
NAME_A_KEY = "name a hosted model and its key in the config file (no download)"
