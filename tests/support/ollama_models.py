"""The real models that tests give Ollama. Each is downloaded into a folder, and gives its Modelfile."""

from pathlib import Path

from huggingface_hub import snapshot_download

from support.gpt2 import write_gguf

# GPT-2 only continues text, so examples show it that an answer follows the arrow and ends the line.
_GPT2 = '''\
FROM ./model.gguf
TEMPLATE """{{ .System }}

What is the capital of Spain? -> Madrid.
What is the capital of Japan? -> Tokyo.
What is the capital of Germany? -> Berlin.
{{ .Prompt }} ->{{ .Response }}"""
PARAMETER repeat_penalty 1
PARAMETER stop """
"""
'''


def _download(repository: str, folder: Path) -> Path:
    wanted = ["*.json", "model.safetensors"]
    return Path(snapshot_download(repository, allow_patterns=wanted, local_dir=folder / "model"))


def gpt2_file(folder: Path) -> Path:
    if not (file := folder / "model.gguf").exists():
        write_gguf(_download("openai-community/gpt2", folder), folder / "unfinished.gguf")
        (folder / "unfinished.gguf").rename(file)
    return file


def _gpt2(folder: Path) -> str:
    gpt2_file(folder)
    return _GPT2


def _smollm2(folder: Path) -> str:
    _download("HuggingFaceTB/SmolLM2-135M-Instruct", folder)
    return "FROM ./model"


MODELFILES = {"gpt2": _gpt2, "smollm2-135m": _smollm2}
