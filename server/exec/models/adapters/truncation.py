"""Detects a prompt that a server cut silently. An old Ollama does that, and so does any through `/v1`."""

import re

from ..provider import Request

_SMALLEST_DEFAULT_CONTEXT = 2048
_MOST_CHARACTERS_PER_TOKEN = 10


def was_cut(request: Request, tokens_read: int | None, context: int | None) -> bool:
    # A cut prompt still fills half the context. A lower count means that cached tokens were not counted.
    if tokens_read is None or tokens_read < (context or _SMALLEST_DEFAULT_CONTEXT) // 2:
        return False
    # One token can hold a long run of blanks or dashes.
    characters = len(re.sub(r"(?s)(.)\1+", r"\1", request.system + request.user))
    return tokens_read < characters // _MOST_CHARACTERS_PER_TOKEN
