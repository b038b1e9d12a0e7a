"""Converts a Llama-shaped safetensors checkpoint to GGUF, one tensor at a time."""

import math
import re
from collections.abc import Callable
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (It teaches NumPy the type bfloat16.)
import numpy as np
from safetensors import SafetensorError, safe_open

from ....analysis.messages import tr
from .checkpoint import Checkpoint
from .vocabulary import add_vocabulary

_Kind = gguf.GGMLQuantizationType
_BLOCK = 32
_ROWS_AT_ONCE = 4096
_ROTATED = re.compile(r"self_attn\.([qk])_proj")


def _add_shape(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    heads = config["num_attention_heads"]
    head_width = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads") or heads)
    writer.add_key_length(head_width)
    writer.add_value_length(head_width)
    writer.add_rope_dimension_count(head_width)
    writer.add_rope_freq_base(checkpoint.rope["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _kind_for(shape: list[int]) -> _Kind:
    if len(shape) == 1:
        return _Kind.F32
    return _Kind.F16 if shape[-1] % _BLOCK else _Kind.Q8_0


def _converted(name: str, tensor: np.ndarray, checkpoint: Checkpoint) -> np.ndarray:
    if rotated := _ROTATED.search(name):
        # Hugging Face pairs the two halves of a head for rotation, and llama.cpp pairs neighbours.
        heads = checkpoint.config["num_attention_heads"]
        heads = heads if rotated[1] == "q" else checkpoint.config.get("num_key_value_heads") or heads
        tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    kind = _kind_for(list(tensor.shape))
    parts = (tensor[start : start + _ROWS_AT_ONCE] for start in range(0, len(tensor), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(part.astype(np.float32), kind) for part in parts])


def _write(checkpoint: Checkpoint, writer: gguf.GGUFWriter, report: Callable[[int, int], None]) -> None:
    _add_shape(writer, checkpoint)
    add_vocabulary(writer, checkpoint)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, checkpoint.config["num_hidden_layers"])
    tensors: list[tuple[Path, str, int]] = []
    for file in (checkpoint.folder / name for name in checkpoint.weight_files):
        with safe_open(file, "numpy") as weights:
            for name in weights.offset_keys():
                if new_name := name.endswith(".weight") and names.get_name(name, try_suffixes=(".weight",)):
                    kind = _kind_for(shape := weights.get_slice(name).get_shape())
                    size = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
                    writer.add_tensor_info(new_name, shape, np.dtype(np.float32), size, kind)
                    tensors.append((file, name, size))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    done, total = 0, sum(size for _, _, size in tensors)
    for file, name, size in tensors:
        # The file is opened for each tensor, so that the pages already read do not stay in memory.
        with safe_open(file, "numpy") as weights:
            writer.write_tensor_data(_converted(name, weights.get_tensor(name), checkpoint))
        report(done := done + size, total)


def convert(checkpoint: Checkpoint, target: Path, report: Callable[[int, int], None]) -> None:
    """`report` gets the bytes that are written, and the bytes in all."""
    writer = gguf.GGUFWriter(target, checkpoint.architecture)
    try:
        _write(checkpoint, writer, report)
    except (SafetensorError, FileNotFoundError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise checkpoint.unusable(tr("its files are damaged or incomplete ({error})", error=error)) from error
    finally:
        writer.close()
