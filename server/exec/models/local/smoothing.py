"""Preparing Llama layers for 8-bit arithmetic (the SmoothQuant method).

CTranslate2 rounds the input of each matrix product to 8 bits, with one scale for all channels, and a few huge
channels then hide the others. Dividing such a channel where it is made, and multiplying the weights that
read it, leaves the model's function as it was. A sample text is run through the layers to find them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_STRENGTH = 0.75
"""How much of the imbalance moves to the weights. The usual 0.5 gives SmolLM2-1.7B ten times the error."""
_TINY = 1e-5

SAMPLE_TEXT = """Why does the nightly job fail? It worked until Tuesday, and we haven't changed much.

```python
def load_prices(path: str) -> dict[str, float]:
    # Skip the header.
    with open(path) as file:
        return {row[0]: float(row[1]) for row in list(csv.reader(file))[1:]}
```

2024-03-09 02:15:47 ERROR job=import ValueError: could not convert "12,50" (line 381)

1. Les prix sont en euros.
2. Bitte antworten Sie bis morgen!"""


@dataclass
class Layer:
    attention_norm: Floats
    query: Floats
    key: Floats
    value: Floats
    attention_output: Floats
    feed_forward_norm: Floats
    gate: Floats
    up: Floats
    down: Floats


class Smoother:
    """Smooths the layers. It keeps the sample's hidden state, so it must get the layers in order."""

    def __init__(self, embedded_sample: Floats, heads: int, rope_theta: float, epsilon: float) -> None:
        self._state = embedded_sample
        self._heads = heads
        self._rope_theta = rope_theta
        self._epsilon = epsilon

    def smooth_layer(self, layer: Layer) -> None:
        normed = self._normed(layer.attention_norm)
        self._state = self._state + self._attend(normed, layer) @ layer.attention_output.T
        layer.attention_norm /= _shift_into(normed, layer.query, layer.key, layer.value)

        normed = self._normed(layer.feed_forward_norm)
        gate = normed @ layer.gate.T
        hidden = gate * (1 + np.tanh(gate / 2)) / 2 * (normed @ layer.up.T)
        self._state = self._state + hidden @ layer.down.T
        layer.feed_forward_norm /= _shift_into(normed, layer.gate, layer.up)
        layer.up /= _shift_into(hidden, layer.down)[:, None]

    def smooth_output(self, norm: Floats, projection: Floats) -> None:
        norm /= _shift_into(self._normed(norm), projection)

    def _normed(self, gain: Floats) -> Floats:
        size = np.sqrt(np.square(self._state).mean(axis=1, keepdims=True) + self._epsilon)
        return np.asarray(self._state / size * gain, np.float32)

    def _attend(self, normed: Floats, layer: Layer) -> Floats:
        length, width = len(normed), len(layer.query) // self._heads

        def by_head(weight: Floats) -> Floats:
            heads = (normed @ weight.T).reshape(length, -1, width).swapaxes(0, 1)
            return heads.repeat(self._heads // len(heads), axis=0)

        query, key = self._rotated(by_head(layer.query)), self._rotated(by_head(layer.key))
        scores = np.where(np.tri(length, dtype=bool), query @ key.swapaxes(1, 2) / width**0.5, -np.inf)
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = shares / shares.sum(axis=2, keepdims=True) @ by_head(layer.value)
        return np.asarray(mixed.swapaxes(0, 1).reshape(length, -1), np.float32)

    def _rotated(self, heads: Floats) -> Floats:
        _, length, width = heads.shape
        angles = np.outer(np.arange(length), self._rope_theta ** (-np.arange(0, width, 2) / width))
        cos, sin = np.cos(angles), np.sin(angles)
        first, second = np.split(heads, 2, axis=2)
        return np.concatenate([first * cos - second * sin, second * cos + first * sin], 2, dtype=np.float32)


def _shift_into(inputs: Floats, *weights: Floats) -> Floats:
    """Scales the weights' columns in place, and returns what their input must now be divided by."""
    # Each token is rounded on its own, so only the proportions within it matter.
    sizes = np.sqrt(np.square(inputs).mean(axis=1, keepdims=True))
    input_peaks = np.abs(inputs / np.maximum(sizes, _TINY)).max(axis=0)
    # A channel that is small on the short sample may be large on other text.
    input_peaks = np.maximum(input_peaks, max(np.median(input_peaks), _TINY))
    weight_peaks = np.max([np.abs(weight).max(axis=0) for weight in weights], axis=0)
    factors = input_peaks**_STRENGTH / np.maximum(weight_peaks, _TINY) ** (1 - _STRENGTH)
    for weight in weights:
        weight *= factors
    return np.asarray(factors, np.float32)
