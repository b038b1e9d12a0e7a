"""Reads an answer as text. Nothing is taken out of its middle."""

from ..fences import code_block
from ..text import trim
from .json_text import is_json

MARKER = "ANSWER:"


def after_marker(answer: str, request: str) -> str:
    """Cuts at the last `ANSWER:`, if the request has asked for that marker."""
    if MARKER not in request or MARKER not in answer:
        return answer
    before, _, rest = answer.rpartition(MARKER)
    bold = next((mark for mark in ("**", "__") if before.endswith(mark)), "")
    rest = trim(rest)
    return trim(rest.removeprefix(bold) if rest.startswith(bold) else rest.removesuffix(bold))


def program_text(answer: str) -> str:
    """A program's `str` loses a fence that names no programming language."""
    block = code_block(answer)
    return trim(block.text) if block and block.label in ("", "json", "text") else answer


def step_text(answer: str) -> str:
    """A step's reply loses a `markdown` fence, or a fence around JSON."""
    block = code_block(answer, may_be_open=True)
    is_wrapper = block and (block.label in ("markdown", "md") or is_json(block.text))
    return trim(block.text) if block and is_wrapper else answer
