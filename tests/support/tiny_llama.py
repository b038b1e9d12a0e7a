"""An untrained Llama checkpoint whose tokens are bytes, and its forward pass in plain floats."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

RECITAL = "abcdefghij"
START, END = 256, 257

_SPECIAL = {"<|im_start|>": START, "<|im_end|>": END}
_TOKENS, _WIDTH, _HEADS, _SHARED_HEADS, _LAYERS = 258, 128, 4, 2, 2
_HEAD_WIDTH = _WIDTH // _HEADS
_ROPE_THETA, _EPSILON = 100, 1e-5
_CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": _TOKENS,
    "hidden_size": _WIDTH,
    "intermediate_size": 2 * _WIDTH,
    "num_hidden_layers": _LAYERS,
    "num_attention_heads": _HEADS,
    "num_key_value_heads": _SHARED_HEADS,
    "max_position_embeddings": 8192,
    "rope_theta": _ROPE_THETA,
    "rms_norm_eps": _EPSILON,
}
_TEMPLATE = (
    "{% for each in messages %}<|im_start|>{{ each.role }}\n{{ each.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
    "{{ '' }}"  # Jinja drops a template's last line break.
)


def _tokenizer(kind: str) -> dict:
    """In both kinds, the number of a token is its byte."""
    if kind == "sentencepiece":
        names = ["▁" if byte == ord(" ") else f"<0x{byte:02X}>" for byte in range(256)]
        model = {"byte_fallback": True, "merges": []}
    else:
        hidden = [*range(33), *range(127, 161), 173]
        names = [chr(256 + hidden.index(byte) if byte in hidden else byte) for byte in range(256)]
        # llama.cpp wants a merge. These two bytes never occur in UTF-8.
        model = {"merges": [names[254:]]}
    return {
        "added_tokens": [
            {"id": number, "content": name, "special": True} for name, number in _SPECIAL.items()
        ],
        "model": {
            "type": "BPE",
            "vocab": {name: byte for byte, name in enumerate(names)} | _SPECIAL,
            **model,
        },
    }


def prompt_tokens(user: str) -> list[int]:
    """What the chat template makes of a message, if all of the message is read as plain text."""
    return [START, *f"user\n{user}".encode(), END, *b"\n", START, *b"assistant\n"]


class TinyLlama:
    """An untrained model.

    With quiet layers every reply is RECITAL. With loud layers the reply depends on the whole prompt.
    """

    def __init__(self, loudness: float = 0.05) -> None:
        random = np.random.default_rng(0)

        def matrix(outputs: int, inputs: int = _WIDTH) -> np.ndarray:
            return random.normal(size=(outputs, inputs)) / inputs**0.5

        embeddings = random.normal(size=(_TOKENS, _WIDTH))
        head = np.zeros_like(embeddings)
        head[[*RECITAL.encode(), END]] = embeddings[list(f"\n{RECITAL}".encode())] / 32
        self._weights = {
            "model.embed_tokens": embeddings,
            "model.norm": random.uniform(0.5, 1.5, _WIDTH),
            "lm_head": head,
        }
        for number in range(_LAYERS):
            layer = {
                "input_layernorm": random.uniform(0.5, 1.5, _WIDTH),
                "self_attn.q_proj": matrix(_WIDTH) * 2,
                "self_attn.k_proj": matrix(_SHARED_HEADS * _HEAD_WIDTH),
                "self_attn.v_proj": matrix(_SHARED_HEADS * _HEAD_WIDTH),
                "self_attn.o_proj": matrix(_WIDTH) * loudness,
                "post_attention_layernorm": random.uniform(0.5, 1.5, _WIDTH),
                "mlp.gate_proj": matrix(2 * _WIDTH),
                "mlp.up_proj": matrix(2 * _WIDTH),
                "mlp.down_proj": matrix(_WIDTH, 2 * _WIDTH) * loudness,
            }
            self._weights |= {f"model.layers.{number}.{name}": each for name, each in layer.items()}

    def save(self, folder: Path, tokenizer: str = "sentencepiece") -> Path:
        folder.mkdir()
        settings = {
            "config.json": _CONFIG,
            "tokenizer.json": _tokenizer(tokenizer),
            "tokenizer_config.json": {"eos_token": "<|im_end|>", "chat_template": _TEMPLATE},
        }
        for name, content in settings.items():
            (folder / name).write_text(json.dumps(content), encoding="utf-8")
        tensors = {f"{name}.weight": each.astype(np.float32) for name, each in self._weights.items()}
        save_file(tensors, folder / "model.safetensors")
        return folder

    def next_token_scores(self, ids: list[int]) -> np.ndarray:
        state = self._weights["model.embed_tokens"][ids]
        for number in range(_LAYERS):
            state = state + self._attention(state, f"model.layers.{number}")
            state = state + self._feed_forward(state, f"model.layers.{number}")
        return self._weights["lm_head"] @ self._normed(state, "model.norm")[-1]

    def _normed(self, state: np.ndarray, name: str) -> np.ndarray:
        return state / np.sqrt((state**2).mean(axis=1, keepdims=True) + _EPSILON) * self._weights[name]

    def _attention(self, state: np.ndarray, layer: str) -> np.ndarray:
        normed = self._normed(state, f"{layer}.input_layernorm")
        queries, keys, values = (
            np.hsplit(normed @ self._weights[f"{layer}.self_attn.{name}_proj"].T, heads)
            for name, heads in (("q", _HEADS), ("k", _SHARED_HEADS), ("v", _SHARED_HEADS))
        )
        mixed = []
        for head, query in enumerate(queries):
            shared = head * _SHARED_HEADS // _HEADS
            scores = (_turned(query) @ _turned(keys[shared]).conj().T).real / _HEAD_WIDTH**0.5
            shares = np.tril(np.exp(scores))
            mixed.append(shares / shares.sum(axis=1, keepdims=True) @ values[shared])
        return np.hstack(mixed) @ self._weights[f"{layer}.self_attn.o_proj"].T

    def _feed_forward(self, state: np.ndarray, layer: str) -> np.ndarray:
        normed = self._normed(state, f"{layer}.post_attention_layernorm")
        gate, up, down = (self._weights[f"{layer}.mlp.{name}_proj"].T for name in ("gate", "up", "down"))
        return ((normed @ gate) / (1 + np.exp(-normed @ gate)) * (normed @ up)) @ down


def _turned(head: np.ndarray) -> np.ndarray:
    """Rotary positions, with a head's two halves as real and imaginary parts."""
    real, imaginary = np.hsplit(head, 2)
    speeds = _ROPE_THETA ** -np.linspace(0, 1, _HEAD_WIDTH // 2, endpoint=False)
    return (real + 1j * imaginary) * np.exp(1j * np.outer(range(len(head)), speeds))
