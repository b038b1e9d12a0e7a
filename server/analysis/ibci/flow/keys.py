"""Removes the API keys in a program's source from its previews."""

import re
from collections.abc import Iterable

from ...keys import KEY_SHAPE, MARK
from ..checking.calls import is_key
from ..codes import IbciCode
from ..modules.module import ModuleGraph

_WORD = re.compile(rf"\b{KEY_SHAPE}", re.ASCII)
# A shorter key is a placeholder, such as "TESTONLY", or may be an ordinary word of a prompt.
_LEAST_LENGTH = 12


def written_keys(program: ModuleGraph) -> set[str]:
    return {
        found.span.of(module.text).lstrip("r").strip("\"'")
        for module in program.modules.values()
        for found in module.diagnostics
        if found.code is IbciCode.KEY_IN_SOURCE
    }


def without_keys(text: str, keys: Iterable[str]) -> str:
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, MARK) if len(key) >= _LEAST_LENGTH else text
    return _WORD.sub(lambda word: MARK if is_key(word[0]) else word[0], text)
