"""Estimates tokens without a tokenizer. `benchmarks/token_estimate.py` measures the error."""

import re
from math import ceil

# For each kind of piece: the tokens that one piece costs, and the tokens that each character adds.
PIECES = {
    "latin": (r"[A-Z]?[a-z]{1,12}|[A-Z]{1,6}", 1.0, 0.0),
    "digits": (r"[0-9]+", 1.6, 0.5),
    "signs": (r"[!-/:-@\[-`{-~]{1,8}", 0.7, 0.0),
    "breaks": (r"\s*\n\s*|\s\s+", 1.3, 0.01),
    "ideographs": ("[\u2e80-\ud7af\uff00-\uffef]+", 1.0, 0.6),
    "alphabets": ("[\u00c0-\u1fff]+", 1.0, 0.15),
    "others": ("[\u0080-\u00bf\u2000-\u2e7f\ud7b0-\ufeff\ufff0-\U0010ffff]", 1.5, 0.0),
}
TOKENS_AROUND_A_MESSAGE = 5
_MEASURED_CHARACTERS = 30_000


def estimate(text: str) -> int:
    """Estimates the number of tokens. For a long text, it measures only ten parts."""
    part = _MEASURED_CHARACTERS // 10
    is_long = len(text) > _MEASURED_CHARACTERS
    measured = (
        "".join(text[at : at + part] for at in range(0, len(text), len(text) // 10)) if is_long else text
    )
    tokens = 0.0
    for pattern, each, per_character in PIECES.values():
        pieces = re.findall(pattern, measured)
        tokens += each * len(pieces) + per_character * sum(map(len, pieces))
    return ceil(tokens * len(text) / len(measured)) if text else 0
