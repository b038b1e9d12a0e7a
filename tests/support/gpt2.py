"""GPT-2 as a GGUF file, since Ollama runs that architecture but does not import it from safetensors."""

import json
from pathlib import Path

import gguf
import numpy as np
from safetensors.numpy import load_file

_ARCHITECTURE = gguf.MODEL_ARCH.GPT2


def write_gguf(published: Path, target: Path) -> None:
    config = json.loads((published / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[_ARCHITECTURE])
    writer.add_block_count(config["n_layer"])
    writer.add_context_length(config["n_ctx"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_feed_forward_length(4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    _add_vocabulary(writer, published)

    names = gguf.get_tensor_name_map(_ARCHITECTURE, config["n_layer"])
    for name, tensor in load_file(published / "model.safetensors").items():
        is_attention_mask = name.endswith(".attn.bias")
        if is_attention_mask:
            continue
        if name.startswith("h.") and tensor.ndim == 2:
            # GPT-2 stores a layer's matrices with the inputs first.
            tensor = np.ascontiguousarray(tensor.T, np.float16)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, published: Path) -> None:
    ids = json.loads((published / "tokenizer.json").read_bytes())["model"]["vocab"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(sorted(ids, key=ids.get))
    gguf.SpecialVocab(published, load_merges=True).add_to_gguf(writer)
