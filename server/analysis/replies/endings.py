"""The reasons that servers give for the end of a reply."""

from typing import Literal

_NORMAL = {
    *("", "none", "null"),
    *("stop", "stopped", "stop_sequence", "stop_word", "stop_token"),
    *("eos", "eos_token", "eot", "eog", "end", "end_turn", "end_of_turn", "end_of_text", "endoftext"),
    *("complete", "completed", "done", "finish", "finished", "normal", "success"),
}
_AT_LIMIT = {"length", "model_length", "max_length", "max_tokens", "max_output_tokens", "token_limit"}


def ending_of(reason: str | None) -> Literal["normal", "limit", "other"]:
    """A stream that has closed properly may give no reason. A reason that we do not know is not normal."""
    word = (reason or "").strip().lower().replace("-", "_").replace(" ", "_")
    return "normal" if word in _NORMAL else "limit" if word in _AT_LIMIT else "other"
