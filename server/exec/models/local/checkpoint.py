"""A model as it is published: a folder of JSON settings and safetensors weights."""

import json
from pathlib import Path
from typing import Any

from ....analysis.messages import joined, tr
from ..provider import ModelError

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
GENERATION_CONFIG = "generation_config.json"
CHAT_TEMPLATE = "chat_template.jinja"
WEIGHTS = "model.safetensors"
WEIGHTS_INDEX = "model.safetensors.index.json"

SETTINGS_FILES = (CONFIG, TOKENIZER, TOKENIZER_CONFIG, GENERATION_CONFIG, CHAT_TEMPLATE, WEIGHTS_INDEX)
"""Only these files and the weights are fetched or read. Code and pickles never are."""

_ARCHITECTURES = {"LlamaForCausalLM": "llama", "SmolLM3ForCausalLM": "smollm3"}
"""Those that we can convert, with their names in llama.cpp."""


class Checkpoint:
    """A model's folder.

    The constructor checks the settings, so that an unsupported model fails before its weights are fetched.
    """

    def __init__(self, model: str, folder: Path) -> None:
        self.model = model
        self.folder = folder
        self.config = self.read_json(CONFIG)
        self._check_architecture()
        self._tokenizer_config = self.read_json(TOKENIZER_CONFIG)
        self.chat_template = self._read_chat_template()
        if not (folder / TOKENIZER).is_file():
            raise self.unusable(tr("it has no {name}", name=TOKENIZER))

    @property
    def architecture(self) -> str:
        return _ARCHITECTURES[self.config["architectures"][0]]

    @property
    def weight_files(self) -> list[str]:
        if not (self.folder / WEIGHTS_INDEX).is_file():
            return [WEIGHTS]
        shards = self.read_json(WEIGHTS_INDEX).get("weight_map")
        if not isinstance(shards, dict) or not all(map(_is_weight_file, shards.values())):
            raise self.unusable(
                tr(
                    "its {name} names something other than safetensors files beside it",
                    name=WEIGHTS_INDEX,
                )
            )
        return sorted(set(shards.values()))

    @property
    def rope(self) -> dict[str, Any]:
        """The rotary position settings, from either of the two published layouts."""
        given = self.config.get("rope_parameters") or self.config.get("rope_scaling") or {}
        return {
            "rope_theta": self.config.get("rope_theta", 10_000),
            "rope_type": given.get("type", "default"),
            **given,
        }

    @property
    def end_token_ids(self) -> set[int]:
        settings = [self.config]
        if (self.folder / GENERATION_CONFIG).is_file():
            settings.append(self.read_json(GENERATION_CONFIG))
        found: set[int] = set()
        for ids in (each.get("eos_token_id") for each in settings):
            found.update([ids] if isinstance(ids, int) else ids or [])
        return found

    def special_token(self, name: str) -> str:
        token = self._tokenizer_config.get(name) or ""
        return str(token["content"] if isinstance(token, dict) else token)

    def unusable(self, reason: str) -> ModelError:
        return ModelError(
            tr(
                "The local provider cannot convert {model}: {reason}. It converts only safetensors of the "
                "Llama and SmolLM3 architectures. For any other model, name a repository or a file in GGUF "
                "format.",
                model=self.model,
                reason=reason,
            )
        )

    def _check_architecture(self) -> None:
        architectures = self.config.get("architectures") or [tr("not stated")]
        if len(architectures) != 1 or str(architectures[0]) not in _ARCHITECTURES:
            raise self.unusable(
                tr("its architecture is {names}", names=joined(", ", map(str, architectures)))
            )
        if self.config.get("quantization_config"):
            raise self.unusable(tr("its weights are already quantised"))
        if self.config.get("attention_bias") or self.config.get("mlp_bias"):
            raise self.unusable(tr("its layers have biases"))
        if self.config.get("hidden_act", "silu") != "silu":
            raise self.unusable(tr("its activation is {name}", name=self.config["hidden_act"]))
        if self.rope["rope_type"] != "default":
            raise self.unusable(tr("it scales positions by the {name} method", name=self.rope["rope_type"]))

    def _read_chat_template(self) -> str:
        if (self.folder / CHAT_TEMPLATE).is_file():
            return (self.folder / CHAT_TEMPLATE).read_text(encoding="utf-8")
        template = self._tokenizer_config.get("chat_template")
        if not isinstance(template, str):
            raise self.unusable(tr("it has no chat template"))
        return template

    def read_json(self, name: str) -> dict[str, Any]:
        try:
            content = json.loads((self.folder / name).read_bytes())
        except FileNotFoundError:
            raise self.unusable(tr("it has no {name}", name=name)) from None
        except ValueError as error:
            raise self.unusable(
                tr("its {name} is not valid JSON ({error})", name=name, error=error)
            ) from error
        if not isinstance(content, dict):
            raise self.unusable(tr("its {name} is not a JSON object", name=name))
        return content


def _is_weight_file(name: object) -> bool:
    return isinstance(name, str) and name == Path(name).name and name.endswith(".safetensors")
